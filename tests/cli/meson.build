# These drive the built program as a user would.
cli_environment = {
  'CCC_PROGRAM': cpucacheconfig.full_path(),
  'CCC_STAND_IN': stand_in.full_path(),
  'CCC_LIBRARY': public_library.full_path(),
  'CCC_PROFILER': has_profiler.to_string(),
  'CCC_ARCH': backend,
  'CCC_CROSS': (meson.is_cross_build() and host_machine.cpu_family() != 'x86').to_string(),
  'CCC_SANITIZE': get_option('b_sanitize'),
  'PYTHONDONTWRITEBYTECODE': '1',
}
helpers = [cpucacheconfig, stand_ins, profiler_tool, public_library]
foreach name : ['client', 'confine', 'subject']
  helper = executable(name, name + '.c',
    dependencies: dependency('threads'),
    override_options: ['b_sanitize=none', 'optimization=2', 'debug=true'],
  )
  cli_environment += {'CCC_' + name.to_upper(): helper.full_path()}
  helpers += helper
endforeach

foreach name : ['annotate', 'cpuid', 'files', 'inventory', 'keeping', 'live', 'machines', 'output', 'profile',
                'run',
                'survival', 'trees']
  test(name, find_program('python3'),
    args: ['-m', 'unittest', 'test_' + name],
    workdir: meson.current_source_dir(),
    env: cli_environment,
    depends: helpers,
    suite: 'cli',
    timeout: 1800,
  )
endforeach
