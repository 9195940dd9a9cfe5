library_sources += files(
  'element.c',
  'find.c',
  'keep.c',
  'read.c',
  'read_cache.c',
  'read_json.c',
)
