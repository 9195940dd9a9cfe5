unit_tests += {'probe': ['hardware', 'knee']}
