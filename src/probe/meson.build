library_sources += files(
  'hint.c',
  'pattern.c',
  'prober.c',
  'survey.c',
  'timing.c',
)
subdir('geometry')
subdir('hardware')
subdir('speed')
subdir('fetch')
