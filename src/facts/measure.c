#include "facts/measure.h"

#include "ir/binary/write.h"
#include "ir/copy.h"
#include "ir/intern.h"
#include "ir/types.h"
#include "link/reflected.h"

/* Far above any device's limit: a huge array length must not cost time. */
enum {
    MAX_VISITS = 1 << 18
};

/* What a fact is about, besides the decorations. */
enum {
    DEFINITION = 0x10000,
    DEBUG_SET,
    COUNTED_OUTPUT,
    TAKEN_LOCATION
};

struct fact {
    uint32_t id, member, kind;
    const uint32_t *inst;
};

struct counter {
    struct ir_arena *arena;
    struct fact *facts;
    uint32_t count, capacity;
    const uint32_t **definitions; /* by id. Those of ids beyond it are among the facts. */
    uint32_t definition_count;
    bool has_debug_sets;
    uint32_t visits;
    uint32_t entry_index; /* each entry point has locations of its own */
    spvlto_figures figures;
};

static struct fact *slot_for(const struct counter *counter, uint32_t id, uint32_t member,
                             uint32_t kind)
{
    for (uint32_t at = ir_hash_step(ir_hash_step(id, kind << 8), member);; at++) {
        struct fact *fact = &counter->facts[at & (counter->capacity - 1)];
        if (!fact->inst || (fact->id == id && fact->member == member && fact->kind == kind))
            return fact;
    }
}

/* Returns true if the fact is new. */
static bool record(struct counter *counter, struct fact fact)
{
    if (counter->count >= counter->capacity / 2) {
        const struct fact *old = counter->facts;
        uint32_t old_capacity = counter->capacity;
        counter->capacity *= 4;
        counter->facts = IR_NEW(counter->arena, struct fact, counter->capacity);
        for (uint32_t i = 0; i < old_capacity; i++)
            if (old[i].inst)
                *slot_for(counter, old[i].id, old[i].member, old[i].kind) = old[i];
    }
    struct fact *slot = slot_for(counter, fact.id, fact.member, fact.kind);
    bool is_new = !slot->inst;
    counter->count += is_new;
    *slot = fact;
    return is_new;
}

static const uint32_t *find(const struct counter *counter, uint32_t id, uint32_t member,
                            uint32_t kind)
{
    return slot_for(counter, id, member, kind)->inst;
}

/* Whatever is missing reads as 0, so that a module which was never checked can be measured. */
static uint32_t word(const uint32_t *inst, uint32_t index)
{
    return inst && index < ir_word_count(inst) ? inst[index] : 0;
}

static inline void define(struct counter *counter, uint32_t id, const uint32_t *inst)
{
    if (id < counter->definition_count)
        counter->definitions[id] = inst;
    else
        record(counter, (struct fact){id, IR_NONE, DEFINITION, inst});
}

static const uint32_t *operand(const struct counter *counter, const uint32_t *inst, uint32_t index)
{
    uint32_t id = word(inst, index);
    return id < counter->definition_count ? counter->definitions[id]
                                          : find(counter, id, IR_NONE, DEFINITION);
}

static uint32_t opcode(const uint32_t *inst)
{
    return word(inst, 0) & SpvOpCodeMask;
}

static bool affects_layout(uint32_t decoration)
{
    return decoration == SpvDecorationLocation || decoration == SpvDecorationBuiltIn ||
           decoration == SpvDecorationPatch;
}

static bool is_scalar_or_vector(uint32_t op)
{
    return op == SpvOpTypeInt || op == SpvOpTypeFloat || op == SpvOpTypeVector;
}

static void record_declaration(struct counter *counter, const uint32_t *inst)
{
    switch (ir_opcode(inst)) {
    case SpvOpDecorate:
        if (affects_layout(word(inst, 2)))
            record(counter, (struct fact){inst[1], IR_NONE, inst[2], inst});
        break;
    case SpvOpMemberDecorate:
        if (affects_layout(word(inst, 3)))
            record(counter, (struct fact){inst[1], inst[2], inst[3], inst});
        break;
    case SpvOpTypeInt:
    case SpvOpTypeFloat:
    case SpvOpTypeVector:
    case SpvOpTypeMatrix:
    case SpvOpTypeArray:
    case SpvOpTypeStruct:
    case SpvOpTypePointer:
        define(counter, word(inst, 1), inst);
        break;
    case SpvOpConstant:
    case SpvOpSpecConstant:
        define(counter, word(inst, 2), inst);
        break;
    case SpvOpVariable:
        if (word(inst, 3) == SpvStorageClassOutput)
            define(counter, inst[2], inst);
        break;
    default:
        break;
    }
}

static void place_vector(struct counter *counter, const uint32_t *type, uint32_t *location,
                         bool patch)
{
    bool is_vector = opcode(type) == SpvOpTypeVector;
    uint32_t width = word(is_vector ? operand(counter, type, 2) : type, 2);
    uint32_t components = (is_vector ? word(type, 3) % 8 : 1) * (width == 64 ? 2 : 1);
    counter->figures.components += components;
    for (uint32_t i = 0; i < components; i += 4)
        counter->figures.locations +=
            record(counter, (struct fact){(*location)++, counter->entry_index * 2 + patch,
                                          TAKEN_LOCATION, type});
}

static void place(struct counter *counter, const uint32_t *type, uint32_t *location, bool patch,
                  int depth)
{
    uint32_t op = opcode(type);
    if (is_scalar_or_vector(op)) {
        place_vector(counter, type, location, patch);
        return;
    }
    const uint32_t *length = op == SpvOpTypeArray ? operand(counter, type, 3) : NULL;
    uint32_t count = op == SpvOpTypeStruct   ? ir_word_count(type) - 2
                     : op == SpvOpTypeMatrix ? word(type, 3)
                     : length                ? word(length, 3)
                                             : op == SpvOpTypeArray;
    for (uint32_t i = 0; i < count && depth < IR_MAX_TYPE_DEPTH && counter->visits++ < MAX_VISITS;
         i++) {
        const uint32_t *decoration = find(counter, word(type, 1), i, SpvDecorationLocation);
        if (decoration)
            *location = word(decoration, 4);
        if (!find(counter, word(type, 1), i, SpvDecorationBuiltIn))
            place(counter, operand(counter, type, op == SpvOpTypeStruct ? 2 + i : 2), location,
                  patch, depth + 1);
    }
}

static void place_output(struct counter *counter, const uint32_t *variable, spvlto_stage_kind stage)
{
    const uint32_t *type = operand(counter, operand(counter, variable, 1), 3);
    const uint32_t *element = type;
    if (find(counter, variable[2], IR_NONE, SpvDecorationBuiltIn))
        return;
    for (int i = 0; i < IR_MAX_TYPE_DEPTH && opcode(element) == SpvOpTypeArray; i++)
        element = operand(counter, element, 2);
    bool patch = find(counter, variable[2], IR_NONE, SpvDecorationPatch) ||
                 find(counter, word(element, 1), 0, SpvDecorationPatch);
    if (!patch && (stage == SPVLTO_STAGE_TESS_CONTROL || stage == SPVLTO_STAGE_MESH))
        type = operand(counter, type, 2);
    uint32_t location = word(find(counter, variable[2], IR_NONE, SpvDecorationLocation), 3);
    place(counter, type, &location, patch, 0);
}

/* Before SPIR-V 1.4, an entry point may list a variable twice. */
static void place_outputs(struct counter *counter, const struct ir_entry_point *entry)
{
    if (entry->stage == SPVLTO_STAGE_FRAGMENT)
        return;
    uint32_t count = ir_word_count(entry->words);
    for (uint32_t i = 3 + ir_string_words(entry->words + 3, count - 3); i < count; i++) {
        const uint32_t *variable = operand(counter, entry->words, i);
        if (opcode(variable) == SpvOpVariable &&
            record(counter,
                   (struct fact){variable[2], counter->entry_index, COUNTED_OUTPUT, variable}))
            place_output(counter, variable, entry->stage);
    }
}

static bool is_debug_set(struct ir_arena *arena, const uint32_t *import)
{
    return ir_word_count(import) > 2 &&
           strstr(ir_decode_string(arena, import + 2, ir_word_count(import) - 2), "DebugInfo");
}

/* Returns where the code starts. */
static const uint32_t *record_declarations(struct counter *counter, const struct ir_binary *binary,
                                           bool needs_layout)
{
    if (needs_layout) {
        /* A definition takes two words or more, whatever the bound claims. */
        size_t bound = binary->words[3], most = binary->word_count / 2;
        counter->definition_count = (uint32_t)(bound < most ? bound : most);
        counter->definitions = IR_NEW(counter->arena, const uint32_t *, counter->definition_count);
    }
    IR_EACH_ENCODED (inst, binary) {
        if (ir_opcode(inst) == SpvOpFunction)
            return inst;
        if (ir_opcode(inst) == SpvOpExtInstImport && is_debug_set(counter->arena, inst))
            counter->has_debug_sets |= record(counter, (struct fact){inst[1], 0, DEBUG_SET, inst});
        else if (needs_layout)
            record_declaration(counter, inst);
    }
    return binary->words + binary->word_count;
}

static void count_code(struct counter *counter, const uint32_t *inst, const uint32_t *end)
{
    bool has_debug_sets = counter->has_debug_sets;
    uint32_t count = 0;
    for (; inst < end; inst += ir_word_count(inst)) {
        uint32_t op = ir_opcode(inst);
        if (op == SpvOpLine || op == SpvOpNoLine ||
            (has_debug_sets && op == SpvOpExtInst && find(counter, word(inst, 3), 0, DEBUG_SET)))
            continue;
        count++;
    }
    counter->figures.instructions = count;
}

spvlto_figures measure_module(struct ir_context *context, const struct ir_binary *binary,
                              const struct ir_entry_point *entry)
{
    assert(binary);
    bool needs_layout = !entry || entry->stage != SPVLTO_STAGE_FRAGMENT;
    struct counter counter = {.arena = &context->scratch, .capacity = needs_layout ? 64 : 4};
    counter.facts = IR_NEW(counter.arena, struct fact, counter.capacity);
    count_code(&counter, record_declarations(&counter, binary, needs_layout),
               binary->words + binary->word_count);
    if (entry) {
        place_outputs(&counter, entry);
    } else {
        ir_entry_point_array entries = ir_list_entry_points(context, binary);
        for (; counter.entry_index < entries.count; counter.entry_index++)
            place_outputs(&counter, &entries.at[counter.entry_index]);
    }
    counter.figures.bytes = binary->word_count * sizeof *binary->words;
    ir_arena_reset(counter.arena);
    return counter.figures;
}

/*
 * Dropping a module's other entry points must not count as a saving. So this measures the entry
 * point as if it were written, unoptimized, into a module of its own.
 */
static void measure_alone(struct ir_context *context, struct original *original)
{
    struct ir_module *alone = ir_copy_module(context, original->module);
    pin_reflected_resources(&(spvlto_options){0}, alone);
    for (uint32_t i = 0; i < alone->variables.count; i++)
        if (alone->variables.at[i]->flags & IR_LISTED)
            alone->variables.at[i]->flags |= IR_PINNED;
    struct ir_binary binary = ir_write(alone, false, &context->lasting);
    spvlto_figures figures =
        measure_module(context, &binary, ir_list_entry_points(context, &binary).at);
    original->figures.instructions = figures.instructions;
    original->figures.bytes = figures.bytes;

    bool *is_own = IR_NEW(&context->lasting, bool, alone->variables.count);
    for (uint32_t i = 0; i < alone->variables.count; i++)
        is_own[i] = alone->variables.at[i]->flags & (IR_LISTED | IR_USED);
    original->is_own = is_own;
    original->variable_count = alone->variables.count;
}

void measure_original(struct ir_context *context, struct original *original)
{
    original->figures = measure_module(context, &original->binary, &original->entry);
    if (original->module && original->entry.has_siblings)
        measure_alone(context, original);
}
