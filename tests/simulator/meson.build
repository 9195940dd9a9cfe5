# The simulator is not under test, and instrumenting it would triple the time of the suite.
simulator = declare_dependency(
  link_with: static_library('simulator', 'cache.c', 'catalogue.c', 'core.c', 'front.c', 'kernels.c', 'pipeline.c',
    'rig.c', 'trial.c',
    include_directories: includes,
    override_options: ['optimization=3', 'b_sanitize=none'],
  ),
  include_directories: '..',
)
