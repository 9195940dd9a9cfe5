unit_tests += {'inference': ['cores', 'fit', 'guards', 'random', 'survey']}
