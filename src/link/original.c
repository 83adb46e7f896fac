#include "link/original.h"

#include "ir/binary/read.h"
#include "ir/grammar.h"
#include "ir/stages.h"
#include "link/match.h"

enum {
    MAX_LISTED_ENTRY_POINTS = 16
};

static const char *describe_stage(struct ir_arena *arena, const struct ir_entry_point *entry)
{
    uint32_t model = entry->words[1];
    if (entry->stage != SPVLTO_STAGE_ANY)
        return spvlto_stage_name(entry->stage);
    const char *name = ir_execution_model_name(model);
    return name ? name : ir_format(arena, "execution model %u", model);
}

static const char *describe_entry_points(struct ir_arena *arena,
                                         const ir_entry_point_array *entries)
{
    const char *text = entries->count ? "" : "none; is the file truncated?";
    for (uint32_t i = 0; i < entries->count && i < MAX_LISTED_ENTRY_POINTS; i++) {
        const struct ir_entry_point *entry = &entries->at[i];
        const char *stage = describe_stage(arena, entry);
        text = ir_format(arena, "%s%s\"%s\" (%s)", text, i ? ", " : "", entry->name, stage);
    }
    return text;
}

static bool fits(const struct ir_entry_point *entry, const spvlto_stage *given)
{
    return entry->stage != SPVLTO_STAGE_ANY &&
           (given->kind == SPVLTO_STAGE_ANY || given->kind == entry->stage) &&
           (!given->entry || strcmp(given->entry, entry->name) == 0);
}

/* A graphics stage is preferred to the others. */
static struct ir_entry_point choose_entry_point(struct ir_context *context,
                                                const spvlto_stage *given,
                                                const struct ir_binary *binary)
{
    ir_entry_point_array entries = ir_list_entry_points(context, binary);
    bool has_graphics = false;
    for (uint32_t i = 0; i < entries.count; i++)
        has_graphics |= fits(&entries.at[i], given) && ir_is_graphics_stage(entries.at[i].stage);
    const struct ir_entry_point *chosen = NULL;
    uint32_t candidates = 0;
    for (uint32_t i = 0; i < entries.count; i++) {
        const struct ir_entry_point *entry = &entries.at[i];
        if (fits(entry, given) && ir_is_graphics_stage(entry->stage) == has_graphics) {
            chosen = entry;
            candidates++;
        }
    }
    if (candidates == 1)
        return *chosen;

    const char *present = describe_entry_points(&context->scratch, &entries);
    const char *kind = spvlto_stage_name(given->kind);
    if (candidates > 1)
        ir_fail(context, SPVLTO_ERROR_NOT_FOUND, SPVLTO_NO_WORD,
                "the module has several entry points: %s; choose one with \"entry\" and \"stage\" "
                "in a manifest",
                present);
    ir_fail(context, SPVLTO_ERROR_NOT_FOUND, SPVLTO_NO_WORD,
            "no %s entry point%s; the module has: %s", kind ? kind : "Vulkan",
            given->entry ? ir_format(&context->scratch, " named \"%s\"", given->entry) : "",
            present);
}

void add_constants(struct ir_context *context, struct original *original, const spvlto_stage *given)
{
    if (!gives_constants(given))
        return;
    if (original->module) {
        if (!original->specialization.values)
            original->specialization = list_spec_constants(original->module);
        add_values(context, &original->specialization, given);
    } else if (asks_to_bake(context, given, &original->binary)) {
        ir_fail(context, SPVLTO_ERROR_SPECIALIZATION, original->unknown.word,
                "cannot bake specialization constants in a module with something unknown to "
                "spvlto: %s; leave them open",
                original->unknown.what);
    }
}

struct original read_original(struct ir_context *context, const spvlto_stage *given,
                              const struct original *unread)
{
    struct original original = {0};
    if (unread) {
        original = *unread;
    } else {
        original.binary = ir_open_header(context, given->words, given->word_count);
        original.unknown = ir_find_unknown(&context->lasting, &original.binary);
        original.entry = choose_entry_point(context, given, &original.binary);
    }
    if (!original.unknown.what)
        original.module = ir_read(context, &original.binary, &original.entry, NULL);
    add_constants(context, &original, given);
    return original;
}

struct ir_module *read_baked(struct ir_context *context, const struct original *original,
                             const struct ir_spec_value *values)
{
    struct ir_module *module = ir_read(context, &original->binary, &original->entry, values);
    if (values)
        check_baked_locations(module);
    return module;
}
