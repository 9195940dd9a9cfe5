unit_tests += {'api': ['api']}
