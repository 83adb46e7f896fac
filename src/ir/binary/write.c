/*
 * The functions are drafted first. What they mention decides which globals follow, and so how the
 * ids are numbered. Then one copy puts the drafts in SPIR-V's order and gives them those numbers.
 */
#include "ir/binary/write.h"

#include "ir/binary/cooperative.h"
#include "ir/binary/write_state.h"
#include "ir/constants.h"
#include "ir/grammar.h"
#include "ir/opcodes.h"
#include "ir/structure.h"

enum {
    DRAFTS_PER_ID = 6 /* enough for most modules */
};

static size_t draft_count(const struct ir_writer *writer)
{
    return (size_t)(writer->free - writer->drafts);
}

void ir_make_room(struct ir_writer *writer, uint32_t word_count)
{
    ir_check_word_count(writer, word_count);
    size_t count = draft_count(writer);
    size_t capacity = 2 * count + word_count;
    ir_draft *drafts = ir_reserve(writer->module->scratch, capacity * sizeof *drafts);
    writer->drafts = memcpy(drafts, writer->drafts, count * sizeof *drafts);
    writer->free = drafts + count;
    writer->end = drafts + capacity;
}

static struct ir_inst *import_of(const struct ir_module *module, const struct ir_inst *extended)
{
    if (ir_is_debug(extended))
        return module->debug_import;
    return ir_is_glsl_function(extended)
               ? module->glsl_import
               : module->amd_imports[(extended->op - IR_FIRST_AMD) / IR_SET_SIZE];
}

static bool has_result_id(uint32_t op)
{
    return op < IR_SHAPE_COUNT ? ir_shapes[op].has_result : *ir_operand_pattern(op) == 'r';
}

/* For the opcodes that the IR adds to SPIR-V's. */
static uint32_t spirv_opcode(const struct ir_inst *inst)
{
    if (inst->op == IR_OP_OPAQUE_COMPOSITE)
        return SpvOpConstantComposite;
    return inst->flags & IR_FORWARD_REFS ? IR_OP_EXT_INST_WITH_FORWARD_REFS : SpvOpExtInst;
}

static void write_sealed(struct ir_writer *writer, const struct ir_inst *inst)
{
    struct ir_inst unsealed = ir_unseal(inst);
    ir_write_inst(writer, &unsealed);
}

void ir_write_inst(struct ir_writer *writer, const struct ir_inst *inst)
{
    uint32_t op = inst->op, arg_count = inst->arg_count, literal_count = inst->literal_count;
    uint32_t word_count = 1 + arg_count + literal_count;
    if (op >= IR_OP_SEALED) {
        if (op == IR_OP_SEALED) {
            write_sealed(writer, inst);
            return;
        }
        word_count += op >= IR_FIRST_GLSL ? 2 : 0;
        op = spirv_opcode(inst);
    }

    ir_draft *words = NULL;
    if (inst->type) {
        words = ir_emit(writer, op, word_count + 2);
        *words++ = ir_mention(writer, inst->type);
        *words++ = ir_draft_result(writer, inst->id);
    } else if (has_result_id(op)) {
        words = ir_emit(writer, op, word_count + 1);
        *words++ = ir_draft_result(writer, inst->id);
    } else {
        words = ir_emit(writer, op, word_count);
    }
    if (inst->op >= IR_FIRST_GLSL) {
        *words++ = ir_mention(writer, import_of(writer->module, inst));
        *words++ = inst->op % IR_SET_SIZE;
    }

    uint32_t literal = 0, arg = 0;
    for (uint32_t layout = inst->layout; layout && arg < arg_count; layout >>= 1)
        *words++ = layout & 1 ? inst->literals[literal++] : ir_mention(writer, ir_arg(inst, arg++));
    for (; arg < arg_count; arg++)
        *words++ = ir_mention(writer, ir_arg(inst, arg));
    for (; literal < literal_count; literal++)
        *words++ = inst->literals[literal];
}

inline void ir_keep_global(struct ir_writer *writer, struct ir_inst *global)
{
    if (writer->mentioned[global->id])
        return;
    ir_mention(writer, global);
    if (!global->block && !ir_is_debug(global))
        IR_PUSH(writer->module->scratch, writer->kept, global);
}

static inline void keep_operands(struct ir_writer *writer, const struct ir_inst *inst)
{
    if (inst->type)
        ir_keep_global(writer, inst->type);
    for (uint32_t i = 0; i < inst->arg_count; i++)
        ir_keep_global(writer, ir_arg(inst, i));
}

/* Keeps all that the kept globals from `first` on refer to. Returns where that ends. */
static uint32_t keep_dependencies(struct ir_writer *writer, uint32_t first)
{
    for (; first < writer->kept.count; first++) {
        const struct ir_inst *global = writer->kept.at[first];
        keep_operands(writer, global);
        if (ir_may_have_notes(global))
            ir_measure_notes(writer, global);
    }
    return first;
}

/* Keeps the globals that the code, its decorations or the modes mention, and the pinned ones. */
static void keep_roots(struct ir_writer *writer)
{
    const struct ir_module *module = writer->module;
    for (uint32_t i = 0; i < module->globals.count; i++) {
        struct ir_inst *global = module->globals.at[i];
        global->flags &= (uint32_t) ~(IR_USED | IR_WRITTEN);
        if (writer->mentioned[global->id]) {
            global->flags |= IR_USED;
            IR_PUSH(module->scratch, writer->kept, global);
        } else if (global->flags & IR_PINNED) {
            ir_keep_global(writer, global);
        }
    }
    for (uint32_t i = 0; i < writer->noted.count; i++)
        ir_measure_notes(writer, writer->noted.at[i]);
    for (uint32_t i = 0; i < module->modes.count; i++)
        keep_operands(writer, module->modes.at[i]);
}

/* A DebugInlinedAt is of no use unless code names it, or another one that is of use. */
static bool is_unused_call_site(const struct ir_writer *writer, const struct ir_inst *inst)
{
    return inst->op == IR_DEBUG(InlinedAt) && !writer->mentioned[inst->id];
}

static void mention_call_sites(struct ir_writer *writer)
{
    const ir_inst_array *debug_info = &writer->module->debug_info;
    for (uint32_t i = debug_info->count; i-- > 0;) {
        const struct ir_inst *inst = debug_info->at[i];
        for (uint32_t j = 0; j < inst->arg_count && !is_unused_call_site(writer, inst); j++)
            if (ir_arg(inst, j)->op == IR_DEBUG(InlinedAt))
                ir_mention(writer, ir_arg(inst, j));
    }
}

static void keep_debug_inst(struct ir_writer *writer, struct ir_inst *inst, ir_inst_array *kept)
{
    ir_mention(writer, inst);
    ir_keep_global(writer, writer->module->debug_import);
    keep_operands(writer, inst);
    ir_measure_notes(writer, inst);
    ir_keep_notes(writer, inst);
    IR_PUSH(writer->module->scratch, *kept, inst);
}

/* Returns what to write. A DebugGlobalVariable whose variable is gone names `none` instead. */
static ir_inst_array keep_debug_info(struct ir_writer *writer, struct ir_inst *none)
{
    enum {
        VARIABLE_OPERAND = 7
    };
    const struct ir_module *module = writer->module;
    ir_inst_array kept = {0};
    for (uint32_t i = 0; i < module->sources.count; i++)
        keep_operands(writer, module->sources.at[i]);
    mention_call_sites(writer);
    for (uint32_t i = 0; i < module->debug_info.count; i++) {
        struct ir_inst *inst = module->debug_info.at[i];
        if (is_unused_call_site(writer, inst))
            continue;
        for (uint32_t j = 0; j < inst->arg_count; j++) {
            struct ir_inst *operand = ir_arg(inst, j);
            bool is_described = inst->op == IR_DEBUG(GlobalVariable) && j == VARIABLE_OPERAND;
            bool is_optional =
                ir_is_variable(operand) || (is_described && ir_is_spec_constant(operand));
            if (!operand->block && (!is_optional || writer->mentioned[operand->id]))
                continue;
            if (!writer->mentioned[none->id])
                keep_debug_inst(writer, none, &kept);
            inst->args[j] = none;
        }
        keep_debug_inst(writer, inst, &kept);
    }
    return kept;
}

/* Puts `kept` in the order of definition. */
static void sort_kept(struct ir_writer *writer)
{
    const ir_inst_array *globals = &writer->module->globals;
    writer->kept.count = 0;
    for (uint32_t i = 0; i < globals->count; i++) {
        struct ir_inst *global = globals->at[i];
        if (writer->mentioned[global->id]) {
            global->flags |= IR_WRITTEN;
            IR_PUSH(writer->module->scratch, writer->kept, global);
        }
    }
}

/* The code's ids follow those of the declarations, which are numbered next. Returns the bound. */
static uint32_t make_way_for_declarations(struct ir_writer *writer, uint32_t declaration_count)
{
    uint32_t bound = 1 + declaration_count + writer->last_number;
    ir_check_id_bound(writer->module->context, bound);
    uint32_t *numbers = writer->numbers;
    for (size_t id = 0, count = writer->module->id_count; id < count; id++)
        numbers[id] += declaration_count;
    writer->last_number = 0;
    return bound;
}

static void write_globals_of_kind(struct ir_writer *writer, uint32_t op)
{
    for (uint32_t i = 0; i < writer->kept.count; i++)
        if (writer->kept.at[i]->op == op)
            ir_write_inst(writer, writer->kept.at[i]);
}

static void declare_forward_pointers(struct ir_writer *writer, const struct ir_inst *type,
                                     bool *declared)
{
    for (uint32_t i = 0; i < type->arg_count; i++) {
        struct ir_inst *pointer = ir_arg(type, i);
        if (pointer->op != SpvOpTypePointer || declared[pointer->id])
            continue;
        declared[pointer->id] = true;
        ir_draft *words = ir_emit(writer, SpvOpTypeForwardPointer, 3);
        words[0] = ir_mention(writer, pointer);
        words[1] = pointer->literals[0];
    }
}

static void write_types_and_values(struct ir_writer *writer)
{
    bool *declared = IR_TABLE(writer->module, bool);
    for (uint32_t i = 0; i < writer->kept.count; i++) {
        const struct ir_inst *global = writer->kept.at[i];
        if (global->op == SpvOpExtInstImport || global->op == SpvOpString)
            continue;
        if (!global->type)
            declare_forward_pointers(writer, global, declared);
        declared[global->id] = true;
        ir_write_inst(writer, global);
    }
}

/* Before SPIR-V 1.4 an entry point lists only its inputs and outputs. */
static bool belongs_in_interface(const struct ir_writer *writer, const struct ir_inst *variable)
{
    uint32_t storage = variable->literals[0];
    return writer->mentioned[variable->id] && (variable->flags & (IR_USED | IR_LISTED)) &&
           (writer->module->version >= IR_VERSION_1_4 || storage == SpvStorageClassInput ||
            storage == SpvStorageClassOutput);
}

static void write_entry_point(struct ir_writer *writer)
{
    const struct ir_module *module = writer->module;
    const uint32_t *original = module->entry_point;
    ir_draft *words = ir_emit(writer, SpvOpMemoryModel, 3);
    words[0] = module->addressing_model;
    words[1] = module->memory_model;

    uint32_t name_words = ir_string_words(original + 3, ir_word_count(original) - 3);
    uint32_t count = 3 + name_words;
    for (uint32_t i = 0; i < module->variables.count; i++)
        count += belongs_in_interface(writer, module->variables.at[i]);
    words = ir_emit(writer, SpvOpEntryPoint, count);
    *words++ = original[1];
    *words++ = ir_mention(writer, module->entry->definition);
    for (uint32_t i = 0; i < name_words; i++)
        *words++ = original[3 + i];
    for (uint32_t i = 0; i < module->variables.count; i++)
        if (belongs_in_interface(writer, module->variables.at[i]))
            *words++ = ir_mention(writer, module->variables.at[i]);
}

static void write_modes(struct ir_writer *writer)
{
    const struct ir_module *module = writer->module;
    for (uint32_t i = 0; i < module->modes.count; i++) {
        const struct ir_inst *mode = module->modes.at[i];
        ir_draft *words = ir_emit(writer, mode->op, 2U + mode->arg_count + mode->literal_count);
        *words++ = ir_mention(writer, module->entry->definition);
        for (uint32_t j = 0; j < mode->literal_count; j++)
            *words++ = mode->literals[j];
        for (uint32_t j = 0; j < mode->arg_count; j++)
            *words++ = ir_mention(writer, ir_arg(mode, j));
    }
}

/* OpModuleProcessed has a section of its own. */
static void write_sources(struct ir_writer *writer, bool processes)
{
    const ir_inst_array *sources = &writer->module->sources;
    for (uint32_t i = 0; i < sources->count && !writer->strip_debug; i++)
        if ((sources->at[i]->op == SpvOpModuleProcessed) == processes)
            ir_write_inst(writer, sources->at[i]);
}

void ir_check_id_bound(struct ir_context *context, uint32_t bound)
{
    if (bound > IR_MAX_ID_BOUND)
        ir_fail(context, SPVLTO_ERROR_LIMIT, SPVLTO_NO_WORD,
                "the result needs more than SPIR-V's %d ids", IR_MAX_ID_BOUND);
}

/* Where each run of drafts starts. The code comes before them. */
struct sections {
    size_t preamble, processes, globals;
};

static struct sections write_declarations(struct ir_writer *writer, ir_inst_array debug_info)
{
    struct sections sections = {.preamble = draft_count(writer)};
    write_globals_of_kind(writer, SpvOpExtInstImport);
    write_entry_point(writer);
    write_modes(writer);
    write_globals_of_kind(writer, SpvOpString);
    write_sources(writer, false);
    sections.processes = draft_count(writer);
    write_sources(writer, true);
    sections.globals = draft_count(writer);
    write_types_and_values(writer);
    for (uint32_t i = 0; i < debug_info.count; i++)
        ir_write_inst(writer, debug_info.at[i]);
    return sections;
}

static uint32_t *copy_drafts(const struct ir_writer *writer, size_t from, size_t end, uint32_t *to)
{
    const uint32_t *numbers = writer->numbers - 1;
    for (size_t i = from; i < end; i++)
        /* NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): 64 bits wide */
        *to++ = numbers[writer->drafts[i] >> 32] + (uint32_t)writer->drafts[i];
    return to;
}

static struct ir_binary join_sections(const struct ir_writer *writer, struct sections sections,
                                      uint32_t bound, struct ir_arena *into)
{
    const struct ir_module *module = writer->module;
    size_t count = IR_HEADER_WORDS + module->features.count + draft_count(writer) +
                   writer->name_words + writer->decoration_words;
    uint32_t *words = ir_reserve(into, count * sizeof *words);
    const uint32_t header[] = {SpvMagicNumber, module->version, module->generator, bound, 0};
    memcpy(words, header, sizeof header);
    uint32_t *end = words + IR_HEADER_WORDS;
    for (uint32_t i = 0; i < module->features.count; i++)
        *end++ = module->features.at[i];

    struct ir_note_cursor notes;
    notes.name = copy_drafts(writer, sections.preamble, sections.processes, end);
    notes.decoration =
        copy_drafts(writer, sections.processes, sections.globals, notes.name + writer->name_words);
    end = copy_drafts(writer, sections.globals, draft_count(writer),
                      notes.decoration + writer->decoration_words);
    copy_drafts(writer, 0, sections.preamble, end);
    for (uint32_t i = 0; i < writer->noted.count; i++)
        ir_write_notes(writer, writer->noted.at[i], &notes);
    for (uint32_t i = 0; i < writer->kept.count; i++)
        if (ir_may_have_notes(writer->kept.at[i]))
            ir_write_notes(writer, writer->kept.at[i], &notes);
    return (struct ir_binary){words, count};
}

static const uint32_t *find_original_ids(const struct ir_writer *writer, uint32_t bound)
{
    const ir_word_array *file_ids = &writer->module->file_ids;
    uint32_t *original_ids = IR_NEW(writer->module->arena, uint32_t, bound);
    for (uint32_t i = 0; i < file_ids->count; i++)
        if (writer->mentioned[i] || writer->numbers[i] > writer->last_number)
            original_ids[writer->numbers[i]] = file_ids->at[i];
    return original_ids;
}

static struct ir_writer start_writer(struct ir_module *module, bool strip_debug)
{
    size_t room = (size_t)module->id_count * DRAFTS_PER_ID;
    struct ir_writer writer = {
        .module = module,
        .strip_debug = strip_debug,
        .mentioned = IR_TABLE(module, bool),
        .numbers = IR_NEW(module->scratch, uint32_t, module->id_count + 1) + 1,
        .kept.capacity = module->globals.count,
    };
    writer.kept.at = ir_reserve(module->scratch, writer.kept.capacity * sizeof *writer.kept.at);
    writer.drafts = writer.free = ir_reserve(module->scratch, room * sizeof *writer.drafts);
    writer.end = writer.drafts + room;
    return writer;
}

struct ir_binary ir_write(struct ir_module *module, bool strip_debug, struct ir_arena *into)
{
    for (uint32_t i = 0; i < module->functions.count; i++)
        ir_connect_stubs(module->functions.at[i]);

    struct ir_inst *void_type = module->entry->definition->type;
    struct ir_inst *none = ir_new_inst(module, IR_DEBUG(InfoNone), void_type, 0, 0);
    struct ir_writer writer = start_writer(module, strip_debug);
    for (uint32_t i = 0; i < module->functions.count; i++)
        ir_write_function(&writer, module->functions.at[i]);

    keep_roots(&writer);
    uint32_t closed = keep_dependencies(&writer, 0);
    ir_inst_array debug_info = strip_debug ? (ir_inst_array){0} : keep_debug_info(&writer, none);
    keep_dependencies(&writer, closed);
    sort_kept(&writer);
    uint32_t bound = make_way_for_declarations(&writer, writer.kept.count + debug_info.count);
    struct sections sections = write_declarations(&writer, debug_info);

    struct ir_binary binary = join_sections(&writer, sections, bound, into);
    if (module->file_ids.count)
        module->original_ids = find_original_ids(&writer, bound);
    ir_arena_reset(module->scratch);
    return binary;
}
