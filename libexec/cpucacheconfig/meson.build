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

# A Valgrind tool is a static program without a C library, linked at the core's own address.
valgrind = dependency('valgrind', version: '>= 3.19', required: get_option('profiler'),
                      include_type: 'system')
platform = valgrind.found() ? valgrind.get_variable('platform') : ''
guests = {'amd64-linux': ['x86_64', 'x86'], 'arm64-linux': ['aarch64', 'arm64']}
guest = guests.get(platform, [''])
valgrind_libraries = []
foreach name : ['coregrind', 'vex', 'gcc-sup']
  if guest[0] == host_machine.cpu_family()
    valgrind_libraries += cc.find_library(name + '-' + platform,
      dirs: valgrind.get_variable('libdir') / 'valgrind',
      static: true,
      required: get_option('profiler'),
    )
  endif
endforeach

profiler_tool = []
has_profiler = valgrind_libraries.length() > 0 and valgrind_libraries[0].found()
if has_profiler
  architecture = valgrind.get_variable('arch')
  profiler_tool = executable('profiler-' + platform,
    tool_sources, model_sources, '../../arch' / guest[1] / 'guest.c',
    include_directories: includes,
    dependencies: [valgrind.partial_dependency(compile_args: true), valgrind_libraries],
    c_args: [
      '-DVGA_@0@=1'.format(architecture), '-DVGO_linux=1',
      '-DVGP_@0@_linux=1'.format(architecture), '-DVGPV_@0@_linux_vanilla=1'.format(architecture),
      '-fno-stack-protector', '-fno-pie', '-U_FORTIFY_SOURCE', '-fno-tree-slp-vectorize', '-fno-builtin',
      cc.get_supported_arguments('-mno-outline-atomics', '-Wno-gnu-statement-expression'),
    ],
    link_args: [
      '-static', '-no-pie', '-nodefaultlibs', '-nostartfiles', '-u', '_start', '-lgcc',
      '-Wl,-Ttext-segment=' + valgrind.get_variable('valt_load_address'),
    ],
    override_options: ['optimization=2', 'b_sanitize=none', 'b_coverage=false', 'b_pie=false', 'b_lto=true'],
    install: not meson.is_subproject(),
    install_dir: libexec_folder,
  )
  if not meson.is_subproject()
    install_data('profiler-licence.txt', install_dir: libexec_folder)
  endif
elif get_option('profiler').enabled()
  error('The profiler needs Valgrind for x86-64 or arm64')
endif
