program_sources += files(
  'diff.c',
  'fleet.c',
)
