subdir('base')
subdir('model')
subdir('probe')
subdir('detect')
subdir('emit')
subdir('config')

# The program and the tests link this statically, so they reach what the shared library hides.
internal_library = static_library('cpucacheconfig-internal', library_sources,
  include_directories: includes,
  dependencies: library_dependencies,
  pic: true,
)
internal = declare_dependency(
  link_with: internal_library,
  include_directories: includes,
  dependencies: library_dependencies,
)

subdir('api')
subdir('inventory')
subdir('valgrind')
subdir('profiler')
subdir('cli')

program = declare_dependency(
  link_with: static_library('cpucacheconfig-program', program_sources, dependencies: internal),
  dependencies: internal,
)
