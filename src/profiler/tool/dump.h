/* Writes what this process has counted to the launcher's folder. See model/part.h. */
#ifndef CCC_PROFILER_TOOL_DUMP_H
#define CCC_PROFILER_TOOL_DUMP_H

#include <stdint.h>

/* Says that there will be a part, and how far the process has come. */
void ccc_announce(const char *folder, uint64_t instructions);

/* Writes a part, unless `folder` is null, and starts every count again. */
void ccc_dump(const char *folder);

#endif
