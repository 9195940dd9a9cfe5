project('cpucacheconfig', 'c',
  version: '0.2.0',
  license: 'MIT',
  meson_version: '>= 0.61',
  # c2x is C23, under the name that meson knows before 1.4.
  default_options: ['c_std=c2x', 'warning_level=3', 'buildtype=debugoptimized'],
)

cc = meson.get_compiler('c')
if not cc.version().version_compare(cc.get_id() == 'gcc' ? '>= 16' : '>= 22')
  error('The build needs GCC 16 or Clang 22, not', cc.get_id(), cc.version() + '. Name one in CC.')
endif
add_project_arguments(
  '-D_GNU_SOURCE',
  '-DCCC_VERSION="@0@"'.format(meson.project_version()),
  '-DCCC_LIBEXEC="@0@"'.format(get_option('libexecdir')),
  cc.get_supported_arguments(
    '-Wconversion', '-Wformat=2', '-Wmissing-prototypes', '-Wshadow', '-Wstrict-prototypes',
    '-Wundef', '-Wvla', '-Wwrite-strings',
  ),
  language: 'c',
)

library_dependencies = [
  dependency('hwloc', version: ['>= 2.4', '< 3'], include_type: 'system'),
  dependency('threads'),
  dependency('jansson', include_type: 'system'),
  dependency('libxml-2.0', include_type: 'system'),
  cc.find_library('m', required: false),
]
includes = include_directories('.', 'include', 'src')

# Each folder adds its files to one of these.
library_sources = []
program_sources = []

subdir('arch')
subdir('src')

cpucacheconfig = executable('cpucacheconfig', main_source,
  dependencies: program,
  install: not meson.is_subproject(),
)
subdir('libexec/cpucacheconfig')
alias_target('product', cpucacheconfig, stand_ins, profiler_tool)

if not meson.is_subproject()
  data_folder = get_option('datadir') / 'cpucacheconfig'
  install_data('schema/cpucacheconfig.xsd', install_dir: data_folder)
  install_subdir('examples', install_dir: data_folder)
  install_data('completion/cpucacheconfig.bash',
    rename: 'cpucacheconfig',
    install_dir: get_option('datadir') / 'bash-completion' / 'completions',
  )
  install_man('man/cpucacheconfig.1', 'man/libcpucacheconfig.3', 'man/cpucacheconfig.xml.5')

  subdir('tests')
  subdir('bench')
endif
