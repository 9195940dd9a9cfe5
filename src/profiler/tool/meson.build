tool_sources = files(
  'code.c',
  'dump.c',
  'flow.c',
  'instrument.c',
  'main.c',
  'operations.c',
  'symbols.c',
  'threads.c',
  'tidy.c',
)
