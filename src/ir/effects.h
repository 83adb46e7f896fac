/* What an instruction reads, writes and depends on, besides its operands. */
#ifndef SPVLTO_IR_EFFECTS_H
#define SPVLTO_IR_EFFECTS_H

#include "ir/module.h"

/* Everything before IR_WRITES may be deleted when its result is unused. */
enum ir_effect {
    IR_LANEWISE, /* pure; component N of the result needs component N of each vector operand */
    IR_PURE,     /* a function of its operands: see ir_is_speculatable() */
    IR_GUARDED,  /* a function of its operands, but undefined for some: it stays under its guard */
    IR_READS,    /* also depends on memory */
    IR_CONVERGENT, /* also depends on which other invocations run it */
    IR_PLACED,     /* a phi, a variable or debug info: it has a meaning only where it stands */
    IR_WRITES,     /* may do anything. So may whatever this table does not list. */
    IR_ENDS_BLOCK,
};

enum ir_effect ir_effect_of(uint32_t op);

/* Who else can change what a load sees, or see what a store did. */
enum ir_memory {
    IR_MEMORY_CONSTANT, /* nobody */
    IR_MEMORY_PRIVATE,  /* this invocation */
    IR_MEMORY_SHARED,   /* other invocations, but only across a barrier or an atomic */
    IR_MEMORY_COHERENT, /* other invocations, at any time */
    IR_MEMORY_VOLATILE, /* the same, and the access itself is observable */
};

/* Of an OpLoad or OpStore. */
enum ir_memory ir_memory_of(const struct ir_module *module, const struct ir_inst *access);

static inline bool ir_is_constant_load(const struct ir_module *module, const struct ir_inst *inst)
{
    return inst->op == SpvOpLoad && ir_memory_of(module, inst) == IR_MEMORY_CONSTANT;
}

/* A shuffle, construct, extract, insert or copy: it passes scalars on as they are. */
static inline bool ir_only_moves_data(const struct ir_inst *inst)
{
    return inst->op >= SpvOpVectorShuffle && inst->op <= SpvOpCopyObject;
}

/* A sample, fetch, gather or read. Its first literal, if any, is the mask of image operands. */
static inline bool ir_looks_up_texel(const struct ir_inst *inst)
{
    return (inst->op >= SpvOpImageSampleImplicitLod && inst->op <= SpvOpImageRead) ||
           (inst->op >= SpvOpImageSparseSampleImplicitLod &&
            inst->op <= SpvOpImageSparseDrefGather) ||
           inst->op == SpvOpImageSparseRead;
}

/*
 * Whether some operand values give undefined behaviour or poison, as a shift by 32 does. Such an
 * instruction may see only the values that it saw before: it stays under its guard, and its unused
 * lanes keep their operands.
 */
bool ir_has_undefined_cases(const struct ir_inst *inst);

/* Whether the instruction may run where it did not run before, on any operand values. */
static inline bool ir_is_speculatable(const struct ir_inst *inst)
{
    return inst->effect <= IR_PURE && !ir_has_undefined_cases(inst);
}

/* Whether it stores a conversion with a rounding mode, which nothing but such a store may use. */
bool ir_stores_rounded_value(const struct ir_inst *access);

/* Whether the invocations of a patch or a workgroup all write into the same outputs. */
static inline bool ir_shares_outputs(const struct ir_module *module)
{
    return module->stage == SPVLTO_STAGE_TESS_CONTROL || module->stage == SPVLTO_STAGE_MESH;
}

/* An image, a sampler or both: such a value must be made in the block that uses it. */
bool ir_is_handle(const struct ir_inst *inst);

#endif
