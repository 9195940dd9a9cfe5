library_sources += files(
  'calm.c',
  'costs.c',
  'knee.c',
  'latency.c',
  'overlap.c',
  'sweep.c',
  'thorough.c',
  'tlb.c',
  'tlbs.c',
  'transfer.c',
)
