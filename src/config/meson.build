library_sources += files(
  'element.c',
  'find.c',
  'keep.c',
  'read.c',
  'read_json.c',
)
