/* Reads what comes before the functions, and then the functions that the entry point reaches. */
#include "ir/binary/read.h"

#include "ir/binary/baked_offsets.h"
#include "ir/binary/read_state.h"
#include "ir/binary/unknown.h"
#include "ir/binary/validate.h"
#include "ir/calls.h"
#include "ir/constants.h"
#include "ir/grammar.h"
#include "ir/intern.h"
#include "ir/types.h"

static void read_feature(struct ir_reader *reader)
{
    struct ir_module *module = reader->module;
    uint32_t operand = ir_read_word(reader, 1);
    for (uint32_t i = 0; i < ir_word_count(reader->inst); i++)
        IR_PUSH(module->arena, module->features, reader->inst[i]);
    if (ir_opcode(reader->inst) == SpvOpCapability) {
        module->has_float16 |= operand == SpvCapabilityFloat16;
        module->has_int16 |= operand == SpvCapabilityInt16;
        module->has_int8 |= operand == SpvCapabilityInt8;
    }
}

static void read_import(struct ir_reader *reader)
{
    struct ir_module *module = reader->module;
    struct ir_inst *import = ir_read_inst(reader);
    enum ir_set set =
        ir_classify_set(ir_decode_string(module->scratch, import->literals, import->literal_count));
    ir_file_id(reader, reader->inst[1])->set = (uint8_t)set;
    if (set == IR_SET_GLSL)
        module->glsl_import = import;
    if (set == IR_SET_DEBUG_INFO)
        module->debug_import = import;
    if (set >= IR_SET_AMD_MINMAX)
        module->amd_imports[set - IR_SET_AMD_MINMAX] = import;
    IR_PUSH(module->arena, module->globals, import);
}

/* A mode keeps its operands after the entry point. */
static void read_mode(struct ir_reader *reader)
{
    struct ir_module *module = reader->module;
    uint32_t kind = ir_read_word(reader, 2);
    if (reader->inst[1] != module->entry_point[2])
        return;
    uint32_t count = ir_word_count(reader->inst) - 3;
    uint32_t id_count = ir_opcode(reader->inst) == SpvOpExecutionModeId ? count : 0;
    struct ir_inst *mode =
        ir_new_inst(module, ir_opcode(reader->inst), NULL, id_count, 1 + count - id_count);
    mode->layout = 1;
    memcpy(mode->literals, reader->inst + 2, mode->literal_count * sizeof *mode->literals);
    for (uint32_t i = 0; i < id_count; i++)
        mode->args[i] = ir_read_value(reader, reader->inst[3 + i], true);
    IR_PUSH(module->arena, module->modes, mode);

    module->keeps_special_floats |=
        kind == SpvExecutionModeSignedZeroInfNanPreserve || kind == IR_MODE_FP_FAST_MATH_DEFAULT;
    module->has_rounding_modes |=
        kind == SpvExecutionModeDenormFlushToZero || kind == SpvExecutionModeRoundingModeRTZ;
    module->reconverges_maximally |= kind == IR_MODE_MAXIMALLY_RECONVERGES;
}

/* Until its definition comes, the id measures as what it will be: one pointer. */
static void read_forward_pointer(struct ir_reader *reader)
{
    struct ir_inst *pointer = ir_read_value(reader, ir_read_word(reader, 1), true);
    if (pointer->op != SpvOpNop)
        return;
    pointer->scalars = 1;
    pointer->lanes = 1;
    pointer->flags |= IR_HAS_POINTER;
}

/* The opcode under which the IR holds an OpConstantComposite, which depends on its parts. */
static uint16_t classify_composite(const struct ir_inst *composite)
{
    uint16_t op = SpvOpConstantComposite;
    for (uint32_t i = 0; i < composite->arg_count; i++) {
        const struct ir_inst *part = composite->args[i];
        if (ir_is_spec_constant(part) || part->op == IR_OP_SPEC_CONSTANT_REPLICATE)
            return SpvOpSpecConstantComposite;
        if (!ir_is_constant_or_undef(part))
            op = IR_OP_OPAQUE_COMPOSITE;
    }
    return op;
}

/* A Workgroup variable's only legal initializer is OpConstantNull, even for a scalar. */
static void keep_null_initializer(struct ir_module *module, struct ir_inst *variable)
{
    if (variable->literals[0] == SpvStorageClassWorkgroup && variable->arg_count &&
        variable->args[variable->arg_count - 1]->type) {
        struct ir_inst **initializer = &variable->args[variable->arg_count - 1];
        *initializer = ir_intern(
            module, &(struct ir_inst){.op = SpvOpConstantNull, .type = (*initializer)->type});
    }
}

static bool has_positive_length(const struct ir_inst *array)
{
    const struct ir_inst *length = array->args[1];
    uint64_t bits = 0;
    if (!ir_constant_bits(length, 0, &bits))
        return true;
    bool is_signed = length->type->literals[1];
    return is_signed ? ir_sign_extend(bits, ir_bit_width(length->type)) > 0 : bits > 0;
}

/* The one spelling of a constant that the folder makes too, or NULL if it has an identity. */
static struct ir_inst *intern_global(struct ir_module *module, struct ir_inst *global)
{
    bool is_unique_type = ir_has_trait(global, OP_UNIQUE_TYPE);
    if (((global->flags & IR_DECORATED) && !is_unique_type) || ir_is_type(global))
        return NULL;
    switch (global->op) {
    case SpvOpConstantNull:
        return ir_zero(module, global->type);
    case SpvOpConstantComposite:
        return ir_composite_constant(module, global->type, global->args, global->arg_count);
    case SpvOpUndef:
    case SpvOpConstantTrue:
    case SpvOpConstantFalse:
    case SpvOpConstant:
    case SpvOpTypePointer:
    case SpvOpTypeFunction:
        return ir_adopt(module, global);
    default:
        return is_unique_type ? ir_adopt(module, global) : NULL;
    }
}

static void read_global(struct ir_reader *reader)
{
    struct ir_module *module = reader->module;
    const char *pattern = ir_operand_pattern(ir_opcode(reader->inst));
    if (*pattern != 't' && *pattern != 'r')
        ir_reject(reader, "an instruction stands outside any function");
    struct ir_inst *global = ir_read_inst(reader);
    if (!global)
        return;
    const char *fault = ir_fault_of_global(module, global);
    if (fault)
        ir_reject(reader, fault);
    if (ir_is_debug(global)) {
        IR_PUSH(module->arena, module->debug_info, global);
        return;
    }
    if (global->op == SpvOpConstantComposite)
        ir_set_opcode(global, classify_composite(global));
    if (ir_is_variable(global))
        keep_null_initializer(module, global);

    if (global->op == SpvOpTypeArray && !has_positive_length(global))
        ir_fail(module->context,
                reader->spec_values ? SPVLTO_ERROR_SPECIALIZATION : SPVLTO_ERROR_INVALID_MODULE,
                (size_t)(reader->inst - reader->binary->words),
                "an array's length is not positive%s",
                reader->spec_values ? " with these baked constants" : "");

    if (global->op == SpvOpTypeArray && ir_is_constant(global->args[1]) &&
        ir_is_spec_constant(ir_file_id(reader, reader->inst[3])->inst))
        global->flags |= IR_BAKED_LENGTH;

    struct ir_inst *interned = ir_bake(module, global, &reader->spec_values);
    if (!interned)
        interned = intern_global(module, global);
    if (!interned)
        ir_add_global(module, global);
    else if (interned != global)
        global->replacement = interned;
    reader->has_cooperative_types |= (global->flags & IR_COOPERATIVE) != 0;
    if (global->op != SpvOpVariable && ir_builtin_of(global) == SpvBuiltInWorkgroupSize)
        global->flags |= IR_PINNED;
}

static void read_declaration(struct ir_reader *reader)
{
    struct ir_module *module = reader->module;
    switch (ir_opcode(reader->inst)) {
    case SpvOpCapability:
    case SpvOpExtension:
        read_feature(reader);
        break;
    case SpvOpExtInstImport:
        read_import(reader);
        break;
    case SpvOpMemoryModel:
        module->addressing_model = ir_read_word(reader, 1);
        module->memory_model = ir_read_word(reader, 2);
        break;
    case SpvOpExecutionMode:
    case SpvOpExecutionModeId:
        read_mode(reader);
        break;
    case SpvOpString:
        IR_PUSH(module->arena, module->globals, ir_read_inst(reader));
        break;
    case SpvOpSource:
    case SpvOpSourceContinued:
    case SpvOpSourceExtension:
    case SpvOpModuleProcessed:
        IR_PUSH(module->arena, module->sources, ir_read_inst(reader));
        break;
    case SpvOpGroupDecorate:
    case SpvOpGroupMemberDecorate:
        IR_PUSH(module->scratch, reader->group_uses, reader->inst);
        break;
    case SpvOpTypeForwardPointer:
        read_forward_pointer(reader);
        break;
    case SpvOpDecorationGroup:
    case SpvOpEntryPoint:
    case SpvOpFunctionEnd:
    case SpvOpLine:
    case SpvOpNoLine:
    case SpvOpNop:
        break;
    default:
        if (reader->group_uses.count)
            ir_apply_groups(reader);
        read_global(reader);
    }
}

/* Notes where the function starts, and stops at its end. */
static void skip_function(struct ir_reader *reader, const uint32_t *end)
{
    const uint32_t *inst = reader->inst;
    struct ir_file_id *id = ir_file_id(reader, ir_read_word(reader, 2));
    id->is_function = true;
    id->body = inst;
    while (ir_opcode(inst) != SpvOpFunctionEnd) {
        inst += ir_word_count(inst);
        if (inst == end)
            ir_fail(reader->module->context, SPVLTO_ERROR_INVALID_MODULE,
                    reader->binary->word_count,
                    "the module is truncated: it ends inside a function");
        if (ir_opcode(inst) == SpvOpFunction) {
            reader->inst = inst;
            ir_reject(reader, "a function begins inside another");
        }
    }
    reader->inst = inst;
}

static void read_declarations(struct ir_reader *reader)
{
    const uint32_t *end = reader->binary->words + reader->binary->word_count;
    reader->inst = reader->binary->words + IR_HEADER_WORDS;
    while ((reader->inst = ir_read_notes(reader)) < end) {
        if (ir_opcode(reader->inst) == SpvOpFunction)
            skip_function(reader, end);
        else
            read_declaration(reader);
        reader->inst += ir_word_count(reader->inst);
    }
    if (reader->undefined_count)
        ir_malformed(reader->module, "an id is used and never defined");
}

static void read_entry_point(struct ir_reader *reader)
{
    const uint32_t *words = reader->inst = reader->module->entry_point;
    uint32_t count = ir_word_count(words);
    reader->module->entry = ir_reach_function(reader, words[2]);
    for (uint32_t i = 3 + ir_string_words(words + 3, count - 3); i < count; i++) {
        struct ir_inst *variable = ir_read_value(reader, words[i], false);
        if (!ir_is_variable(variable))
            ir_reject(reader, "the entry point lists something that is not a variable");
        variable->flags |= IR_LISTED;
    }
}

static void allocate_tables(struct ir_reader *reader)
{
    struct ir_arena *scratch = reader->module->scratch;
    size_t word_count = reader->binary->word_count;
    size_t bound = reader->binary->words[3];
    reader->id_count = (uint32_t)(bound > word_count ? word_count : bound - (bound > 0));
    reader->ids = IR_NEW(scratch, struct ir_file_id, reader->id_count);

    size_t most_operands = word_count < SpvOpCodeMask ? word_count : SpvOpCodeMask;
    reader->args = ir_reserve(scratch, most_operands * sizeof *reader->args);
    reader->literals = ir_reserve(scratch, most_operands * sizeof *reader->literals);
}

static void remember_file_id(struct ir_reader *reader, uint32_t number)
{
    const struct ir_inst *inst = ir_file_id(reader, number)->inst;
    if (inst)
        reader->module->file_ids.at[inst->id] = number;
}

static void remember_file_ids(struct ir_reader *reader)
{
    struct ir_module *module = reader->module;
    uint32_t count = module->id_count;
    module->file_ids = (ir_word_array){IR_NEW(module->arena, uint32_t, count), count, count};
    for (uint32_t number = 1; number <= reader->id_count; number++)
        remember_file_id(reader, number);
    const struct ir_id_map far = reader->far_places;
    for (uint32_t i = 0; i < far.capacity; i++)
        if (far.entries[i].value)
            remember_file_id(reader, far.entries[i].id);
}

struct ir_module *ir_read(struct ir_context *context, const struct ir_binary *binary,
                          const struct ir_entry_point *entry, const struct ir_spec_value *values)
{
    struct ir_module *module = IR_NEW(&context->lasting, struct ir_module, 1);
    *module = (struct ir_module){
        .context = context,
        .arena = &context->lasting,
        .scratch = &context->scratch,
        .version = binary->words[1],
        .generator = binary->words[2],
        .stage = entry->stage,
        .entry_point = entry->words,
    };
    IR_PUSH(module->arena, module->origins, (struct ir_origin){0});

    struct ir_reader reader = {
        .module = module, .binary = binary, .spec_values = values, .scope = IR_DECLARATION_SCOPE};
    allocate_tables(&reader);
    read_declarations(&reader);
    if (values)
        ir_check_baked_offsets(module);
    read_entry_point(&reader);
    for (uint32_t i = 0; i < reader.unread_functions.count; i++) {
        reader.inst = reader.unread_functions.at[i];
        ir_read_function(&reader);
    }
    if (entry->has_siblings)
        remember_file_ids(&reader);
    ir_order_functions(module);
    ir_validate_code(module);
    ir_arena_reset(module->scratch);
    return module;
}
