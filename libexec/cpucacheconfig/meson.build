# This folder gives its programs the same place in the build tree as in an installation.
libexec_folder = get_option('libexecdir') / 'cpucacheconfig'
stand_ins = []
foreach name, source : {'valgrind': stand_in_source, 'callgrind_control': stand_in_control_source}
  stand_ins += executable(name, source,
    dependencies: program,
    install: not meson.is_subproject(),
    install_dir: libexec_folder,
  )
endforeach
stand_in = stand_ins[0]
