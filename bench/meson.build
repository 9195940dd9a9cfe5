# Optimised whatever the build type, since they are what is being timed.
foreach name : ['held_pairs', 'kernels', 'mixed', 'more_pairs', 'pairs', 'reference', 'thrash']
  executable(name, name + '.c',
    include_directories: includes,
    dependencies: cc.find_library('m', required: false),
    override_options: ['optimization=2', 'debug=true'],
  )
endforeach

if criterion.found()
  executable('simulate', 'simulate.c', dependencies: [internal, simulator])
endif
