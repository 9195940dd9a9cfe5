library_sources += files('../x86/identify.c', 'cpu.c')
