library_sources += files('colours.c', 'eviction_set.c', 'fit.c', 'geometry.c', 'line.c',
                         'reading.c', 'sibling.c', 'ways.c', )
