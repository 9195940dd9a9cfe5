criterion = dependency('criterion', required: get_option('tests'), include_type: 'system')
if not criterion.found()
  subdir_done()
endif

subdir('simulator')

# One suite for each folder. A test that reads dumps of real machines finds them in CCC_MACHINES.
unit_tests = {}
foreach folder : ['base', 'probe', 'inference', 'detect', 'emit', 'valgrind', 'profiler', 'api']
  subdir(folder)
endforeach
foreach suite, names : unit_tests
  foreach name : names
    test(name,
      executable('test-' + suite + '-' + name, suite / 'test_' + name + '.c',
        dependencies: [criterion, suite == 'api' ? cpucacheconfig_dep : [program, simulator],
                       suite == 'profiler' ? model_bench : []],
        c_args: '-DFIXTURES="@0@/"'.format(meson.current_source_dir() / 'fixtures'),
      ),
      suite: suite,
      timeout: 1800,
    )
  endforeach
endforeach

subdir('cli')
subdir('fuzz')
