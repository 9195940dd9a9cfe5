library_sources += files(
  'costs.c',
  'knee.c',
  'latency.c',
  'sweep.c',
  'thorough.c',
  'tlb.c',
  'transfer.c',
)
