library_sources += files(
  'affinity.c',
  'cpuset.c',
  'file.c',
  'label.c',
  'output.c',
  'report.c',
  'text.c',
  'thread.c',
  'tree.c',
  'units.c',
  'xml.c',
)
