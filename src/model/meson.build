library_sources += files(
  'kind.c',
  'label.c',
  'machine.c',
  'slot.c',
)
