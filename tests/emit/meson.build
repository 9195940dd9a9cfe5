unit_tests += {'emit': ['valgrind']}
