program_sources += files(
  'diff.c',
  'fleet.c',
  'overview.c',
  'spread.c',
)
