library_sources += files(
  'arena.c',
  'hardware.c',
  'headroom.c',
  'timer.c',
)
