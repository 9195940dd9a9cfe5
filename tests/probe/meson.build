unit_tests += {'probe': ['costs', 'hardware', 'headroom', 'knee', 'l1i']}
