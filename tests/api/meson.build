unit_tests += {'api': ['api']}

# The test itself sets floating-point traps, on a thread.
cpucacheconfig_dep = declare_dependency(
  dependencies: [cpucacheconfig_dep, cc.find_library('m'), dependency('threads')],
)
