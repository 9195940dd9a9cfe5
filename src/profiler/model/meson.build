# Plain C, which both the Valgrind tool and the tests link.
model_sources = files(
  'builder.c',
  'cache.c',
  'calls.c',
  'core.c',
  'memory.c',
  'pages.c',
  'predictor.c',
  'l1.c',
  'state.c',
  'wrong_path.c',
)
