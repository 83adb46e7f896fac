/* Each object is copied as it is when first mentioned, and its pointers are translated later. */
#include "ir/copy.h"

#include "ir/notes.h"

struct copier {
    struct ir_module *module;
    void **copies;                  /* of instructions and blocks, by id */
    struct ir_function **functions; /* by the id of their definition */
    struct ir_inst **insts;         /* the copies, in the order in which they are translated */
    uint32_t inst_count;
    ir_block_array untranslated_blocks;
};

static void *duplicate(const struct copier *copier, const void *bytes, size_t size)
{
    return size ? memcpy(ir_reserve(copier->module->arena, size), bytes, size) : NULL;
}

#define OWN_ARRAY(copier, array)                                                                   \
    ((array).at = duplicate(copier, (array).at, (array).count * sizeof *(array).at),               \
     (array).capacity = (array).count)

static inline struct ir_inst *inst_copy(struct copier *copier, const struct ir_inst *inst)
{
    if (!inst)
        return NULL;
    if (!copier->copies[inst->id]) {
        copier->copies[inst->id] = duplicate(copier, inst, sizeof *inst);
        copier->insts[copier->inst_count++] = copier->copies[inst->id];
    }
    return copier->copies[inst->id];
}

static struct ir_block *block_copy(struct copier *copier, const struct ir_block *block)
{
    if (!block)
        return NULL;
    if (!copier->copies[block->id]) {
        copier->copies[block->id] = duplicate(copier, block, sizeof *block);
        IR_PUSH(copier->module->scratch, copier->untranslated_blocks, copier->copies[block->id]);
    }
    return copier->copies[block->id];
}

static void translate_insts(struct copier *copier, ir_inst_array *array)
{
    OWN_ARRAY(copier, *array);
    for (uint32_t i = 0; i < array->count; i++)
        array->at[i] = inst_copy(copier, array->at[i]);
}

static void translate_blocks(struct copier *copier, ir_block_array *array)
{
    OWN_ARRAY(copier, *array);
    for (uint32_t i = 0; i < array->count; i++)
        array->at[i] = block_copy(copier, array->at[i]);
}

/* Passes walk the code in order, and find it faster where it lies in that order. */
static void copy_in_order(struct copier *copier, const struct ir_function *function)
{
    IR_EACH_BLOCK (block, function)
        IR_EACH_INST (inst, block)
            inst_copy(copier, inst);
}

static struct ir_function *function_copy(struct copier *copier, const struct ir_function *original)
{
    struct ir_function **known = &copier->functions[original->definition->id];
    if (*known)
        return *known;
    struct ir_function *function = *known = duplicate(copier, original, sizeof *original);
    function->module = copier->module;
    copy_in_order(copier, original);
    function->definition = inst_copy(copier, function->definition);
    function->locals = block_copy(copier, function->locals);
    function->entry = block_copy(copier, function->entry);
    translate_insts(copier, &function->parameters);
    translate_blocks(copier, &function->blocks);
    return function;
}

/* Only a list that mentions an instruction needs a copy. */
static void translate_notes(struct copier *copier, struct ir_note **list)
{
    const struct ir_note *note = *list;
    while (note && !note->value)
        note = note->next;
    for (; note && *list; list = &(*list)->next) {
        *list = duplicate(copier, *list, sizeof **list);
        (*list)->value = inst_copy(copier, (*list)->value);
    }
}

static void translate_inst(struct copier *copier, struct ir_inst *inst)
{
    size_t literal_size = inst->literal_count * sizeof *inst->literals;
    struct ir_inst **args =
        ir_reserve(copier->module->arena, inst->arg_count * sizeof *args + literal_size);
    for (uint32_t i = 0; i < inst->arg_count; i++)
        args[i] = inst_copy(copier, inst->args[i]);
    uint32_t *literals = (uint32_t *)(args + inst->arg_count);
    for (uint32_t i = 0; i < inst->literal_count; i++)
        literals[i] = inst->literals[i];
    inst->args = args;
    inst->literals = literals;
    inst->replacement = inst_copy(copier, inst->replacement);
    inst->type = inst_copy(copier, inst->type);
    inst->block = block_copy(copier, inst->block);
    if (inst->block) {
        inst->prev = inst_copy(copier, inst->prev);
        inst->next = inst_copy(copier, inst->next);
    }
    if (inst->flags & IR_DECORATED)
        translate_notes(copier, &inst->notes);
}

static void translate_block(struct copier *copier, struct ir_block *block)
{
    ir_block_array targets = {block->targets, block->target_count, 0};
    translate_blocks(copier, &targets);
    block->targets = targets.at;
    translate_blocks(copier, &block->preds);
    block->first = inst_copy(copier, block->first);
    block->last = inst_copy(copier, block->last);
    block->function = function_copy(copier, block->function);
    block->merge = block_copy(copier, block->merge);
    block->continue_target = block_copy(copier, block->continue_target);
    block->control = inst_copy(copier, block->control);
    block->dominator = block_copy(copier, block->dominator);
    block->header = block_copy(copier, block->header);
    block->merge_of = block_copy(copier, block->merge_of);
    block->continue_of = block_copy(copier, block->continue_of);
}

static void translate_module(struct copier *copier, struct ir_module *module)
{
    OWN_ARRAY(copier, module->features);
    translate_insts(copier, &module->modes);
    translate_insts(copier, &module->sources);
    translate_insts(copier, &module->globals);
    translate_insts(copier, &module->variables);
    translate_insts(copier, &module->debug_info);
    module->glsl_import = inst_copy(copier, module->glsl_import);
    module->debug_import = inst_copy(copier, module->debug_import);
    for (uint32_t i = 0; i < IR_AMD_SET_COUNT; i++)
        module->amd_imports[i] = inst_copy(copier, module->amd_imports[i]);

    OWN_ARRAY(copier, module->origins);
    for (uint32_t i = 0; i < module->origins.count; i++) {
        struct ir_origin *origin = &module->origins.at[i];
        origin->line = inst_copy(copier, origin->line);
        origin->scope = inst_copy(copier, origin->scope);
    }
    OWN_ARRAY(copier, module->functions);
    for (uint32_t i = 0; i < module->functions.count; i++)
        module->functions.at[i] = function_copy(copier, module->functions.at[i]);
    module->entry = function_copy(copier, module->entry);

    ir_inst_array interned = {module->interned, module->interned_capacity, 0};
    translate_insts(copier, &interned);
    module->interned = interned.at;
}

struct ir_module *ir_copy_module(struct ir_context *context, const struct ir_module *original)
{
    struct ir_module *module = IR_NEW(&context->lasting, struct ir_module, 1);
    *module = *original;
    module->context = context;
    module->arena = &context->lasting;
    module->scratch = &context->scratch;

    struct copier copier = {module, IR_TABLE(module, void *),
                            IR_TABLE(module, struct ir_function *),
                            .insts = IR_TABLE(module, struct ir_inst *)};
    ir_block_array *blocks = &copier.untranslated_blocks;
    translate_module(&copier, module);
    for (uint32_t next = 0; next < copier.inst_count || blocks->count;) {
        if (next < copier.inst_count)
            translate_inst(&copier, copier.insts[next++]);
        else
            translate_block(&copier, blocks->at[--blocks->count]);
    }
    ir_arena_reset(module->scratch);
    return module;
}
