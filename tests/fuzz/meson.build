# With -Dfuzz=true and clang these are libFuzzer programs. Otherwise they replay files.
fuzz_seeds = {
  'compare': ['profile.txt'],
  'config': ['timed.xml', 'hybrid.xml'],
  'cpuid': ['cpuid.txt'],
  'profile': ['cachegrind.txt', 'callgrind.txt'],
  'sysfs': ['sysfs-values.txt'],
  'values': ['sysfs-values.txt'],
}
foreach name, seeds : fuzz_seeds
  harness = executable('fuzz-' + name, 'fuzz_' + name + '.c', 'input.c',
    get_option('fuzz') ? [] : 'replay.c',
    dependencies: program,
    link_args: get_option('fuzz') ? '-fsanitize=fuzzer' : [],
  )
  inputs = []
  foreach seed : seeds
    inputs += files('../fixtures' / seed)
  endforeach
  test(name, harness, args: inputs, suite: 'fuzz')
endforeach
