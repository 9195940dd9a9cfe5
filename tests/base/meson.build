unit_tests += {'base': ['cpuset', 'text']}
