#include "ir/print.h"

#include <inttypes.h>

#include "ir/constants.h"
#include "ir/grammar.h"
#include "ir/notes.h"
#include "ir/type_name.h"
#include "ir/types.h"

typedef IR_ARRAY(char) char_array;

struct printer {
    struct ir_module *module;
    struct ir_arena *arena;
    char_array text;
    const char **names;                     /* by id */
    IR_ARRAY(const struct ir_inst *) named; /* the globals that have been mentioned */
    const char **taken;                     /* hash table of their names */
    size_t taken_capacity;
};

static void put(struct printer *printer, const char *text)
{
    for (; *text; text++)
        IR_PUSH(printer->arena, printer->text, *text);
}

#define PUT_FORMAT(printer, ...) put(printer, ir_format((printer)->arena, __VA_ARGS__))

static void put_enumerant(struct printer *printer, const char *name, uint32_t value)
{
    put(printer, name ? name : ir_format(printer->arena, "%u", value));
}

/* The start of a name from the source, up to what a terminal or a reader could misread. */
static const char *identifier(struct ir_arena *arena, const char *name)
{
    static const char letters[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.";
    return ir_format(arena, "%.*s", name ? (int)strspn(name, letters) : 0, name ? name : "");
}

/* Returns false if another global has this name. */
static bool take_name(struct printer *printer, const char *name)
{
    size_t slot = 0;
    for (const char *letter = name; *letter; letter++)
        slot = slot * 31 + (unsigned char)*letter;
    for (; printer->taken[slot %= printer->taken_capacity]; slot++)
        if (strcmp(printer->taken[slot], name) == 0)
            return false;
    printer->taken[slot] = name;
    return true;
}

static const char *name_global(struct printer *printer, const struct ir_inst *global)
{
    struct ir_arena *arena = printer->arena;
    const char *name = identifier(arena, ir_is_variable(global) ? ir_variable_name(arena, global)
                                                                : ir_name(arena, global, IR_NONE));
    IR_PUSH(arena, printer->named, global);
    if (*name && take_name(printer, name))
        return ir_format(arena, "@%s", name);
    return ir_format(arena, "@%s$%u", name, printer->named.count);
}

static const char *name_of(struct printer *printer, const struct ir_inst *value)
{
    const char **name = &printer->names[value->id];
    if (!*name)
        *name = value->block && value->op != SpvOpFunction ? "%?" : name_global(printer, value);
    return *name;
}

static const char *label_of(const struct printer *printer, const struct ir_block *block)
{
    return printer->names[block->id] ? printer->names[block->id] : "b?";
}

static void put_type(struct printer *printer, const struct ir_inst *type)
{
    if (type->op == SpvOpTypeVoid) {
        put(printer, "void");
    } else if (type->op == SpvOpTypePointer && type->args[0]->op != SpvOpTypePointer) {
        put_type(printer, type->args[0]);
        put(printer, "*");
    } else if (type->op == SpvOpTypeArray && ir_member_count(type)) {
        put_type(printer, type->args[0]);
        PUT_FORMAT(printer, "[%u]", ir_member_count(type));
    } else {
        put(printer, ir_has_trait(type, OP_UNIQUE_TYPE) ? ir_type_name(printer->arena, type)
                                                        : name_of(printer, type));
    }
}

static void put_float(struct printer *printer, uint32_t bits)
{
    float value = 0;
    memcpy(&value, &bits, sizeof value);
    const char *digits = ir_format(printer->arena, "%.9g", (double)value);
    put(printer, digits);
    put(printer, digits[strspn(digits, "-0123456789")] ? "" : ".0");
}

static void put_scalar(struct printer *printer, const struct ir_inst *type, uint64_t bits)
{
    uint32_t width = ir_bit_width(type);
    if (type->op == SpvOpTypeBool)
        put(printer, bits ? "true" : "false");
    else if (width != 32)
        PUT_FORMAT(printer, "%s(0x%" PRIx64 ")", ir_type_name(printer->arena, type), bits);
    else if (type->op == SpvOpTypeFloat)
        put_float(printer, (uint32_t)bits);
    else if (type->literals[1])
        PUT_FORMAT(printer, "%" PRId64, ir_sign_extend(bits, width));
    else
        PUT_FORMAT(printer, "%" PRIu64 "u", bits);
}

static void put_value(struct printer *printer, const struct ir_inst *value)
{
    uint64_t bits = 0;
    if (ir_is_undef(value)) {
        put(printer, "undef");
    } else if (value->op == SpvOpConstantComposite && ir_is_vector(value->type)) {
        put_type(printer, value->type);
        for (uint32_t i = 0; i < value->arg_count; i++) {
            put(printer, i ? ", " : "(");
            put_value(printer, ir_arg(value, i));
        }
        put(printer, ")");
    } else if (ir_constant_bits(value, 0, &bits) && !ir_is_vector(value->type)) {
        put_scalar(printer, value->type, bits);
    } else if (value->op == SpvOpConstantNull) {
        put(printer, "null");
    } else if (ir_is_type(value)) {
        put_type(printer, value);
    } else {
        put(printer, name_of(printer, value));
    }
}

static void put_opcode(struct printer *printer, uint32_t op)
{
    if (op >= IR_FIRST_DEBUG)
        put_enumerant(printer, ir_debug_info_name(op - IR_FIRST_DEBUG), op);
    else if (op >= IR_FIRST_GLSL)
        put_enumerant(printer, ir_glsl_function_name(op - IR_FIRST_GLSL), op);
    else
        put_enumerant(printer, ir_opcode_name(op) ? ir_opcode_name(op) + strlen("Op") : NULL, op);
}

static void put_decorations(struct printer *printer, const struct ir_inst *inst)
{
    put(printer, inst->flags & IR_RELAXED ? " [RelaxedPrecision]" : "");
    put(printer, inst->flags & IR_NO_CONTRACTION ? " [NoContraction]" : "");
    put(printer, inst->flags & IR_NON_UNIFORM ? " [NonUniform]" : "");
    put(printer, ir_is_frozen(inst) ? " (frozen)" : "");
    for (const struct ir_note *note = inst->notes; note; note = note->next) {
        if (note->op != SpvOpDecorate)
            continue;
        put(printer, " [");
        put_enumerant(printer, ir_decoration_name(note->words[0]), note->words[0]);
        for (uint32_t i = 1; i < note->word_count; i++) {
            bool is_builtin = note->words[0] == SpvDecorationBuiltIn;
            put(printer, " ");
            put_enumerant(printer, is_builtin ? ir_builtin_name(note->words[i]) : NULL,
                          note->words[i]);
        }
        put(printer, "]");
    }
}

static void put_operands(struct printer *printer, const struct ir_inst *inst)
{
    const char *separator = " ";
    for (uint32_t i = 0; i < inst->arg_count; i++, separator = ", ") {
        put(printer, separator);
        if (inst->op == SpvOpPhi && i < inst->block->preds.count)
            PUT_FORMAT(printer, "%s: ", label_of(printer, inst->block->preds.at[i]));
        put_value(printer, ir_arg(inst, i));
    }
    if (ir_is_variable(inst) || inst->op == SpvOpString || inst->op == SpvOpExtInstImport)
        return;
    for (uint32_t i = 0; i < inst->literal_count; i++, separator = ", ")
        PUT_FORMAT(printer, "%s#%u", separator, inst->literals[i]);
}

static void put_edges(struct printer *printer, const struct ir_block *block)
{
    for (uint32_t i = 0; i < block->target_count; i++)
        PUT_FORMAT(printer, "%s%s", i ? ", " : " -> ", label_of(printer, block->targets[i]));
    if (block->merge && block->continue_target)
        PUT_FORMAT(printer, " (merge %s, continue %s)", label_of(printer, block->merge),
                   label_of(printer, block->continue_target));
    else if (block->merge)
        PUT_FORMAT(printer, " (merge %s)", label_of(printer, block->merge));
}

static bool has_result(const struct ir_inst *inst)
{
    return !inst->block || (inst->type && inst->type->op != SpvOpTypeVoid);
}

static void put_inst(struct printer *printer, const struct ir_inst *inst)
{
    if (has_result(inst))
        PUT_FORMAT(printer, "%s = ", name_of(printer, inst));
    put_opcode(printer, inst->op);
    if (inst->op == SpvOpVariable) {
        put(printer, " ");
        put_enumerant(printer, ir_storage_class_name(inst->literals[0]), inst->literals[0]);
    }
    if (inst->type && inst->type->op != SpvOpTypeVoid) {
        put(printer, " ");
        put_type(printer, inst->op == SpvOpVariable ? inst->type->args[0] : inst->type);
    }
    put_operands(printer, inst);
    put_decorations(printer, inst);
    if (inst->block && ir_ends_block(inst))
        put_edges(printer, inst->block);
}

static void put_lines(struct printer *printer, const struct ir_block *block)
{
    IR_EACH_INST (inst, block) {
        put(printer, "    ");
        put_inst(printer, inst);
        put(printer, "\n");
    }
}

static void number_values(struct printer *printer, const struct ir_block *block, uint32_t *count)
{
    IR_EACH_INST (inst, block)
        if (has_result(inst))
            printer->names[inst->id] = ir_format(printer->arena, "%%%u", (*count)++);
}

static void number_function(struct printer *printer, const struct ir_function *function)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < function->parameters.count; i++)
        printer->names[function->parameters.at[i]->id] = ir_format(printer->arena, "%%%u", count++);
    number_values(printer, function->locals, &count);
    for (uint32_t i = 0; i < function->blocks.count; i++) {
        printer->names[function->blocks.at[i]->id] = ir_format(printer->arena, "b%u", i);
        number_values(printer, function->blocks.at[i], &count);
    }
}

static void put_function(struct printer *printer, const struct ir_function *function)
{
    number_function(printer, function);
    PUT_FORMAT(printer, "\nfunction %s\n", name_of(printer, function->definition));
    for (uint32_t i = 0; i < function->parameters.count; i++) {
        put(printer, "    ");
        put_inst(printer, function->parameters.at[i]);
        put(printer, "\n");
    }
    put_lines(printer, function->locals);
    IR_EACH_BLOCK (block, function) {
        PUT_FORMAT(printer, "%s:\n", label_of(printer, block));
        put_lines(printer, block);
    }
}

static struct printer new_printer(struct ir_module *module)
{
    size_t capacity = 2 * (size_t)module->id_count;
    return (struct printer){module, module->scratch, .names = IR_TABLE(module, const char *),
                            .taken = IR_NEW(module->scratch, const char *, capacity),
                            .taken_capacity = capacity};
}

/* Returns the text so far, and starts another. */
static const char *take_text(struct printer *printer)
{
    IR_PUSH(printer->arena, printer->text, '\0');
    const char *text = printer->text.at;
    printer->text = (char_array){0};
    return text;
}

/* Only the globals that the code mentions are printed, so the code is put together first. */
const char *ir_print(struct ir_module *module)
{
    struct printer printer = new_printer(module);
    for (uint32_t i = 0; i < module->functions.count; i++)
        put_function(&printer, module->functions.at[i]);
    const char *code = take_text(&printer);
    for (uint32_t i = 0; i < printer.named.count; i++) {
        if (printer.named.at[i]->op == SpvOpFunction)
            continue;
        put_inst(&printer, printer.named.at[i]);
        put(&printer, "\n");
    }
    put(&printer, code);
    return take_text(&printer);
}

const char *ir_print_place(struct ir_module *module, const struct ir_block *block,
                           const struct ir_inst *inst)
{
    struct printer printer = new_printer(module);
    number_function(&printer, block->function);
    PUT_FORMAT(&printer, "%s, %s", name_of(&printer, block->function->definition),
               label_of(&printer, block));
    if (inst) {
        put(&printer, ", at ");
        put_inst(&printer, inst);
    }
    return take_text(&printer);
}
