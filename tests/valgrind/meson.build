unit_tests += {'valgrind': ['cost']}
