#include "ir/pointers.h"

void ir_trace(const struct ir_module *module, struct ir_inst *pointer, struct ir_path *path)
{
    path->length = 0;
    for (path->root = pointer; ir_is_chain(path->root); path->root = ir_arg(path->root, 0))
        path->length += path->root->arg_count - 1U;
    if (path->length > IR_MAX_TYPE_DEPTH)
        ir_malformed(module, "an access chain is longer than its type is deep");

    uint32_t at = path->length;
    for (; ir_is_chain(pointer); pointer = ir_arg(pointer, 0))
        for (uint32_t i = pointer->arg_count - 1U; i > 0; i--)
            path->indices[--at] = ir_arg(pointer, i);
}
