program_sources += files(
  'annotate.c',
  'compare.c',
  'describe.c',
  'diff.c',
  'help.c',
  'options.c',
  'profile.c',
  'render.c',
  'run.c',
  'show.c',
)
main_source = files('main.c')
stand_in_source = files('stand_in.c')
stand_in_control_source = files('stand_in_control.c')
