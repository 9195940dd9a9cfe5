/* Which of the measured operations each of VEX's stands for. */
#ifndef CCC_PROFILER_TOOL_OPERATIONS_H
#define CCC_PROFILER_TOOL_OPERATIONS_H

#include "profiler/model/parameters.h"
#include "profiler/tool/valgrind.h"

enum ccc_operation ccc_operation_of(IROp op);

#endif
