/* What the public header leaves opaque. */
#ifndef CCC_API_HANDLE_H
#define CCC_API_HANDLE_H

#include "cpucacheconfig.h"
#include "model/machine.h"

struct cpucacheconfig {
    struct ccc_machine machine;
};

#endif
