model_bench = declare_dependency(link_with: static_library('model-bench', 'bench.c', model_sources,
  include_directories: includes,
))
unit_tests += {'profiler': ['calls', 'hierarchy', 'parameters', 'pipeline', 'prediction']}
