#include "facts/explain_cures.h"

#include "facts/public_constant.h"
#include "ir/constants.h"
#include "ir/grammar.h"

enum {
    MAX_CANDIDATES = 12
};

struct candidates {
    uint64_t bits[MAX_CANDIDATES]; /* ascending */
    uint32_t count;
};

struct search {
    struct linker *linker;
    const struct stage *stage;
    const bool *wanted;
    cure_array *cures;
    bool lacks_memory; /* any other failure of a trial only means that the value cannot be baked */
};

static void add_candidate(struct candidates *candidates, uint64_t bits)
{
    uint32_t at = 0;
    while (at < candidates->count && candidates->bits[at] < bits)
        at++;
    if (candidates->count == MAX_CANDIDATES ||
        (at < candidates->count && candidates->bits[at] == bits))
        return;
    memmove(candidates->bits + at + 1, candidates->bits + at,
            (candidates->count++ - at) * sizeof bits);
    candidates->bits[at] = bits;
}

static void add_comparands(struct candidates *candidates, const struct ir_inst *constant,
                           const struct ir_inst *user)
{
    uint32_t op = user->op == SpvOpSpecConstantOp ? user->literals[0] : user->op;
    if (op == SpvOpSwitch && ir_arg(user, 0) == constant && ir_bit_width(constant->type) <= 32)
        for (uint32_t i = 0; i < user->literal_count; i++)
            add_candidate(candidates, user->literals[i]);
    if (!(ir_opcode_facts(op)->traits & OP_COMPARES) || user->arg_count != 2)
        return;
    for (uint32_t i = 0; i < 2; i++) {
        uint64_t bits = 0;
        if (ir_arg(user, i) != constant || !ir_constant_bits(ir_arg(user, 1 - i), 0, &bits))
            continue;
        add_candidate(candidates, bits);
        if (constant->type->op == SpvOpTypeInt && op != SpvOpIEqual)
            add_candidate(candidates, ir_truncate(bits + 1, ir_bit_width(constant->type)));
    }
}

static struct candidates candidates_for(const struct ir_module *module,
                                        const struct ir_inst *constant)
{
    struct candidates candidates = {{0, ir_bits_of_one(constant->type)}, 2};
    if (constant->literal_count == 1)
        add_candidate(&candidates,
                      ir_truncate(constant->literals[0], ir_bit_width(constant->type)));
    for (uint32_t i = 0; i < module->globals.count; i++)
        add_comparands(&candidates, constant, module->globals.at[i]);
    for (uint32_t i = 0; i < module->functions.count; i++)
        IR_EACH_BLOCK (block, module->functions.at[i])
            IR_EACH_INST (inst, block)
                add_comparands(&candidates, constant, inst);
    return candidates;
}

static void *allocate_for_trial(void *user, size_t size)
{
    struct search *search = user;
    const spvlto_allocator *allocator = &search->linker->context.allocator;
    void *memory = allocator->allocate(allocator->user, size);
    search->lacks_memory |= !memory;
    return memory;
}

static void release_for_trial(void *user, void *memory, size_t size)
{
    const struct search *search = user;
    const spvlto_allocator *allocator = &search->linker->context.allocator;
    allocator->release(allocator->user, memory, size);
}

/* NULL if the value cannot be baked. */
static spvlto_pipeline *optimize_with(struct search *search, const struct stage *owner,
                                      spvlto_constant constant)
{
    struct linker *linker = search->linker;
    size_t count = owner->given.specialize_count;
    spvlto_constant *baked = IR_NEW(&linker->context.scratch, spvlto_constant, count + 1);
    for (size_t i = 0; i < count; i++)
        baked[i] = owner->given.specialize[i];
    baked[count] = constant;
    baked[count].name = NULL;

    spvlto_stage stages[MAX_STAGES];
    for (size_t i = 0; i < linker->stage_count; i++)
        stages[i] = linker->stages[i].given;
    stages[owner - linker->stages].specialize = baked;
    stages[owner - linker->stages].specialize_count = count + 1;
    spvlto_allocator allocator = {allocate_for_trial, release_for_trial, search};
    spvlto_options options = linker->options;
    options.allocator = &allocator;
    options.details = true;
    options.print = NULL;
    spvlto_pipeline *trial = spvlto_optimize(stages, linker->stage_count, &options, NULL);
    if (search->lacks_memory)
        ir_fail(&linker->context, SPVLTO_ERROR_OUT_OF_MEMORY, SPVLTO_NO_WORD, "out of memory");
    return trial;
}

static bool survives(const spvlto_result *result, const struct io_slot *output)
{
    for (size_t i = 0; i < result->live_output_count; i++) {
        const spvlto_live_output *live = spvlto_result_live_output(result, i);
        if (output->builtin != IR_NONE ? live->builtin == ir_builtin_name(output->builtin)
                                       : live->location == output->location &&
                                             (live->components >> output->component & 1) &&
                                             live->patch == ((output->qualifiers & IO_PATCH) != 0))
            return true;
    }
    return false;
}

static void try_value(struct search *search, const struct stage *owner, spvlto_constant constant)
{
    struct linker *linker = search->linker;
    const struct io_interface *outputs = &search->stage->shader.outputs;
    bool *is_cured = IR_NEW(&linker->context.scratch, bool, outputs->slots.count);
    spvlto_pipeline *trial = optimize_with(search, owner, constant);
    if (!trial)
        return;
    const spvlto_result *result =
        spvlto_pipeline_stage(trial, (size_t)(search->stage - linker->stages));
    for (uint32_t i = 0; i < outputs->slots.count; i++)
        is_cured[i] = search->wanted[i] && !survives(result, outputs->slots.at[i]);
    /* Freed here, because a failed IR_PUSH below would leak it. */
    spvlto_pipeline_free(trial);
    for (uint32_t i = 0; i < outputs->slots.count; i++)
        if (is_cured[i])
            IR_PUSH(&linker->output.arena, search->cures[i],
                    ((spvlto_cure){owner->kind, constant}));
}

static void try_constant(struct search *search, const struct stage *owner,
                         const struct ir_inst *global)
{
    struct candidates candidates = candidates_for(owner->shader.module, global);
    const char *name = ir_name(&search->linker->output.arena, global, IR_NONE);
    for (uint32_t i = 0; i < candidates.count; i++) {
        spvlto_constant constant = {.value.boolean = candidates.bits[i]};
        if (ir_bit_width(global->type))
            constant = constant_of_bits(global->type, candidates.bits[i]);
        constant.name = name;
        constant.id = ir_decoration(global, IR_NONE, SpvDecorationSpecId);
        try_value(search, owner, constant);
    }
}

static bool is_open_constant(const struct ir_inst *global)
{
    return ir_has_trait(global, OP_TAKES_SPEC_ID) && !global->replacement &&
           ir_has_decoration(global, SpvDecorationSpecId);
}

cure_array *find_cures(struct linker *linker, const struct stage *stage, const bool *wanted)
{
    uint32_t count = stage->shader.outputs.slots.count;
    struct search search = {linker, stage, wanted,
                            .cures = IR_NEW(&linker->context.lasting, cure_array, count)};
    if (!memchr(wanted, true, count))
        return search.cures;
    for (const struct stage *owner = linker->stages; owner < linker->stages + linker->stage_count;
         owner++) {
        const struct ir_module *module = owner->shader.module;
        for (uint32_t i = 0; module && i < module->globals.count; i++)
            if (is_open_constant(module->globals.at[i]))
                try_constant(&search, owner, module->globals.at[i]);
    }
    return search.cures;
}
