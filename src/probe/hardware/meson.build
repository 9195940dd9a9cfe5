library_sources += files(
  'arena.c',
  'hardware.c',
  'headroom.c',
  'thread.c',
  'timer.c',
)
