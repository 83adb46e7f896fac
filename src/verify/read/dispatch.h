/* The workgroups with which a compute stage is run. */
#ifndef SPVLTO_VERIFY_READ_DISPATCH_H
#define SPVLTO_VERIFY_READ_DISPATCH_H

#include "verify/read/module.h"

enum {
    AXES = 3
};

struct dispatch {
    uint32_t size[AXES]; /* of one workgroup, with specialization constants at their defaults */
    uint32_t groups[AXES];
};

struct dispatch plan_dispatch(const struct module *module);

#endif
