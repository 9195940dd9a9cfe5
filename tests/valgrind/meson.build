unit_tests += {'valgrind': ['weights']}
