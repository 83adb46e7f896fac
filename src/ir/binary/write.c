/* The functions are written first. What they mention decides which globals follow. */
#include "ir/binary/write.h"

#include "ir/binary/cooperative.h"
#include "ir/binary/write_state.h"
#include "ir/constants.h"
#include "ir/grammar.h"
#include "ir/notes.h"
#include "ir/pointers.h"
#include "ir/structure.h"

uint32_t ir_assign_number(struct ir_writer *writer, struct ir_inst *inst)
{
    if (inst->flags & IR_REMOVED)
        ir_malformed(writer->module, "a value is used where it may not be defined");
    if (!inst->block)
        IR_PUSH(writer->module->scratch, writer->mentioned, inst);
    return writer->numbers[inst->id] = writer->bound++;
}

void ir_make_room(struct ir_writer *writer, ir_draft_array *section, uint32_t word_count)
{
    if (word_count > SpvOpCodeMask)
        ir_fail(writer->module->context, SPVLTO_ERROR_LIMIT, SPVLTO_NO_WORD,
                "an instruction would outgrow SPIR-V's limit");
    while (!section->at || section->capacity - section->count < word_count)
        section->at = ir_array_grow(writer->module->scratch, section->at, &section->capacity,
                                    sizeof *section->at);
}

static void write_flag(struct ir_writer *writer, ir_draft target, uint32_t decoration)
{
    ir_draft *words = ir_emit(writer, &writer->decorations, SpvOpDecorate, 3);
    words[0] = target;
    words[1] = decoration;
}

/* A variable that holds buffer pointers must say whether they alias. Passes need not. */
static bool lacks_aliasing(const struct ir_inst *variable)
{
    const struct ir_inst *held = ir_strip_arrays(ir_pointee(variable));
    return held->op == SpvOpTypePointer && !(held->flags & IR_OPAQUE) &&
           !ir_has_decoration(variable, SpvDecorationAliasedPointer) &&
           !ir_has_decoration(variable, SpvDecorationRestrictPointer);
}

void ir_write_notes(struct ir_writer *writer, struct ir_inst *inst)
{
    ir_draft target = IR_DRAFT_ID | writer->numbers[inst->id];
    if (inst->flags & IR_RELAXED)
        write_flag(writer, target, SpvDecorationRelaxedPrecision);
    if (inst->flags & IR_NO_CONTRACTION)
        write_flag(writer, target, SpvDecorationNoContraction);
    if (inst->flags & IR_NON_UNIFORM)
        write_flag(writer, target, SpvDecorationNonUniform);
    for (const struct ir_note *note = inst->notes; note; note = note->next) {
        bool is_name = ir_note_is_name(note);
        if (is_name && writer->strip_debug)
            continue;
        ir_draft *words = ir_emit(writer, is_name ? &writer->names : &writer->decorations, note->op,
                                  2U + note->word_count + (note->value != NULL));
        *words++ = target;
        for (uint32_t i = 0; i < note->word_count; i++)
            *words++ = note->words[i];
        if (note->value)
            *words = ir_number(writer, ir_resolve(note->value));
    }
    if (inst->op == SpvOpVariable && lacks_aliasing(inst))
        write_flag(writer, target, SpvDecorationAliasedPointer);
}

static void write_operands(struct ir_writer *writer, ir_draft *words, const struct ir_inst *inst)
{
    uint32_t literal = 0;
    uint32_t layout = inst->layout;
    for (uint32_t i = 0; i < inst->arg_count; i++, layout >>= 1) {
        for (; layout & 1; layout >>= 1)
            *words++ = inst->literals[literal++];
        *words++ = ir_number(writer, ir_arg(inst, i));
    }
    while (literal < inst->literal_count)
        *words++ = inst->literals[literal++];
}

static struct ir_inst *import_of(const struct ir_module *module, const struct ir_inst *extended)
{
    if (ir_is_debug(extended))
        return module->debug_import;
    return ir_is_glsl_function(extended)
               ? module->glsl_import
               : module->amd_imports[(extended->op - IR_FIRST_AMD) / IR_SET_SIZE];
}

void ir_write_inst(struct ir_writer *writer, ir_draft_array *section, struct ir_inst *inst)
{
    struct ir_inst unsealed;
    if (inst->op == IR_OP_SEALED) {
        unsealed = ir_unseal(inst);
        inst = &unsealed;
    }
    bool extended = inst->op >= IR_FIRST_GLSL;
    bool has_result = inst->type || *ir_operand_pattern(inst->op) == 'r';
    uint32_t op = !extended                       ? inst->op
                  : inst->flags & IR_FORWARD_REFS ? IR_OP_EXT_INST_WITH_FORWARD_REFS
                                                  : SpvOpExtInst;
    if (op == IR_OP_OPAQUE_COMPOSITE)
        op = SpvOpConstantComposite;
    ir_draft *words = ir_emit(writer, section, op,
                              1U + (inst->type != NULL) + has_result + (extended ? 2 : 0) +
                                  inst->arg_count + inst->literal_count);
    if (inst->type)
        *words++ = ir_number(writer, inst->type);
    if (has_result)
        *words++ = IR_DRAFT_RESULT | ir_number(writer, inst);
    if (extended) {
        *words++ = ir_number(writer, import_of(writer->module, inst));
        *words++ = inst->op % IR_SET_SIZE;
    }
    write_operands(writer, words, inst);
    if (has_result &&
        (inst->notes || (inst->flags & IR_INLINE_DECORATIONS) || inst->op == SpvOpVariable))
        ir_write_notes(writer, inst);
}

/* Numbers everything that the globals from `first` on refer to. Returns where that ends. */
static uint32_t mention_operands(struct ir_writer *writer, uint32_t first)
{
    for (; first < writer->mentioned.count; first++) {
        const struct ir_inst *global = writer->mentioned.at[first];
        if (ir_is_debug(global))
            continue;
        if (global->type)
            ir_number(writer, global->type);
        for (uint32_t i = 0; i < global->arg_count; i++)
            ir_number(writer, ir_arg(global, i));
        if (global->flags & IR_DECORATED)
            for (const struct ir_note *note = global->notes; note; note = note->next)
                if (note->value)
                    ir_number(writer, ir_resolve(note->value));
    }
    return first;
}

/* A DebugInlinedAt is of no use unless code names it, or another one that is of use. */
static bool is_unused_call_site(const struct ir_writer *writer, const struct ir_inst *inst)
{
    return inst->op == IR_DEBUG(InlinedAt) && !writer->numbers[inst->id];
}

static void mention_call_sites(struct ir_writer *writer)
{
    const ir_inst_array *debug_info = &writer->module->debug_info;
    for (uint32_t i = debug_info->count; i-- > 0;) {
        const struct ir_inst *inst = debug_info->at[i];
        for (uint32_t j = 0; j < inst->arg_count && !is_unused_call_site(writer, inst); j++)
            if (ir_arg(inst, j)->op == IR_DEBUG(InlinedAt))
                ir_number(writer, ir_arg(inst, j));
    }
}

/* A DebugGlobalVariable whose variable is gone names DebugInfoNone instead. */
static void write_debug_info(struct ir_writer *writer, ir_draft_array *section,
                             struct ir_inst *none)
{
    enum {
        VARIABLE_OPERAND = 7
    };
    const ir_inst_array *debug_info = &writer->module->debug_info;
    mention_call_sites(writer);
    for (uint32_t i = 0; i < debug_info->count; i++) {
        struct ir_inst *inst = debug_info->at[i];
        if (is_unused_call_site(writer, inst))
            continue;
        for (uint32_t j = 0; j < inst->arg_count; j++) {
            struct ir_inst *operand = ir_arg(inst, j);
            bool is_described = inst->op == IR_DEBUG(GlobalVariable) && j == VARIABLE_OPERAND;
            bool is_optional =
                ir_is_variable(operand) || (is_described && ir_is_spec_constant(operand));
            if (!operand->block && (!is_optional || writer->numbers[operand->id]))
                continue;
            if (!writer->numbers[none->id])
                ir_write_inst(writer, section, none);
            inst->args[j] = none;
        }
        ir_write_inst(writer, section, inst);
    }
}

static void declare_forward_pointers(struct ir_writer *writer, ir_draft_array *section,
                                     const struct ir_inst *type, bool *declared)
{
    for (uint32_t i = 0; i < type->arg_count; i++) {
        struct ir_inst *pointer = ir_arg(type, i);
        if (pointer->op != SpvOpTypePointer || declared[pointer->id])
            continue;
        declared[pointer->id] = true;
        ir_draft *words = ir_emit(writer, section, SpvOpTypeForwardPointer, 3);
        words[0] = ir_number(writer, pointer);
        words[1] = pointer->literals[0];
    }
}

/* In the order that SPIR-V requires. */
enum section {
    IMPORTS,
    ENTRY_POINT,
    MODES,
    STRINGS,
    SOURCES,
    NAMES,
    PROCESSES,
    DECORATIONS,
    GLOBALS,
    DEBUG_INFO,
    CODE,
    SECTION_COUNT
};

static void write_globals(struct ir_writer *writer, ir_draft_array *sections)
{
    struct ir_module *module = writer->module;
    bool *declared = IR_TABLE(module, bool);
    for (uint32_t i = 0; i < module->globals.count; i++) {
        struct ir_inst *global = module->globals.at[i];
        if (!writer->numbers[global->id])
            continue;
        enum section section = global->op == SpvOpExtInstImport ? IMPORTS
                               : global->op == SpvOpString      ? STRINGS
                                                                : GLOBALS;
        if (!global->type)
            declare_forward_pointers(writer, &sections[GLOBALS], global, declared);
        declared[global->id] = true;
        global->flags |= IR_WRITTEN;
        if (writer->numbers[global->id] < writer->code_bound)
            global->flags |= IR_USED;
        ir_write_inst(writer, &sections[section], global);
    }
}

/* Before SPIR-V 1.4 an entry point lists only its inputs and outputs. */
static bool belongs_in_interface(const struct ir_writer *writer, const struct ir_inst *variable)
{
    uint32_t storage = variable->literals[0];
    uint32_t number = writer->numbers[variable->id];
    return number && (number < writer->code_bound || (variable->flags & IR_LISTED)) &&
           (writer->module->version >= IR_VERSION_1_4 || storage == SpvStorageClassInput ||
            storage == SpvStorageClassOutput);
}

static void write_entry_point(struct ir_writer *writer, ir_draft_array *section)
{
    const struct ir_module *module = writer->module;
    const uint32_t *original = module->entry_point;
    ir_draft *words = ir_emit(writer, section, SpvOpMemoryModel, 3);
    words[0] = module->addressing_model;
    words[1] = module->memory_model;

    uint32_t name_words = ir_string_words(original + 3, ir_word_count(original) - 3);
    uint32_t count = 3 + name_words;
    for (uint32_t i = 0; i < module->variables.count; i++)
        count += belongs_in_interface(writer, module->variables.at[i]);
    words = ir_emit(writer, section, SpvOpEntryPoint, count);
    *words++ = original[1];
    *words++ = ir_number(writer, module->entry->definition);
    for (uint32_t i = 0; i < name_words; i++)
        *words++ = original[3 + i];
    for (uint32_t i = 0; i < module->variables.count; i++)
        if (belongs_in_interface(writer, module->variables.at[i]))
            *words++ = ir_number(writer, module->variables.at[i]);
}

static void write_modes(struct ir_writer *writer, ir_draft_array *section)
{
    const struct ir_module *module = writer->module;
    for (uint32_t i = 0; i < module->modes.count; i++) {
        const struct ir_inst *mode = module->modes.at[i];
        ir_draft *words =
            ir_emit(writer, section, mode->op, 2U + mode->arg_count + mode->literal_count);
        words[0] = ir_number(writer, module->entry->definition);
        write_operands(writer, words + 1, mode);
    }
}

static void write_sources(struct ir_writer *writer, ir_draft_array *sections)
{
    const ir_inst_array *sources = &writer->module->sources;
    for (uint32_t i = 0; i < sources->count; i++) {
        struct ir_inst *inst = sources->at[i];
        ir_write_inst(writer, &sections[inst->op == SpvOpModuleProcessed ? PROCESSES : SOURCES],
                      inst);
    }
}

void ir_check_id_bound(struct ir_context *context, uint32_t bound)
{
    if (bound > IR_MAX_ID_BOUND)
        ir_fail(context, SPVLTO_ERROR_LIMIT, SPVLTO_NO_WORD,
                "the result needs more than SPIR-V's %d ids", IR_MAX_ID_BOUND);
}

/* By provisional number, the id in the file. */
static const uint32_t *number_definitions(const struct ir_writer *writer,
                                          const ir_draft_array *sections)
{
    static const enum section defining[] = {IMPORTS, STRINGS, GLOBALS, DEBUG_INFO, CODE};
    uint32_t *ids = IR_NEW(writer->module->scratch, uint32_t, writer->bound);
    uint32_t next = 1;
    for (size_t i = 0; i < sizeof defining / sizeof *defining; i++) {
        const ir_draft_array section = sections[defining[i]];
        for (uint32_t at = 0; at < section.count; at++)
            if (section.at[at] & IR_DRAFT_RESULT)
                ids[(uint32_t)section.at[at]] = next++;
    }
    return ids;
}

static uint32_t *append_section(uint32_t *to, ir_draft_array section, const uint32_t *ids)
{
    for (uint32_t i = 0; i < section.count; i++) {
        uint32_t word = (uint32_t)section.at[i];
        to[i] = section.at[i] == word ? word : ids[word];
    }
    return to + section.count;
}

static struct ir_binary join_sections(const struct ir_writer *writer,
                                      const ir_draft_array *sections, const uint32_t *ids,
                                      struct ir_arena *into)
{
    const struct ir_module *module = writer->module;
    ir_check_id_bound(module->context, writer->bound);
    size_t count = IR_HEADER_WORDS + module->features.count;
    for (int i = 0; i < SECTION_COUNT; i++)
        count += sections[i].count;

    uint32_t *words = ir_reserve(into, count * sizeof *words);
    const uint32_t header[] = {SpvMagicNumber, module->version, module->generator, writer->bound,
                               0};
    memcpy(words, header, sizeof header);
    uint32_t *end = words + IR_HEADER_WORDS;
    for (uint32_t i = 0; i < module->features.count; i++)
        *end++ = module->features.at[i];
    for (int i = 0; i < SECTION_COUNT; i++)
        end = append_section(end, sections[i], ids);
    return (struct ir_binary){words, count};
}

static const uint32_t *find_original_ids(const struct ir_writer *writer, const uint32_t *ids)
{
    const ir_word_array *file_ids = &writer->module->file_ids;
    uint32_t *original_ids = IR_NEW(writer->module->arena, uint32_t, writer->bound);
    for (uint32_t i = 0; i < file_ids->count; i++)
        if (writer->numbers[i])
            original_ids[ids[writer->numbers[i]]] = file_ids->at[i];
    return original_ids;
}

struct ir_binary ir_write(struct ir_module *module, bool strip_debug, struct ir_arena *into)
{
    for (uint32_t i = 0; i < module->functions.count; i++)
        ir_connect_stubs(module->functions.at[i]);

    struct ir_inst *void_type = module->entry->definition->type;
    struct ir_inst *none = ir_new_inst(module, IR_DEBUG(InfoNone), void_type, 0, 0);
    struct ir_writer writer = {module, strip_debug, IR_TABLE(module, uint32_t), .bound = 1};
    ir_draft_array sections[SECTION_COUNT] = {0};

    for (uint32_t i = 0; i < module->functions.count; i++)
        ir_write_function(&writer, module->functions.at[i]);
    writer.code_bound = writer.bound;
    write_modes(&writer, &sections[MODES]);
    for (uint32_t i = 0; i < module->globals.count; i++)
        if (module->globals.at[i]->flags & IR_PINNED)
            ir_number(&writer, module->globals.at[i]);
    uint32_t closed = mention_operands(&writer, 0);
    if (!strip_debug) {
        write_sources(&writer, sections);
        write_debug_info(&writer, &sections[DEBUG_INFO], none);
        mention_operands(&writer, closed);
    }
    write_globals(&writer, sections);
    write_entry_point(&writer, &sections[ENTRY_POINT]);

    sections[NAMES] = writer.names;
    sections[DECORATIONS] = writer.decorations;
    sections[CODE] = writer.code;
    const uint32_t *ids = number_definitions(&writer, sections);
    struct ir_binary binary = join_sections(&writer, sections, ids, into);
    if (module->file_ids.count)
        module->original_ids = find_original_ids(&writer, ids);
    ir_arena_reset(module->scratch);
    return binary;
}
