unit_tests += {'inference': ['cores', 'random', 'survey']}
