if backend == 'generic'
  library_sources += files('cpu.c')
endif

# Kernels in C time the CPU only if they are optimised, but left scalar and free of instrumentation.
library_dependencies += declare_dependency(
  link_whole: static_library('generic-kernels', 'fetch.c', 'instructions.c', 'kernels.c',
    c_args: cc.get_supported_arguments('-fexcess-precision=fast', '-fno-math-errno',
      '-fno-strict-aliasing', '-fno-tree-slp-vectorize', '-fno-tree-vectorize'),
    include_directories: includes,
    override_options: ['optimization=2', 'b_sanitize=none'],
    pic: true,
  ),
)
