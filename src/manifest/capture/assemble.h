/* Puts a captured pipeline together from its libraries, its modules and its render pass. */
#ifndef SPVLTO_MANIFEST_CAPTURE_ASSEMBLE_H
#define SPVLTO_MANIFEST_CAPTURE_ASSEMBLE_H

#include "manifest/capture/capture.h"

/* Why a pipeline is left out. */
enum omission {
    OMIT_NOTHING,
    OMIT_RAY_TRACING,
    OMIT_UNKNOWN_STAGE,
    OMIT_UNRECORDED_MODULE,
    OMIT_MISSING_MODULE,
    OMIT_FOREIGN_MODULE,
    OMIT_MISSING_LIBRARY,
    OMIT_INCOMPLETE,
    OMISSION_COUNT
};

struct assembly {
    const struct captured_stage *stages[LAST_STAGE_KIND + 1]; /* by kind; NULL if absent */
    struct captured_module *modules[LAST_STAGE_KIND + 1];
    spvlto_state state; /* points into the capture, and to `masks` */
    uint8_t masks[MAX_CAPTURED_ATTACHMENTS];
};

/* `record` is a pipeline of any kind, but no library. */
enum omission assemble_pipeline(const struct capture *capture, const struct record *record,
                                struct assembly *assembly);

#endif
