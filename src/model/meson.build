library_sources += files(
  'kind.c',
  'label.c',
  'machine.c',
  'sharing.c',
  'slot.c',
)
