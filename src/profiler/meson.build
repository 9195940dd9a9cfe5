subdir('model')
subdir('tool')

program_sources += files(
  'columns.c',
  'compare.c',
  'launch.c',
  'machine.c',
  'merge.c',
  'read.c',
  'summary.c',
  'write.c',
)
