#include "probe/speed/reason.h"

#include <stdio.h>
#include <string.h>

void ccc_add_reason(struct ccc_core *core, const char *what, const char *why)
{
    size_t used = strlen(core->reason);

    snprintf(core->reason + used, sizeof core->reason - used, "%s%s: %s", used ? "; " : "", what,
             why);
}

void ccc_add_disturbance(struct ccc_core *core, const char *what)
{
    ccc_add_reason(core, what, "the core was not calm");
    core->disturbed = true;
}
