library_sources += files(
  'census.c',
  'conflict.c',
  'flood.c',
  'geometry.c',
  'proof.c',
  'search.c',
  'sibling.c',
)
