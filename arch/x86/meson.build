library_sources += files('cpu.c', 'instructions.S', 'kernels.S')
