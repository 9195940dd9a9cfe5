version_script = files('cpucacheconfig.map')
public_library = shared_library('cpucacheconfig', 'cpucacheconfig.c', 'query.c', 'shelter.c',
  dependencies: internal,
  link_args: '-Wl,--version-script=' + meson.current_source_dir() / 'cpucacheconfig.map',
  link_depends: version_script,
  version: meson.project_version(),
  install: true,
)
install_headers('../../include/cpucacheconfig.h')

# Only a shared library is installed, so its users need no other package's headers.
import('pkgconfig').generate(
  name: 'cpucacheconfig',
  description: 'The caches of a machine and what a miss costs',
  libraries: ['-L${libdir}', '-lcpucacheconfig'],
)

cpucacheconfig_dep = declare_dependency(
  link_with: public_library,
  include_directories: include_directories('../../include'),
)
meson.override_dependency('cpucacheconfig', cpucacheconfig_dep)

if not meson.is_subproject()
  executable('tile', '../../examples/tile.c', dependencies: cpucacheconfig_dep)
endif
