/* Reads one function: its blocks, their edges, and where each instruction came from. */
#include "ir/binary/cooperative.h"
#include "ir/binary/read_state.h"
#include "ir/cfg.h"
#include "ir/constants.h"
#include "ir/opcodes.h"
#include "ir/types.h"

/* A phi names blocks that may not have been read, so it is filled in when all have. */
struct waiting_phi {
    struct ir_inst *phi;
    const uint32_t *words;
};

struct body {
    struct ir_reader *reader;
    struct ir_block *block; /* NULL between blocks */
    ir_block_array blocks, targets;
    IR_ARRAY(struct waiting_phi) phis;
    ir_inst_array early_records; /* debug info before the first label */
    uint32_t blocks_named;
    struct ir_origin origin;
    uint32_t origin_index;
};

/* Not through ir_read_inst(), which may be halfway through an instruction that names it. */
static struct ir_inst *read_definition(struct ir_reader *reader)
{
    struct ir_inst *type = ir_read_type(reader, ir_read_word(reader, 1));
    struct ir_inst *signature = ir_read_value(reader, ir_read_word(reader, 4), false);
    struct ir_inst *definition = ir_define(reader, reader->inst[2], type);
    ir_reshape(reader->module, definition, SpvOpFunction, 1, 1);
    definition->literals[0] = reader->inst[3];
    definition->args[0] = signature;
    definition->layout = 1;
    return definition;
}

struct ir_function *ir_reach_function(struct ir_reader *reader, uint32_t number)
{
    struct ir_module *module = reader->module;
    struct ir_file_id *id = ir_file_id(reader, number);
    if (!id->is_function)
        ir_reject(reader, "a function is used and never defined; is the file truncated?");
    if (id->defined && id->inst->op == SpvOpFunction)
        return id->inst->block->function;

    const uint32_t *user = reader->inst;
    reader->inst = id->body;
    struct ir_function *function = IR_NEW(module->arena, struct ir_function, 1);
    function->module = module;
    function->locals = ir_new_block(function);
    function->definition = read_definition(reader);
    function->definition->block = function->locals;
    if (function->definition->args[0]->op != SpvOpTypeFunction)
        ir_reject(reader, "a function's type is not a function type");
    IR_PUSH(module->arena, module->functions, function);
    IR_PUSH(module->scratch, reader->unread_functions, id->body);
    reader->inst = user;
    return function;
}

static inline struct ir_block *block_at(struct body *body, uint32_t word)
{
    struct ir_reader *reader = body->reader;
    struct ir_file_id *id = ir_file_id(reader, ir_read_word(reader, word));
    if (id->inst || id->is_function || (id->block && id->block->function != reader->function))
        ir_reject(reader, "a label is not a block of this function");
    if (!id->block) {
        id->block = ir_new_block(reader->function);
        body->blocks_named++;
    }
    return id->block;
}

static void read_label(struct body *body)
{
    struct ir_reader *reader = body->reader;
    struct ir_block *block = block_at(body, 1);
    if (body->block || block->first)
        ir_reject(reader, "a block has no terminator, or two labels");
    if (!reader->function->entry) {
        reader->function->entry = block;
        for (uint32_t i = 0; i < body->early_records.count; i++)
            ir_insert(block, NULL, body->early_records.at[i]);
    }
    body->block = block;
    IR_PUSH(reader->module->scratch, body->blocks, block);
}

static struct ir_block *current_block(const struct body *body)
{
    if (!body->block)
        ir_reject(body->reader, "an instruction stands outside any block");
    return body->block;
}

static void set_origin(struct body *body, struct ir_inst *line, struct ir_inst *scope)
{
    body->origin = (struct ir_origin){line, scope};
    body->origin_index = line || scope ? IR_NONE : 0;
}

static inline void append(struct body *body, struct ir_block *block, struct ir_inst *inst)
{
    struct ir_module *module = body->reader->module;
    if (body->origin_index == IR_NONE) {
        body->origin_index = module->origins.count;
        IR_PUSH(module->arena, module->origins, body->origin);
    }
    inst->origin = body->origin_index;
    ir_insert(block, NULL, inst);
}

static struct ir_inst *read_operand(struct ir_reader *reader, uint32_t word)
{
    struct ir_inst *value = ir_read_value(reader, ir_read_word(reader, word), false);
    if (!value->type)
        ir_reject(reader, "an operand is not a value");
    return value;
}

static struct ir_inst *define_result(struct ir_reader *reader, uint32_t arg_count)
{
    struct ir_inst *type = ir_read_type(reader, ir_read_word(reader, 1));
    struct ir_inst *inst = ir_define(reader, ir_read_word(reader, 2), type);
    ir_reshape(reader->module, inst, ir_opcode(reader->inst), arg_count, 0);
    return inst;
}

static void read_merge(struct body *body)
{
    struct ir_reader *reader = body->reader;
    uint32_t op = ir_opcode(reader->inst);
    uint32_t hints_at = op == SpvOpLoopMerge ? 3 : 2;
    struct ir_block *header = current_block(body);
    ir_set_merge(header, block_at(body, 1), op == SpvOpLoopMerge ? block_at(body, 2) : NULL);
    if (ir_read_word(reader, hints_at) == 0)
        return;
    uint32_t count = ir_word_count(reader->inst) - hints_at;
    header->control = ir_new_inst(reader->module, op, NULL, 0, count);
    memcpy(header->control->literals, reader->inst + hints_at, count * sizeof(uint32_t));
}

static void add_target(struct body *body, uint32_t word)
{
    IR_PUSH(body->reader->module->scratch, body->targets, block_at(body, word));
}

/* The case values become the literals, in the order of their targets. */
static struct ir_inst *read_switch(struct body *body)
{
    struct ir_reader *reader = body->reader;
    struct ir_inst *selector = read_operand(reader, 1);
    add_target(body, 2);
    uint32_t value_words = ir_bit_width(selector->type) > 32 ? 2 : 1;
    uint32_t case_words = ir_word_count(reader->inst) - 3;
    if (selector->type->op != SpvOpTypeInt || case_words % (value_words + 1) ||
        !current_block(body)->merge)
        ir_reject(reader, "a switch has no merge block, or cases that do not fit its selector");

    uint32_t case_count = case_words / (value_words + 1);
    reader->module->had_caseless_switch |= case_count == 0;
    struct ir_inst *inst =
        ir_new_inst(reader->module, SpvOpSwitch, NULL, 1, case_count * value_words);
    inst->args[0] = selector;
    for (uint32_t i = 0, at = 3; i < case_count; i++, at += value_words + 1) {
        memcpy(inst->literals + (size_t)i * value_words, reader->inst + at,
               value_words * sizeof(uint32_t));
        add_target(body, at + value_words);
    }
    return inst;
}

/* Branch weights become the literals. */
static struct ir_inst *read_conditional(struct body *body)
{
    struct ir_reader *reader = body->reader;
    add_target(body, 2);
    add_target(body, 3);
    uint32_t weight_count = ir_word_count(reader->inst) == 6 ? 2 : 0;
    struct ir_inst *inst =
        ir_new_inst(reader->module, SpvOpBranchConditional, NULL, 1, weight_count);
    inst->args[0] = read_operand(reader, 1);
    memcpy(inst->literals, reader->inst + 4, weight_count * sizeof(uint32_t));
    return inst;
}

static struct ir_inst *read_call(struct ir_reader *reader)
{
    struct ir_function *callee = ir_reach_function(reader, ir_read_word(reader, 3));
    const struct ir_inst *signature = callee->definition->args[0];
    uint32_t count = ir_word_count(reader->inst) - 3;
    if (count != signature->arg_count || callee == reader->module->entry)
        ir_reject(reader, "a call does not fit its function");
    for (uint32_t i = 1; i < count; i++)
        reader->args[i] = read_operand(reader, 3 + i);
    reader->args[0] = callee->definition;
    struct ir_inst *call = define_result(reader, count);
    memcpy(call->args, reader->args, count * sizeof *call->args);
    return call;
}

static struct ir_inst *read_phi(struct body *body)
{
    struct ir_reader *reader = body->reader;
    const struct ir_inst *previous = current_block(body)->last;
    if (previous && previous->op != SpvOpPhi)
        ir_reject(reader, "a phi is not at the start of its block");
    struct waiting_phi waiting = {define_result(reader, 0), reader->inst};
    IR_PUSH(reader->module->scratch, body->phis, waiting);
    return waiting.phi;
}

/* A texel that other invocations may change must be read exactly as the shader says. */
static void restrict_image_read(const struct ir_module *module, struct ir_inst *read)
{
    const uint32_t ordered = SpvImageOperandsMakeTexelVisibleMask |
                             SpvImageOperandsNonPrivateTexelMask |
                             SpvImageOperandsVolatileTexelMask;
    if ((module->has_volatile && ir_has_trait(read, OP_READS_MEMORY)) ||
        (read->literal_count && (read->literals[0] & ordered)))
        read->traits = OP_LOOKS_UP_TEXEL; /* and so no longer removable */
}

/* glslang's spirv_instruction passes a copy of the input, where SPIR-V wants its address. */
static void interpolate_through_pointer(struct ir_inst *inst)
{
    if (inst->arg_count && inst->args[0]->op == SpvOpLoad)
        inst->args[0] = inst->args[0]->args[0];
}

static inline struct ir_inst *read_plain(struct ir_reader *reader)
{
    struct ir_inst *inst = ir_read_inst(reader);
    if (!inst)
        return NULL;
    if (ir_has_trait(inst, OP_LOOKS_UP_TEXEL))
        restrict_image_read(reader->module, inst);
    if (inst->op == IR_OP_INTERPOLATE_AT_VERTEX)
        interpolate_through_pointer(inst);
    if (reader->has_cooperative_types && !ir_is_debug(inst))
        ir_seal_if_cooperative(reader->module, inst);
    return inst;
}

static struct ir_inst *read_statement(struct body *body)
{
    switch (ir_opcode(body->reader->inst)) {
    case SpvOpSelectionMerge:
    case SpvOpLoopMerge:
        read_merge(body);
        return NULL;
    case SpvOpBranch:
        add_target(body, 1);
        return ir_new_inst(body->reader->module, SpvOpBranch, NULL, 0, 0);
    case SpvOpBranchConditional:
        return read_conditional(body);
    case SpvOpSwitch:
        return read_switch(body);
    case SpvOpFunctionCall:
        return read_call(body->reader);
    case SpvOpPhi:
        return read_phi(body);
    default:
        return read_plain(body->reader);
    }
}

static void place(struct body *body, struct ir_inst *inst)
{
    struct ir_reader *reader = body->reader;
    reader->module->original_size -= ir_is_debug(inst);
    switch (inst->op) {
    case SpvOpLine:
    case IR_DEBUG(Line):
        set_origin(body, inst, body->origin.scope);
        return;
    case SpvOpNoLine:
    case IR_DEBUG(NoLine):
        set_origin(body, NULL, body->origin.scope);
        return;
    case IR_DEBUG(Scope):
        set_origin(body, body->origin.line, inst);
        return;
    case IR_DEBUG(NoScope):
        set_origin(body, body->origin.line, NULL);
        return;
    case SpvOpUndef:
        inst->replacement = ir_undef(reader->module, inst->type);
        return;
    case SpvOpFunctionParameter:
        inst->block = reader->function->locals;
        IR_PUSH(reader->module->arena, reader->function->parameters, inst);
        return;
    case SpvOpVariable:
        if (inst->type->op != SpvOpTypePointer || inst->literals[0] != SpvStorageClassFunction)
            ir_reject(reader, "a local variable is not a Function pointer");
        append(body, reader->function->locals, inst);
        return;
    default:
        break;
    }
    if (ir_is_debug(inst) && !reader->function->entry) {
        IR_PUSH(reader->module->scratch, body->early_records, inst);
        return;
    }
    append(body, current_block(body), inst);
    if (ir_ends_block(inst)) {
        IR_PUSH(reader->module->scratch, body->targets, NULL);
        body->block = NULL;
        set_origin(body, NULL, NULL);
    }
}

/* `targets` holds each block's list in turn, each ended by NULL. */
static void connect_blocks(struct body *body)
{
    struct ir_block **targets = body->targets.at;
    for (uint32_t i = 0; i < body->blocks.count; i++) {
        struct ir_block *block = body->blocks.at[i];
        uint32_t count = 0;
        while (targets[count])
            count++;
        ir_set_targets(block, targets, count);
        targets += count + 1;
    }
}

static void fill_phi(struct body *body, struct waiting_phi waiting)
{
    struct ir_reader *reader = body->reader;
    struct ir_inst *phi = waiting.phi;
    uint32_t count = phi->block->preds.count;
    reader->inst = waiting.words;
    if (ir_word_count(waiting.words) != 3 + 2 * count)
        ir_reject(reader, "a phi does not list each predecessor once");
    ir_reshape(reader->module, phi, SpvOpPhi, count, 0);
    memset(phi->args, 0, count * sizeof *phi->args);
    for (uint32_t at = 3; at < 3 + 2 * count; at += 2) {
        uint32_t index = ir_pred_index(phi->block, block_at(body, at + 1));
        if (index == IR_NONE || phi->args[index])
            ir_reject(reader, "a phi does not list each predecessor once");
        phi->args[index] = read_operand(reader, at);
    }
}

/*
 * Gives a loop whose header is its own continue target a separate one. Such a loop is one block;
 * older validators allowed more, with the back edge listed last.
 */
static void separate_continue_target(struct body *body, struct ir_block *header)
{
    if (header->preds.count < 2)
        ir_reject(body->reader, "a loop has no back edge");
    struct ir_block *latch = ir_pred_index(header, header) != IR_NONE
                                 ? header
                                 : header->preds.at[header->preds.count - 1];
    ir_set_merge(header, header->merge, ir_split_edge(latch, header));
}

static void finish_function(struct body *body)
{
    struct ir_function *function = body->reader->function;
    if (body->block || !function->entry || body->blocks_named != body->blocks.count)
        ir_reject(body->reader, "a function has an unfinished or missing block");
    if (function->parameters.count + 1 != function->definition->args[0]->arg_count)
        ir_reject(body->reader, "a function's parameters do not fit its type");

    /* The phis stand aside while edges are added, so that they get no undefined values. */
    for (uint32_t i = 0; i < body->phis.count; i++)
        body->phis.at[i].phi->op = SpvOpNop;
    connect_blocks(body);
    for (uint32_t i = 0; i < body->phis.count; i++)
        fill_phi(body, body->phis.at[i]);

    for (uint32_t i = 0; i < body->blocks.count; i++) {
        struct ir_block *block = body->blocks.at[i];
        if (block->continue_target == block)
            separate_continue_target(body, block);
    }
}

/* Whether it needs neither read_statement() nor place(), as most instructions do not. */
static bool is_operation(uint32_t op)
{
    if (op >= IR_CORE_OPCODE_COUNT || op == SpvOpUndef)
        return false;
    return (ir_opcode_facts(op)->traits & (OP_REMOVABLE | OP_PLACED)) == OP_REMOVABLE ||
           op == SpvOpStore;
}

void ir_read_function(struct ir_reader *reader)
{
    struct body body = {.reader = reader};
    reader->function = ir_reach_function(reader, reader->inst[2]);
    reader->scope++;
    for (;;) {
        reader->inst += ir_word_count(reader->inst);
        uint32_t op = ir_opcode(reader->inst);
        if (is_operation(op)) {
            reader->module->original_size++;
            struct ir_inst *inst = read_plain(reader);
            append(&body, current_block(&body), inst);
            continue;
        }
        reader->module->original_size += op != SpvOpLine && op != SpvOpNoLine;
        if (op == SpvOpFunctionEnd)
            break;
        if (op == SpvOpLabel) {
            read_label(&body);
            continue;
        }
        struct ir_inst *inst = read_statement(&body);
        if (inst)
            place(&body, inst);
    }
    finish_function(&body);
}
