backends = {'x86_64': 'x86', 'x86': 'i386', 'aarch64': 'arm64'}
backend = 'generic'
if get_option('arch') == 'auto'
  backend = backends.get(host_machine.cpu_family(), 'generic')
endif

library_sources += files('instructions.c')
subdir(backend)
if backend == 'i386'
  subdir('generic')
endif
