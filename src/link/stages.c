#include "link/stages.h"

enum {
    MAX_LISTED_ENTRY_POINTS = 16
};

static const char *describe_entry_points(struct ir_arena *arena,
                                         const ir_entry_point_array *entries)
{
    const char *text = entries->count ? "" : "none";
    for (uint32_t i = 0; i < entries->count && i < MAX_LISTED_ENTRY_POINTS; i++) {
        const struct ir_entry_point *entry = &entries->at[i];
        const char *stage = spvlto_stage_name(entry->stage);
        if (!stage)
            stage = entry->words[1] == SpvExecutionModelGLCompute ? "compute" : "not graphics";
        text = ir_format(arena, "%s%s\"%s\" (%s)", text, i ? ", " : "", entry->name, stage);
    }
    return text;
}

static struct ir_entry_point choose_entry_point(struct ir_context *context,
                                                const struct stage *stage)
{
    const spvlto_stage *given = &stage->given;
    ir_entry_point_array entries = ir_list_entry_points(context, &stage->binary);
    const struct ir_entry_point *chosen = NULL;
    uint32_t candidates = 0;
    for (uint32_t i = 0; i < entries.count; i++) {
        const struct ir_entry_point *entry = &entries.at[i];
        if (entry->stage == SPVLTO_STAGE_ANY ||
            (given->kind != SPVLTO_STAGE_ANY && given->kind != entry->stage) ||
            (given->entry && strcmp(given->entry, entry->name) != 0))
            continue;
        chosen = entry;
        candidates++;
    }
    if (candidates == 1)
        return *chosen;

    const char *present = describe_entry_points(&context->scratch, &entries);
    const char *kind = spvlto_stage_name(given->kind);
    if (candidates > 1)
        ir_fail(context, SPVLTO_NO_WORD,
                "the module has several entry points: %s; choose one with \"entry\" and \"stage\" "
                "in a manifest",
                present);
    ir_fail(context, SPVLTO_NO_WORD, "no %s entry point%s; the module has: %s",
            kind ? kind : "graphics",
            given->entry ? ir_format(&context->scratch, " named \"%s\"", given->entry) : "",
            present);
}

static bool is_mesh_stage(spvlto_stage_kind kind)
{
    return kind == SPVLTO_STAGE_TASK || kind == SPVLTO_STAGE_MESH;
}

static void check_compatible(struct ir_context *context, spvlto_stage_kind kind,
                             const struct stage *other)
{
    spvlto_stage_kind other_kind = other->entry.stage;
    if (kind == other_kind)
        ir_fail(context, SPVLTO_NO_WORD,
                "a second %s stage, after %s; a pipeline has one of each, so list them as separate "
                "pipelines in a manifest",
                spvlto_stage_name(kind), other->given.name);
    if (kind != SPVLTO_STAGE_FRAGMENT && other_kind != SPVLTO_STAGE_FRAGMENT &&
        is_mesh_stage(kind) != is_mesh_stage(other_kind))
        ir_fail(context, SPVLTO_NO_WORD, "a %s stage cannot share a pipeline with the %s stage %s",
                spvlto_stage_name(kind), spvlto_stage_name(other_kind), other->given.name);
}

void add_stage(struct linker *linker, const spvlto_stage *given, size_t source)
{
    struct stage stage = {.given = *given, .source = source};
    if (!stage.given.name)
        stage.given.name = "(unnamed module)";
    struct ir_context *context = blame(linker, &stage);
    stage.binary = ir_open_binary(context, given->words, given->word_count);
    stage.entry = choose_entry_point(context, &stage);
    for (size_t i = 0; i < linker->stage_count; i++)
        check_compatible(context, stage.entry.stage, &linker->stages[i]);

    size_t at = linker->stage_count++;
    for (; at > 0 && linker->stages[at - 1].entry.stage > stage.entry.stage; at--)
        linker->stages[at] = linker->stages[at - 1];
    linker->stages[at] = stage;
}

static bool has_stage(const struct linker *linker, spvlto_stage_kind kind)
{
    for (size_t i = 0; i < linker->stage_count; i++)
        if (linker->stages[i].entry.stage == kind)
            return true;
    return false;
}

static spvlto_stage_kind missing_partner(const struct linker *linker, spvlto_stage_kind kind)
{
    bool has_mesh = has_stage(linker, SPVLTO_STAGE_MESH);
    if (kind == SPVLTO_STAGE_TASK)
        return has_mesh ? SPVLTO_STAGE_ANY : SPVLTO_STAGE_MESH;
    if (!has_mesh && !has_stage(linker, SPVLTO_STAGE_VERTEX))
        return SPVLTO_STAGE_VERTEX;
    if (kind == SPVLTO_STAGE_TESS_CONTROL && !has_stage(linker, SPVLTO_STAGE_TESS_EVALUATION))
        return SPVLTO_STAGE_TESS_EVALUATION;
    if (kind == SPVLTO_STAGE_TESS_EVALUATION && !has_stage(linker, SPVLTO_STAGE_TESS_CONTROL))
        return SPVLTO_STAGE_TESS_CONTROL;
    return SPVLTO_STAGE_ANY;
}

void check_stage_sequence(struct linker *linker)
{
    if (!linker->stage_count)
        ir_fail(&linker->context, SPVLTO_NO_WORD, "the pipeline has no stages");
    for (size_t i = 0; i < linker->stage_count; i++) {
        const struct stage *stage = &linker->stages[i];
        spvlto_stage_kind missing = missing_partner(linker, stage->entry.stage);
        if (missing != SPVLTO_STAGE_ANY)
            ir_fail(blame(linker, stage), SPVLTO_NO_WORD,
                    "a %s stage needs a %s stage; list every stage of the pipeline",
                    spvlto_stage_name(stage->entry.stage), spvlto_stage_name(missing));
    }
}
