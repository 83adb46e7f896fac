#include "verify/read/dispatch.h"

enum {
    MIN_ROW = 16,         /* invocations along x */
    LARGE_WORKGROUP = 256 /* one of this size is not repeated along y or z */
};

/* The WorkgroupSize builtin overrides the execution modes. */
static uint32_t size_along(const struct module *module, uint32_t axis)
{
    EACH_INSTRUCTION (inst, module) {
        if (opcode_of(inst) != SpvOpDecorate || word_of(inst, 2) != SpvDecorationBuiltIn ||
            word_of(inst, 3) != SpvBuiltInWorkgroupSize)
            continue;
        const uint32_t *size = operand_of(module, inst, 1);
        if (opcode_of(size) != SpvOpVariable)
            return default_value(module, operand_of(module, size, 3 + axis));
    }
    const uint32_t *by_id = mode_of(module, SpvExecutionModeLocalSizeId);
    if (by_id)
        return default_value(module, operand_of(module, by_id, 3 + axis));
    const uint32_t *literal = mode_of(module, SpvExecutionModeLocalSize);
    return literal ? word_of(literal, 3 + axis) : 0;
}

/*
 * A shader whose workgroup is flat along an axis often ignores that axis. A second workgroup there
 * would only race with the first.
 */
struct dispatch plan_dispatch(const struct module *module)
{
    struct dispatch dispatch;
    uint32_t invocations = 1;
    for (uint32_t axis = 0; axis < AXES; axis++) {
        dispatch.size[axis] = size_along(module, axis);
        if (dispatch.size[axis] == 0)
            module_reject(module, "the workgroup has no size");
        invocations *= dispatch.size[axis];
    }
    dispatch.groups[0] = dispatch.size[0] < MIN_ROW / 2 ? MIN_ROW / dispatch.size[0] : 2;
    for (uint32_t axis = 1; axis < AXES; axis++)
        dispatch.groups[axis] = dispatch.size[axis] > 1 && invocations < LARGE_WORKGROUP ? 2 : 1;
    return dispatch;
}
