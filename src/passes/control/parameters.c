/*
 * Two passes on the signatures of functions that are not inlined.
 *
 * pass_by_value() replaces a pointer to a local with its value, and returns what the callee writes.
 * Liveness and folding can then follow the value through the call.
 *
 *     void f(float *a, float *b) { *b = *a + 1; }    =>    float f(float a, float b) { return a +
 * 1; }
 *
 * trim_parameters() removes a parameter that is unused, or that is the same constant in every call.
 *
 * Must not touch pointers that may alias while one of them is written, a Volatile or Coherent
 * parameter, or the constant argument of a frozen call.
 */
#include "ir/build.h"
#include "ir/cfg.h"
#include "ir/constants.h"
#include "ir/intern.h"
#include "ir/notes.h"
#include "ir/structure.h"
#include "passes/control/control.h"

enum {
    MAX_PASSED_SCALARS = 64
};

/* How the code uses a variable or a parameter, directly or through access chains. */
struct usage {
    uint32_t loads, stores, others;
    const struct ir_inst *store; /* the last one */
};

struct signatures {
    struct ir_module *module;
    struct usage *usages; /* by id */
    uint32_t id_count;
    ir_inst_array *calls; /* by the index of the callee */
};

static void note_operands(struct signatures *signatures, const struct ir_inst *inst)
{
    for (uint32_t i = ir_is_chain(inst); i < inst->arg_count; i++) {
        struct usage *usage = &signatures->usages[ir_pointer_root(ir_arg(inst, i))->id];
        if (i == 0 && inst->op == SpvOpLoad) {
            usage->loads++;
        } else if (i == 0 && inst->op == SpvOpStore) {
            usage->stores++;
            usage->store = inst;
        } else {
            usage->others++;
        }
    }
}

static struct signatures survey(struct ir_module *module)
{
    struct signatures signatures = {
        module, IR_TABLE(module, struct usage), module->id_count,
        IR_NEW(module->scratch, ir_inst_array, module->functions.count)};
    for (uint32_t i = 0; i < module->functions.count; i++) {
        IR_EACH_BLOCK (block, module->functions.at[i]) {
            IR_EACH_INST (inst, block) {
                if (!ir_is_debug(inst))
                    note_operands(&signatures, inst);
                if (inst->op == SpvOpFunctionCall)
                    IR_PUSH(module->scratch, signatures.calls[ir_callee(inst)->index], inst);
            }
        }
    }
    return signatures;
}

static void set_signature(struct ir_function *function, struct ir_inst *result_type)
{
    struct ir_module *module = function->module;
    uint32_t count = function->parameters.count + 1;
    struct ir_inst **types = IR_NEW(module->scratch, struct ir_inst *, count);
    types[0] = function->definition->type = result_type;
    for (uint32_t i = 1; i < count; i++)
        types[i] = function->parameters.at[i - 1]->type;
    function->definition->args[0] = ir_intern(
        module,
        &(struct ir_inst){.op = SpvOpTypeFunction, .args = types, .arg_count = (uint16_t)count});
}

static bool is_plain_data(const struct ir_inst *type)
{
    return ir_has_zero(type) && type->scalars <= MAX_PASSED_SCALARS;
}

static bool points_to_local(const struct ir_inst *value)
{
    return value->type->op == SpvOpTypePointer && ir_storage_of(value) == SpvStorageClassFunction;
}

bool can_pass_by_value(const struct ir_inst *parameter)
{
    return points_to_local(parameter) && is_plain_data(ir_pointee(parameter)) &&
           !ir_has_decoration(parameter, SpvDecorationVolatile) &&
           !ir_has_decoration(parameter, SpvDecorationCoherent);
}

static bool is_written(const struct signatures *signatures, const struct ir_inst *parameter)
{
    const struct usage *usage = &signatures->usages[parameter->id];
    return usage->stores || usage->others;
}

static bool passes_distinct_variables(const struct ir_inst *call)
{
    for (uint32_t i = 1; i < call->arg_count; i++) {
        const struct ir_inst *root = ir_pointer_root(ir_arg(call, i));
        if (!points_to_local(ir_arg(call, i)))
            continue;
        if (root->op != SpvOpVariable)
            return false;
        for (uint32_t j = 1; j < i; j++)
            if (ir_pointer_root(ir_arg(call, j)) == root)
                return false;
    }
    return true;
}

static bool can_change(const struct signatures *signatures, const struct ir_function *function)
{
    const ir_inst_array *calls = &signatures->calls[function->index];
    const struct ir_inst *result_type = function->definition->type;
    bool writes = false;
    for (uint32_t i = 0; i < function->parameters.count; i++)
        writes |= points_to_local(function->parameters.at[i]) &&
                  is_written(signatures, function->parameters.at[i]);
    for (uint32_t i = 0; i < calls->count && writes; i++)
        if (!passes_distinct_variables(calls->at[i]))
            return false;
    return !writes || result_type->op == SpvOpTypeVoid || is_plain_data(result_type);
}

/* A compiler's copy of an `in` argument: it is set beside the call, and used by nothing else. */
static bool is_temporary(const struct signatures *signatures, const struct ir_inst *call,
                         const struct ir_inst *argument)
{
    if (argument->op != SpvOpVariable || argument->id >= signatures->id_count)
        return false;
    const struct usage *usage = &signatures->usages[argument->id];
    return !usage->loads && usage->others == 1 && usage->store &&
           usage->store->block == call->block && ir_arg(usage->store, 0) == argument;
}

static bool must_return(const struct signatures *signatures, const struct ir_function *function,
                        uint32_t index)
{
    const ir_inst_array *calls = &signatures->calls[function->index];
    for (uint32_t i = 0; i < calls->count && is_written(signatures, function->parameters.at[index]);
         i++)
        if (!is_temporary(signatures, calls->at[i], ir_arg(calls->at[i], index + 1)))
            return true;
    return false;
}

/* How one function changes. Its new result has the old one, if any, and then each of `returned`. */
struct conversion {
    struct ir_function *function;
    struct ir_inst **copies; /* by parameter: the local that takes its place, or NULL */
    ir_word_array returned;  /* indices of parameters */
    ir_inst_array part_types;
    struct ir_inst *result_type;
    bool had_result;
};

static struct ir_inst *replace_parameter(struct ir_function *function, uint32_t index)
{
    struct ir_inst *pointer = function->parameters.at[index];
    struct ir_inst *copy = ir_new_local(function, ir_pointee(pointer));
    struct ir_inst *value =
        ir_new_inst(function->module, SpvOpFunctionParameter, ir_pointee(pointer), 0, 0);
    const char *name = ir_name(function->module->scratch, pointer, IR_NONE);
    if (name)
        ir_set_name(function->module, value, name);
    value->block = function->locals;
    value->flags = pointer->flags & (IR_RELAXED | IR_NON_UNIFORM);
    copy->flags |= pointer->flags & IR_RELAXED;
    ir_build_store(ir_before(function->entry->first), copy, value);
    function->parameters.at[index] = value;
    return pointer->replacement = copy;
}

static void convert_return(const struct conversion *conversion, struct ir_inst *exit)
{
    struct ir_cursor at = ir_before(exit);
    struct ir_inst **parts =
        IR_NEW(at.module->scratch, struct ir_inst *, conversion->part_types.count);
    uint32_t count = 0;
    if (conversion->had_result)
        parts[count++] = ir_arg(exit, 0);
    for (uint32_t i = 0; i < conversion->returned.count; i++)
        parts[count++] = ir_build_load(at, conversion->copies[conversion->returned.at[i]]);
    struct ir_inst *result =
        count == 1 ? parts[0]
                   : ir_build(at, SpvOpCompositeConstruct, conversion->result_type, parts, count);
    ir_rewrite(at.module, exit, SpvOpReturnValue, &result, 1, NULL, 0);
}

/* If the result changes, the call gets a new instruction, and the old one's users a part of it. */
static void convert_call(const struct conversion *conversion, struct ir_inst *old)
{
    struct ir_cursor at = ir_before(old);
    struct ir_inst *call = conversion->returned.count ? ir_clone_inst(at.module, old) : old;
    for (uint32_t i = 1; i < call->arg_count; i++)
        if (conversion->copies[i - 1])
            call->args[i] = ir_build_load(at, ir_arg(call, i));
    if (call == old)
        return;
    call->type = conversion->result_type;
    call->flags &= IR_FROZEN;
    call->notes = NULL;
    ir_insert(old->block, old, call);
    uint32_t depth = conversion->part_types.count > 1;
    uint32_t part = 0;
    struct ir_inst *result =
        conversion->had_result ? ir_build_extract(at, call, &part, depth) : NULL;
    for (uint32_t i = 0; i < conversion->returned.count; i++) {
        part = i + conversion->had_result;
        ir_build_store(at, ir_arg(old, conversion->returned.at[i] + 1),
                       ir_build_extract(at, call, &part, depth));
    }
    if (result)
        ir_replace(old, result);
    else
        ir_remove(old);
}

static struct conversion convert_parameters(const struct signatures *signatures,
                                            struct ir_function *function)
{
    struct ir_module *module = signatures->module;
    struct ir_inst *old_type = function->definition->type;
    struct conversion conversion = {
        function, IR_NEW(module->scratch, struct ir_inst *, function->parameters.count),
        .result_type = old_type, .had_result = old_type->op != SpvOpTypeVoid};
    if (conversion.had_result)
        IR_PUSH(module->scratch, conversion.part_types, old_type);
    for (uint32_t i = 0; i < function->parameters.count; i++) {
        if (!can_pass_by_value(function->parameters.at[i]))
            continue;
        if (must_return(signatures, function, i)) {
            IR_PUSH(module->scratch, conversion.returned, i);
            IR_PUSH(module->scratch, conversion.part_types, ir_pointee(function->parameters.at[i]));
        }
        conversion.copies[i] = replace_parameter(function, i);
    }
    if (conversion.part_types.count == 1)
        conversion.result_type = conversion.part_types.at[0];
    else if (conversion.part_types.count)
        conversion.result_type = ir_intern(
            module, &(struct ir_inst){.op = SpvOpTypeStruct,
                                      .args = conversion.part_types.at,
                                      .arg_count = (uint16_t)conversion.part_types.count});
    return conversion;
}

static void convert(const struct signatures *signatures, struct ir_function *function)
{
    struct conversion conversion = convert_parameters(signatures, function);
    const ir_inst_array *calls = &signatures->calls[function->index];
    set_signature(function, conversion.result_type);
    for (uint32_t i = 0; i < calls->count; i++)
        convert_call(&conversion, calls->at[i]);
    if (!conversion.returned.count)
        return;
    function->definition->flags &= (uint32_t)~IR_RELAXED;
    IR_EACH_BLOCK (block, function)
        if (ir_returns(block))
            convert_return(&conversion, block->last);
}

static bool has_pointer_to_replace(const struct ir_function *function)
{
    for (uint32_t i = 0; i < function->parameters.count; i++)
        if (can_pass_by_value(function->parameters.at[i]))
            return true;
    return false;
}

/* Callers come first, so that a pointer which one hands on has become its own variable. */
change_set pass_by_value(struct optimizer *optimizer)
{
    struct ir_module *module = optimizer->module;
    struct signatures signatures = {0};
    change_set changes = CHANGED_NOTHING;
    for (uint32_t i = module->entry->index; i-- > 0;) {
        struct ir_function *function = module->functions.at[i];
        if (function->is_callback || !has_pointer_to_replace(function))
            continue;
        if (!signatures.module)
            signatures = survey(module);
        if (can_change(&signatures, function)) {
            convert(&signatures, function);
            changes = CHANGED_VALUES | CHANGED_MEMORY;
        }
    }
    return changes;
}

/* What can stand for the parameter in every call, or NULL. */
static struct ir_inst *fixed_value(const struct signatures *signatures,
                                   const struct ir_function *function, uint32_t index)
{
    const struct ir_inst *parameter = function->parameters.at[index];
    const ir_inst_array *calls = &signatures->calls[function->index];
    if (!ir_has_zero(parameter->type))
        return NULL;
    if (!signatures->usages[parameter->id].others)
        return ir_undef(signatures->module, parameter->type);
    struct ir_inst *first = ir_arg(calls->at[0], index + 1);
    for (uint32_t i = 0; i < calls->count; i++)
        if (ir_arg(calls->at[i], index + 1) != first || ir_is_frozen(calls->at[i]))
            return NULL;
    return ir_is_constant(first) ? first : NULL;
}

static bool trim(const struct signatures *signatures, struct ir_function *function)
{
    const ir_inst_array *calls = &signatures->calls[function->index];
    ir_inst_array *parameters = &function->parameters;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < parameters->count; i++) {
        struct ir_inst *parameter = parameters->at[i];
        parameter->replacement = fixed_value(signatures, function, i);
        if (parameter->replacement)
            continue;
        parameters->at[kept++] = parameter;
        for (uint32_t j = 0; j < calls->count; j++)
            calls->at[j]->args[kept] = calls->at[j]->args[i + 1];
    }
    if (kept == parameters->count)
        return false;
    parameters->count = kept;
    for (uint32_t i = 0; i < calls->count; i++)
        calls->at[i]->arg_count = (uint16_t)(kept + 1);
    set_signature(function, function->definition->type);
    return true;
}

change_set trim_parameters(struct optimizer *optimizer)
{
    struct ir_module *module = optimizer->module;
    if (module->functions.count == 1)
        return CHANGED_NOTHING;
    struct signatures signatures = survey(module);
    bool changed = false;
    for (uint32_t i = module->entry->index; i-- > 0;)
        changed |=
            !module->functions.at[i]->is_callback && trim(&signatures, module->functions.at[i]);
    return changed ? CHANGED_VALUES : CHANGED_NOTHING;
}
