/*
 * Each declaration and function of a part gets a key, and is added unless an earlier part had the
 * same key. So what no entry point changed is declared once, and a changed copy is its own.
 *
 *     vertex:    float, Camera, camera, gl_PerVertex { invariant Position }
 *     control:   float, Camera, camera, gl_PerVertex { Position }
 *     =>         float, Camera, camera, and both blocks
 *
 * Must not merge what the original kept apart: two variables, or two structs that look alike.
 */
#include "link/entries/join.h"

#include <stdlib.h>

#include "ir/binary/write.h"
#include "ir/intern.h"

/* What a key is made of. */
enum identity {
    BY_OPERANDS,    /* may be declared only once, such as a scalar type */
    BY_DECORATIONS, /* operands and decorations: a constant or a pointer type */
    BY_ORIGIN,      /* the original id alone: a string, or debug info, which may name later ids */
    BY_POINTEE,     /* a buffer pointer, which may come before its struct: that struct's origin */
    BY_EVERYTHING,  /* the original id, operands, decorations and names */
};

/* Marks an id in a key that the piece itself defines. No joined id is as large. */
#define LOCAL_ID 0x80000000U

struct joined {
    uint32_t hash, id;
    uint32_t offset;       /* in its section */
    uint32_t part, claims; /* the latest part that has asked for this key, and how often */
    uint32_t key_length;
    uint32_t key[];
};

struct placement {
    enum {
        UNDECIDED,
        SHARED,
        ADDED
    } state;
    struct joined *joined; /* NULL for a piece that no later part can share */
};

struct part {
    struct joiner *joiner;
    struct ir_arena *scratch;
    struct outline outline;
    const uint32_t *original_ids;
    uint32_t *joined_ids;         /* by id; 0 until it is needed */
    uint32_t *local_ids;          /* by id: what stands for it in the key of its piece */
    struct placement *placements; /* by piece */
    uint32_t execution_model;
};

static struct placement *placement_of(const struct part *part, const struct piece *piece)
{
    return &part->placements[piece - part->outline.pieces.at];
}

static bool is_buffer_pointer(const struct part *part, const uint32_t *pointer)
{
    return ir_word_count(pointer) == 4 && pointer[2] == SpvStorageClassPhysicalStorageBuffer &&
           defining_opcode(&part->outline, pointer[3]) == SpvOpTypeStruct &&
           part->original_ids[pointer[3]];
}

static enum identity identity_of(const struct part *part, const struct piece *piece)
{
    const uint32_t *inst = words_of(&part->outline, piece);
    if (piece->section == SECTION_DEBUG_INFO && ir_word_count(inst) > 4 &&
        inst[4] == NonSemanticShaderDebugInfo100DebugInfoNone)
        return BY_OPERANDS;
    if (piece->section == SECTION_DEBUG_INFO || piece->section == SECTION_STRINGS)
        return part->original_ids[piece->result] ? BY_ORIGIN : BY_EVERYTHING;
    switch (ir_opcode(inst)) {
    case SpvOpTypePointer:
        return is_buffer_pointer(part, inst) ? BY_POINTEE : BY_DECORATIONS;
    case IR_OP_TYPE_UNTYPED_POINTER:
    case SpvOpUndef:
    case SpvOpConstantTrue:
    case SpvOpConstantFalse:
    case SpvOpConstant:
    case SpvOpConstantComposite:
    case SpvOpConstantNull:
        return BY_DECORATIONS;
    case SpvOpTypeStruct:
    case SpvOpTypeArray:
    case SpvOpTypeRuntimeArray:
        return BY_EVERYTHING;
    default: {
        bool has_type = piece->result && part->outline.roles[piece->start + 1] == IR_WORD_USE;
        return has_type ? BY_EVERYTHING : BY_OPERANDS;
    }
    }
}

static void decide(struct part *part, const struct piece *piece);

/* A piece that is named before its turn, and whose key needs its operands, is not shared. */
static uint32_t joined_id(struct part *part, uint32_t id)
{
    if (part->joined_ids[id])
        return part->joined_ids[id];
    const struct piece *piece = part->outline.definitions[id];
    if (piece && placement_of(part, piece)->state == UNDECIDED) {
        enum identity identity = identity_of(part, piece);
        if (identity == BY_ORIGIN || identity == BY_POINTEE)
            decide(part, piece);
        else
            placement_of(part, piece)->state = ADDED;
    }
    if (!part->joined_ids[id])
        part->joined_ids[id] = ++part->joiner->id_count;
    return part->joined_ids[id];
}

static void add_operands(struct part *part, const struct piece *piece, ir_word_array *key)
{
    const struct outline *outline = &part->outline;
    uint32_t first = key->count;
    append_words(part->scratch, key, words_of(outline, piece), piece->end - piece->start);
    for (uint32_t at = piece->start; at < piece->end; at++) {
        uint32_t id = outline->binary.words[at];
        if (outline->roles[at] == IR_WORD_LITERAL)
            continue;
        bool is_local = outline->definitions[id] == piece;
        if (is_local && !part->local_ids[id])
            part->local_ids[id] = LOCAL_ID | (at - piece->start);
        key->at[first + at - piece->start] = is_local ? part->local_ids[id] : joined_id(part, id);
    }
}

/* A decoration may name a later id, such as a counter buffer, so its ids go by their origin. */
static void add_note(struct part *part, const struct piece *note, ir_word_array *key)
{
    const struct outline *outline = &part->outline;
    for (uint32_t at = note->start; at < note->end; at++) {
        uint32_t word = outline->binary.words[at];
        if (outline->roles[at] != IR_WORD_LITERAL)
            word = at == note->target_at ? part->local_ids[word] : part->original_ids[word];
        IR_PUSH(part->scratch, *key, word);
    }
}

static void add_notes(struct part *part, const struct piece *piece, bool with_names,
                      ir_word_array *key)
{
    const struct outline *outline = &part->outline;
    for (uint32_t at = piece->start; at < piece->end; at++) {
        if (outline->roles[at] != IR_WORD_RESULT)
            continue;
        for (const struct piece *remark = outline->remarks[outline->binary.words[at]]; remark;
             remark = remark->next_remark)
            if (remark->section == SECTION_DECORATIONS ||
                (with_names && remark->section == SECTION_NAMES))
                add_note(part, remark, key);
    }
}

static ir_word_array make_key(struct part *part, const struct piece *piece, enum identity identity)
{
    const uint32_t *inst = words_of(&part->outline, piece);
    uint32_t origin = identity == BY_POINTEE ? part->original_ids[inst[3]]
                      : identity == BY_ORIGIN || identity == BY_EVERYTHING
                          ? part->original_ids[piece->result]
                          : 0;
    /* The same new input or output need not mean the same to another stage. */
    bool is_new_variable = !origin && ir_opcode(inst) == SpvOpVariable;
    const uint32_t head[] = {identity, origin, is_new_variable ? part->execution_model : 0};
    ir_word_array key = {0};
    append_words(part->scratch, &key, head, sizeof head / sizeof *head);
    if (identity != BY_ORIGIN && identity != BY_POINTEE)
        add_operands(part, piece, &key);
    if (identity != BY_ORIGIN && identity != BY_OPERANDS)
        add_notes(part, piece, identity == BY_EVERYTHING, &key);
    return key;
}

static struct joined **slot_for(const struct joiner *joiner, uint32_t hash, const uint32_t *key,
                                uint32_t length)
{
    for (uint32_t at = hash;; at++) {
        struct joined **slot = &joiner->table[at & (joiner->capacity - 1)];
        if (!*slot || ((*slot)->hash == hash && (*slot)->key_length == length &&
                       memcmp((*slot)->key, key, length * sizeof *key) == 0))
            return slot;
    }
}

static void grow_table(struct joiner *joiner)
{
    struct joined **old = joiner->table;
    uint32_t old_capacity = joiner->capacity;
    joiner->capacity = old_capacity ? old_capacity * 4 : 256;
    joiner->table = IR_NEW(joiner->arena, struct joined *, joiner->capacity);
    for (uint32_t i = 0; i < old_capacity; i++)
        if (old[i])
            *slot_for(joiner, old[i]->hash, old[i]->key, old[i]->key_length) = old[i];
}

/* Counts a claim on the key. A new key has been claimed by no part before. */
static struct joined *claim(struct joiner *joiner, const ir_word_array *key, bool *is_new)
{
    if (joiner->count >= joiner->capacity / 2)
        grow_table(joiner);
    uint32_t hash = 0;
    for (uint32_t i = 0; i < key->count; i++)
        hash = ir_hash_step(hash, key->at[i]);
    struct joined **slot = slot_for(joiner, hash, key->at, key->count);
    *is_new = !*slot;
    if (*is_new) {
        size_t size = key->count * sizeof *key->at;
        *slot = ir_allocate(joiner->arena, sizeof **slot + size);
        (*slot)->hash = hash;
        (*slot)->key_length = key->count;
        memcpy((*slot)->key, key->at, size);
        joiner->count++;
    }
    (*slot)->claims = (*slot)->part == joiner->part_count ? (*slot)->claims + 1 : 1;
    (*slot)->part = joiner->part_count;
    return *slot;
}

static void decide(struct part *part, const struct piece *piece)
{
    struct placement *placement = placement_of(part, piece);
    if (placement->state != UNDECIDED)
        return;
    enum identity identity = identity_of(part, piece);
    ir_word_array key = make_key(part, piece, identity);
    bool is_new = false;
    struct joined *joined = claim(part->joiner, &key, &is_new);
    if (identity == BY_EVERYTHING && joined->claims > 1) {
        /* Passes have made several alike, such as the parts of a split variable. */
        IR_PUSH(part->scratch, key, joined->claims);
        joined = claim(part->joiner, &key, &is_new);
    }
    if (is_new && piece->result)
        joined->id = ++part->joiner->id_count;
    part->joined_ids[piece->result] = joined->id;
    *placement = (struct placement){is_new ? ADDED : SHARED, joined};
}

static void add_piece(struct part *part, const struct piece *piece)
{
    struct joiner *joiner = part->joiner;
    ir_word_array *section = &joiner->sections[piece->section];
    uint32_t first = section->count;
    if (placement_of(part, piece)->joined)
        placement_of(part, piece)->joined->offset = first;

    /* A slice's strings are empty. */
    uint32_t origin = piece->section == SECTION_STRINGS ? part->original_ids[piece->result] : 0;
    const struct outline *from = origin ? joiner->original : &part->outline;
    const struct piece *text = origin ? from->definitions[origin] : piece;
    append_words(joiner->arena, section, words_of(from, text), text->end - text->start);
    uint32_t end = origin ? piece->start + 2 : piece->end;
    for (uint32_t at = piece->start; at < end; at++)
        if (part->outline.roles[at] != IR_WORD_LITERAL)
            section->at[first + at - piece->start] =
                joined_id(part, part->outline.binary.words[at]);
}

static bool is_added(struct part *part, uint32_t id)
{
    const struct piece *definition = part->outline.definitions[id];
    return definition && placement_of(part, definition)->state == ADDED;
}

static void join_declaration(struct part *part, const struct piece *piece)
{
    uint32_t target = piece->target_at ? part->outline.binary.words[piece->target_at] : 0;
    if (ir_opcode(words_of(&part->outline, piece)) == SpvOpTypeForwardPointer) {
        if (joined_id(part, target) && is_added(part, target))
            add_piece(part, piece);
        return;
    }
    decide(part, piece);
    const struct placement *placement = placement_of(part, piece);
    if (placement->state == ADDED) {
        add_piece(part, piece);
    } else if (target) {
        /* A DebugGlobalVariable. A part that does not use the variable has left it out. */
        uint32_t *added = part->joiner->sections[piece->section].at + placement->joined->offset;
        added[DEBUG_VARIABLE_WORD] = joined_id(part, target);
    }
}

static int compare_ids(const void *left, const void *right)
{
    return (*(const uint32_t *)left > *(const uint32_t *)right) -
           (*(const uint32_t *)left < *(const uint32_t *)right);
}

/* The interface goes in the order of declaration, as the writer would list it on a second run. */
static void add_entry_point(struct part *part, const struct piece *piece)
{
    ir_word_array *section = &part->joiner->sections[SECTION_ENTRY_POINTS];
    uint32_t count = piece->end - piece->start - 3;
    count -= ir_string_words(words_of(&part->outline, piece) + 3, count);
    add_piece(part, piece);
    qsort(section->at + section->count - count, count, sizeof *section->at, compare_ids);
}

static bool is_declaration(const struct piece *piece)
{
    return piece->section < SECTION_ENTRY_POINTS || piece->section == SECTION_STRINGS ||
           piece->section >= SECTION_GLOBALS;
}

/* Of a remark, or of a source, which all parts have in common. */
static bool is_wanted(struct part *part, const struct piece *piece)
{
    if (piece->target_at)
        return is_added(part, part->outline.binary.words[piece->target_at]);
    return part->joiner->part_count == 1;
}

void join_part(struct joiner *joiner, struct ir_binary binary, const uint32_t *original_ids)
{
    struct ir_arena *scratch = &joiner->arena->context->scratch;
    struct part part = {
        .joiner = joiner,
        .scratch = scratch,
        .outline = outline_module(scratch, binary, find_checked_roles(scratch, &binary)),
        .original_ids = original_ids,
        .joined_ids = IR_NEW(scratch, uint32_t, binary.words[3]),
        .local_ids = IR_NEW(scratch, uint32_t, binary.words[3]),
    };
    const struct piece *pieces = part.outline.pieces.at;
    uint32_t count = part.outline.pieces.count;
    part.placements = IR_NEW(scratch, struct placement, count);
    joiner->part_count++;
    for (uint32_t i = 0; i < count; i++) {
        if (pieces[i].section == SECTION_ENTRY_POINTS)
            part.execution_model = words_of(&part.outline, &pieces[i])[1];
        if (is_declaration(&pieces[i]))
            join_declaration(&part, &pieces[i]);
    }
    for (uint32_t i = 0; i < count; i++) {
        if (pieces[i].section == SECTION_ENTRY_POINTS)
            add_entry_point(&part, &pieces[i]);
        else if (!is_declaration(&pieces[i]) && is_wanted(&part, &pieces[i]))
            add_piece(&part, &pieces[i]);
    }
    ir_check_id_bound(scratch->context, joiner->id_count + 1);
    ir_arena_reset(scratch);
}

struct ir_binary finish_joining(const struct joiner *joiner, struct ir_arena *into)
{
    size_t count = IR_HEADER_WORDS;
    for (int i = 0; i < SECTION_COUNT; i++)
        count += joiner->sections[i].count;
    uint32_t *words = ir_reserve(into, count * sizeof *words);
    const uint32_t *original = joiner->original->binary.words;
    const uint32_t header[] = {SpvMagicNumber, original[1], original[2], joiner->id_count + 1, 0};
    memcpy(words, header, sizeof header);
    uint32_t *end = words + IR_HEADER_WORDS;
    for (int i = 0; i < SECTION_COUNT; i++) {
        if (joiner->sections[i].count)
            memcpy(end, joiner->sections[i].at, joiner->sections[i].count * sizeof *end);
        end += joiner->sections[i].count;
    }
    return (struct ir_binary){words, count};
}
