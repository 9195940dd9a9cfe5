# Kernels in C time the CPU only if they are optimised, but left scalar and free of instrumentation.
library_sources += files('cpu.c', 'fetch.c')
library_dependencies += declare_dependency(
  link_whole: static_library('generic-kernels', 'instructions.c', 'kernels.c',
    c_args: ['-fno-math-errno', '-fno-strict-aliasing', '-fno-tree-vectorize', '-fno-tree-slp-vectorize'],
    include_directories: includes,
    override_options: ['optimization=2', 'b_sanitize=none'],
    pic: true,
  ),
)
