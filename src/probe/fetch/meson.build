library_sources += files('l1i.c', 'step.c')
