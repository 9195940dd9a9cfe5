library_sources += files(
  'hardware.c',
  'pattern.c',
  'prober.c',
  'survey.c',
  'timing.c',
)
subdir('geometry')
subdir('speed')
