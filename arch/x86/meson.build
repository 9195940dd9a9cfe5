library_sources += files('cpu.c', 'fetch.S', 'identify.c', 'instructions.S', 'kernels.S')
