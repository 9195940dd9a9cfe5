library_sources += files(
  'axes.c',
  'fields.c',
  'grid.c',
  'html.c',
  'json.c',
  'markdown.c',
  'page.c',
  'record.c',
  'svg.c',
  'table.c',
  'valgrind.c',
  'xml.c',
)
