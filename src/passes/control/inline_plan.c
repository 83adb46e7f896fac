/*
 * Chooses the calls to inline. A call stays where inlining would only multiply code.
 *
 * The hints Inline and DontInline decide first. A function with one call is inlined. Any other is
 * inlined only while the stage stays below twice its original size, and only for a reason: it is
 * small, it hides variables from the other passes, or a constant argument simplifies it. A stage
 * with exact code needs no reason, so that a position has the same form in as many shaders as can
 * be.
 *
 * The passes in between shrink the functions and reveal constants, so each run may choose more.
 */
#include "ir/calls.h"
#include "ir/constants.h"
#include "ir/notes.h"
#include "ir/pointers.h"
#include "passes/control/control.h"

enum {
    /* OpFunction, its label, a return and OpFunctionEnd. With the parameters, they are not copied.
     */
    FRAME_SIZE = 4,
    SMALL_BODY = 16,
    SMALL_GROWTH = 64,
    MAX_COUNTED_COPIES = 1 << 24
};

typedef uint64_t parameter_set; /* bit N is parameter N. The last bit also stands for all else. */
#define ANYTHING_ELSE ((parameter_set)1 << 63)

struct candidate {
    ir_inst_array calls;
    uint32_t body_size;
    uint64_t copies;        /* of its body, once the plan has been carried out */
    parameter_set deciding; /* those that, if constant, would decide a branch or a select */
    bool hides_variables;
};

struct planner {
    const struct optimizer *optimizer;
    struct candidate *candidates; /* by the index of the function */
    parameter_set *sources;       /* by id: what the value is computed from */
    int64_t room;
};

static parameter_set parameter_bit(uint32_t index)
{
    return index < 63 ? (parameter_set)1 << index : ANYTHING_ELSE;
}

static parameter_set sources_of(const struct planner *planner, const struct ir_inst *value)
{
    if (ir_is_constant(value))
        return 0;
    return planner->sources[value->id] ? planner->sources[value->id] : ANYTHING_ELSE;
}

static void note_decision(const struct planner *planner, struct candidate *candidate,
                          const struct ir_inst *value)
{
    if (!(sources_of(planner, value) & ANYTHING_ELSE))
        candidate->deciding |= sources_of(planner, value);
}

/* Only in the entry point can such a variable become a value. */
static bool is_own_global(const struct ir_inst *value)
{
    return value->op == SpvOpVariable && (ir_storage_of(value) == SpvStorageClassPrivate ||
                                          ir_storage_of(value) == SpvStorageClassOutput);
}

static void note_call(struct planner *planner, struct candidate *caller, struct ir_inst *call)
{
    struct candidate *callee = &planner->candidates[ir_callee(call)->index];
    IR_PUSH(planner->optimizer->module->scratch, callee->calls, call);
    call->flags &= (uint32_t)~IR_TO_INLINE;
    caller->hides_variables |= callee->hides_variables;
    for (uint32_t i = 1; i < call->arg_count; i++)
        if (callee->deciding & parameter_bit(i - 1))
            note_decision(planner, caller, ir_arg(call, i));
}

static void survey_inst(struct planner *planner, struct candidate *candidate, struct ir_inst *inst)
{
    parameter_set sources = ir_is_pure(inst) ? 0 : ANYTHING_ELSE;
    for (uint32_t i = 0; i < inst->arg_count && !ir_is_debug(inst); i++) {
        sources |= sources_of(planner, ir_arg(inst, i));
        candidate->hides_variables |= is_own_global(ir_arg(inst, i));
    }
    planner->sources[inst->id] = sources;
    if (inst->op == SpvOpSelect || inst->op == SpvOpBranchConditional || inst->op == SpvOpSwitch)
        note_decision(planner, candidate, ir_arg(inst, 0));
}

static void survey(struct planner *planner, const struct ir_function *function)
{
    struct candidate *candidate = &planner->candidates[function->index];
    bool is_called = function != function->module->entry;
    uint32_t size = ir_function_size(function);
    planner->room -= size;
    candidate->body_size = size - FRAME_SIZE - function->parameters.count;
    const struct ir_inst *result_type = function->definition->type;
    candidate->hides_variables = result_type->flags & IR_OPAQUE;
    if (planner->optimizer->options->removes_dont_inline)
        function->definition->literals[0] &= (uint32_t)~SpvFunctionControlDontInlineMask;
    for (uint32_t i = 0; i < function->parameters.count; i++) {
        const struct ir_inst *parameter = function->parameters.at[i];
        planner->sources[parameter->id] = parameter_bit(i);
        candidate->hides_variables |=
            !ir_can_invent(parameter->type) && !can_pass_by_value(parameter);
    }
    IR_EACH_BLOCK (block, function) {
        IR_EACH_INST (inst, block) {
            if (is_called)
                survey_inst(planner, candidate, inst);
            if (inst->op == SpvOpFunctionCall)
                note_call(planner, candidate, inst);
        }
    }
}

/* A parameter may be Volatile or Coherent where its argument is not. Inlining would lose that. */
static bool adds_memory_qualifier(const struct ir_inst *call)
{
    static const uint32_t qualifiers[] = {SpvDecorationVolatile, SpvDecorationCoherent};
    const ir_inst_array *parameters = &ir_callee(call)->parameters;
    for (uint32_t i = 0; i < parameters->count; i++)
        for (size_t j = 0; j < sizeof qualifiers / sizeof *qualifiers; j++)
            if (ir_has_decoration(parameters->at[i], qualifiers[j]) &&
                !ir_has_decoration(ir_pointer_root(ir_arg(call, i + 1)), qualifiers[j]))
                return true;
    return false;
}

/* A zero often cancels another argument, as the weight of a mix() does. */
static bool has_useful_constant(const struct candidate *callee, const struct ir_inst *call)
{
    for (uint32_t i = 1; i < call->arg_count; i++) {
        const struct ir_inst *argument = ir_arg(call, i);
        uint64_t bits = 0;
        bool is_zero =
            argument->type->op == SpvOpTypeFloat && ir_constant_bits(argument, 0, &bits) && !bits;
        if (is_zero || (ir_is_constant(argument) && (callee->deciding & parameter_bit(i - 1))))
            return true;
    }
    return false;
}

static uint64_t copies_of(const struct planner *planner, const struct ir_inst *call)
{
    return planner->candidates[call->block->function->index].copies;
}

/* Returns false if the stage has no room for that many more instructions. */
static bool take_room(struct planner *planner, int64_t growth)
{
    if (growth > 0 && growth > planner->room)
        return false;
    planner->room -= growth;
    return true;
}

static bool inlines_everywhere(struct planner *planner, const struct ir_function *function)
{
    const struct candidate *callee = &planner->candidates[function->index];
    const struct pass_options *options = planner->optimizer->options;
    int64_t sites = 0;
    for (uint32_t i = 0; i < callee->calls.count; i++)
        sites += (int64_t)copies_of(planner, callee->calls.at[i]);
    sites = sites < MAX_COUNTED_COPIES ? sites : MAX_COUNTED_COPIES;
    int64_t growth =
        (sites - 1) * callee->body_size - sites - FRAME_SIZE - function->parameters.count;
    if ((function->definition->literals[0] & SpvFunctionControlInlineMask) ||
        (callee->hides_variables && options->legalizes)) {
        planner->room -= growth;
        return true;
    }
    /* The other entry points are taken to call it as often, and to decide alike. */
    int64_t total_growth =
        growth + sites * function->other_entry_points * ((int64_t)callee->body_size - 1);
    bool is_small = !options->optimizes_size &&
                    (callee->body_size <= SMALL_BODY || total_growth <= SMALL_GROWTH);
    return (total_growth <= 0 || is_small || callee->hides_variables ||
            planner->optimizer->has_exact_code) &&
           take_room(planner, growth);
}

/* Returns whether any call of the function is to be inlined. */
static bool choose_calls(struct planner *planner, const struct ir_function *function)
{
    struct candidate *callee = &planner->candidates[function->index];
    bool may_inline = !(function->definition->literals[0] & SpvFunctionControlDontInlineMask) &&
                      (!has_early_return(function) || can_unify_returns(function));
    bool everywhere = may_inline && inlines_everywhere(planner, function);
    bool stays = function->is_callback;
    for (uint32_t i = 0; i < callee->calls.count; i++) {
        struct ir_inst *call = callee->calls.at[i];
        uint64_t copies = copies_of(planner, call);
        bool is_chosen = may_inline && !ir_is_frozen(call) && !adds_memory_qualifier(call) &&
                         (everywhere || (has_useful_constant(callee, call) &&
                                         take_room(planner, (int64_t)copies * callee->body_size)));
        call->flags |= is_chosen ? IR_TO_INLINE : 0;
        callee->copies += is_chosen ? copies : 0;
        stays |= !is_chosen;
    }
    bool is_inlined = callee->copies != 0;
    callee->copies =
        callee->copies < MAX_COUNTED_COPIES ? callee->copies + stays : MAX_COUNTED_COPIES;
    return is_inlined;
}

bool *plan_inlining(const struct optimizer *optimizer)
{
    struct ir_module *module = optimizer->module;
    uint32_t count = module->functions.count;
    struct planner planner = {optimizer, IR_NEW(module->scratch, struct candidate, count),
                              IR_TABLE(module, parameter_set), .room = 0};
    for (uint32_t i = 0; i < count; i++)
        survey(&planner, module->functions.at[i]);
    /* A little less than twice, because phis and the flags for early returns are still to come. */
    planner.room += (int64_t)module->original_size * 7 / 4;

    /* Callers come first, since each copy of a caller repeats its calls. */
    bool *is_inlined = IR_NEW(module->scratch, bool, count);
    bool has_any = false;
    planner.candidates[module->entry->index].copies = 1;
    for (uint32_t i = module->entry->index; i-- > 0;)
        has_any |= is_inlined[i] = choose_calls(&planner, module->functions.at[i]);
    return has_any ? is_inlined : NULL;
}
