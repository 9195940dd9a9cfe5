library_sources += files(
  'pattern.c',
  'prober.c',
  'survey.c',
  'timing.c',
)
subdir('geometry')
subdir('hardware')
subdir('speed')
subdir('fetch')
