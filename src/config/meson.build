library_sources += files(
  'element.c',
  'find.c',
  'read.c',
  'read_json.c',
)
