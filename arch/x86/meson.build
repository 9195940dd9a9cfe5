library_sources += files('cpu.c', 'fetch.S', 'instructions.S', 'kernels.S')
