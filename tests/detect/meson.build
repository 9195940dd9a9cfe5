unit_tests += {'detect': ['reconcile', 'registers']}
