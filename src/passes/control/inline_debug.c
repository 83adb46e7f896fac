/*
 * Debug info for inlined code: each scope of the callee records the call that it was inlined at, so
 * that a debugger can still show the call stack.
 */
#include "ir/constants.h"
#include "passes/control/control.h"

enum {
    MAX_INLINE_DEPTH = 256
};

static struct ir_inst *operand_or_null(const struct ir_inst *inst, uint32_t index)
{
    return inst && index < inst->arg_count ? ir_arg(inst, index) : NULL;
}

static struct ir_inst *new_inlined_at(struct ir_module *module, struct ir_inst *line,
                                      struct ir_inst *scope, struct ir_inst *outer)
{
    struct ir_inst *void_type = module->entry->definition->type;
    struct ir_inst *inst = ir_new_inst(module, IR_DEBUG(InlinedAt), void_type, outer ? 3 : 2, 0);
    inst->args[0] = line;
    inst->args[1] = scope;
    if (outer)
        inst->args[2] = outer;
    IR_PUSH(module->arena, module->debug_info, inst);
    return inst;
}

static struct ir_inst *line_number(struct ir_module *module, const struct ir_inst *line)
{
    if (line && line->op == IR_DEBUG(Line) && line->arg_count > 1)
        return ir_arg(line, 1);
    return ir_uint(module, line && line->op == SpvOpLine ? line->literals[0] : 0);
}

/* Copies a chain of DebugInlinedAt, and appends this call to the copy. */
static struct ir_inst *extend_chain(struct inline_site *site, const struct ir_inst *chain,
                                    int depth)
{
    if (!chain || chain->arg_count < 2 || depth == MAX_INLINE_DEPTH)
        return site->inlined_at;
    return new_inlined_at(site->module, ir_arg(chain, 0), ir_arg(chain, 1),
                          extend_chain(site, operand_or_null(chain, 2), depth + 1));
}

static struct ir_inst *inlined_scope(struct inline_site *site, struct ir_inst *scope)
{
    struct ir_module *module = site->module;
    struct ir_origin call = module->origins.at[site->call_origin];
    if (!operand_or_null(scope, 0) || !operand_or_null(call.scope, 0))
        return scope;
    if (!site->inlined_at)
        site->inlined_at = new_inlined_at(module, line_number(module, call.line),
                                          ir_arg(call.scope, 0), operand_or_null(call.scope, 1));
    struct ir_inst *chain = operand_or_null(scope, 1);
    if (!site->last_extended || chain != site->last_chain) {
        site->last_chain = chain;
        site->last_extended = extend_chain(site, chain, 0);
    }
    struct ir_inst *result = ir_new_inst(module, scope->op, scope->type, 2, 0);
    result->args[0] = ir_arg(scope, 0);
    result->args[1] = site->last_extended;
    return result;
}

uint32_t inlined_origin(struct inline_site *site, uint32_t origin)
{
    struct ir_module *module = site->module;
    struct ir_origin inlined = module->origins.at[origin];
    if (!inlined.scope)
        return origin ? origin : site->call_origin;
    if (origin != site->last_origin) {
        inlined.scope = inlined_scope(site, inlined.scope);
        site->last_origin = origin;
        site->last_result = module->origins.count;
        IR_PUSH(module->arena, module->origins, inlined);
    }
    return site->last_result;
}

bool adapt_debug_record(struct ir_inst *record)
{
    const struct ir_inst *described = operand_or_null(record, IR_DESCRIBED_OPERAND);
    if (record->op != IR_DEBUG(Declare) || !described)
        return record->op != IR_DEBUG(FunctionDefinition);
    /* The record described a parameter, and now describes the argument. */
    if (described->op == SpvOpVariable || described->op == SpvOpFunctionParameter)
        return described->block != NULL;
    record->op = IR_DEBUG(Value);
    return described->type && !(described->type->flags & IR_OPAQUE);
}
