/* From the IR to words. */
#ifndef SPVLTO_IR_BINARY_WRITE_H
#define SPVLTO_IR_BINARY_WRITE_H

#include "ir/binary/binary.h"

enum {
    IR_MAX_ID_BOUND = 0x3FFFFF
};

/*
 * Writes the functions, and the globals that they use or that are pinned, with ids from 1 in the
 * order of definition. Debug info keeps nothing alive: where it names what is gone, it says so.
 */
struct ir_binary ir_write(struct ir_module *module, bool strip_debug, struct ir_arena *into);

/* Refuses a result with more ids than SPIR-V allows. */
void ir_check_id_bound(struct ir_context *context, uint32_t bound);

#endif
