/* Makes a translation tell the model its addresses, and call it once at its end. */
#ifndef CCC_PROFILER_TOOL_INSTRUMENT_H
#define CCC_PROFILER_TOOL_INSTRUMENT_H

#include "profiler/tool/valgrind.h"

IRSB *ccc_instrument(VgCallbackClosure *closure, IRSB *in, const VexGuestLayout *layout,
                     const VexGuestExtents *extents, const VexArchInfo *host, IRType guest_word,
                     IRType host_word);

#endif
