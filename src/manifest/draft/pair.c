/*
 * The shaders of one folder and one stem are a set. Where a module has a stage twice, the stems of
 * the entry points' names divide the set further. A set is a pipeline if it has no stage twice,
 * ends in a fragment stage, and the library accepts it. A compute shader is in no set: it is a
 * pipeline by itself.
 */
#include "manifest/draft/pair.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "manifest/pipeline.h"

struct pairing {
    struct draft_pipelines pipelines;
    struct diagnostics *diagnostics;
};

typedef int shader_order(const struct draft_shader *left, const struct draft_shader *right);

static int order_of_sets(const struct draft_shader *left, const struct draft_shader *right)
{
    int order = strcmp(left->module->subfolder, right->module->subfolder);
    return order ? order : strcasecmp(left->module->stem, right->module->stem);
}

static int order_of_entry_stems(const struct draft_shader *left, const struct draft_shader *right)
{
    return strcasecmp(left->entry_stem, right->entry_stem);
}

static int order_within_set(const struct draft_shader *left, const struct draft_shader *right)
{
    int order = (int)left->kind - (int)right->kind;
    order = order ? order : strcmp(left->module->name, right->module->name);
    return order ? order : strcmp(left->entry, right->entry);
}

static bool is_compute(const struct draft_shader *shader)
{
    return shader->kind == SPVLTO_STAGE_COMPUTE;
}

/* Compute shaders come last. */
static int compare_by_set(const void *left, const void *right)
{
    int order = is_compute(left) - is_compute(right);
    order = order ? order : order_of_sets(left, right);
    return order ? order : order_within_set(left, right);
}

static int compare_by_entry_stem(const void *left, const void *right)
{
    int order = order_of_entry_stems(left, right);
    return order ? order : order_within_set(left, right);
}

/* Removes the leading shaders that compare equal to the first one, and returns them. */
static struct draft_shaders take_set(struct draft_shaders *shaders, shader_order *order)
{
    struct draft_shaders set = {shaders->at, 1};
    while (set.count < shaders->count && order(&set.at[0], &set.at[set.count]) == 0)
        set.count++;
    shaders->at += set.count;
    shaders->count -= set.count;
    return set;
}

static void describe(struct text *text, const struct draft_shader *shader)
{
    const struct draft_module *module = shader->module;
    if (shader->kind == SPVLTO_STAGE_ANY)
        text_printf(text, "%s (unusable)", module->name);
    else if (module->entry_counts[shader->kind] > 1)
        text_printf(text, "%s (%s \"%s\")", module->name, stage_word(shader->kind), shader->entry);
    else
        text_printf(text, "%s (%s)", module->name, stage_word(shader->kind));
}

static void leave_out(struct draft_shaders set, const char *cause, struct diagnostics *diagnostics)
{
    struct text list = {0};
    for (size_t i = 0; i < set.count; i++) {
        text_append_string(&list, i > 0 ? ", " : "");
        describe(&list, &set.at[i]);
    }
    struct place place = place_of_file(set.at[0].module->path);
    if (list.out_of_memory)
        diagnose_out_of_memory(diagnostics, place);
    else
        diagnose_warning(diagnostics, place, "left out %s: %s", list.bytes, cause);
    text_free(&list);
}

/* NULL if the set has the shape of a pipeline. */
static const char *fault_of_set(struct draft_shaders set)
{
    if (is_compute(set.at))
        return NULL;
    bool has[SPVLTO_STAGE_FRAGMENT + 1] = {false};
    for (size_t i = 0; i < set.count; i++) {
        if (set.at[i].kind == SPVLTO_STAGE_ANY)
            return "the stem has a module that cannot be used";
        if (has[set.at[i].kind])
            return "there are two candidates for one stage; list the right one by hand";
        has[set.at[i].kind] = true;
    }
    if (has[SPVLTO_STAGE_VERTEX] && has[SPVLTO_STAGE_MESH])
        return "a vertex and a mesh stage are both candidates; list the right one by hand";
    if (!has[SPVLTO_STAGE_VERTEX] && !has[SPVLTO_STAGE_MESH])
        return "no vertex or mesh stage has the same stem";
    if (!has[SPVLTO_STAGE_FRAGMENT])
        return "no fragment stage has the same stem; if it is depth-only, list it by hand";
    return NULL;
}

static bool stages_fit(struct draft_shaders set, struct diagnostics *diagnostics)
{
    spvlto_stage stages[STAGE_KIND_COUNT];
    for (size_t i = 0; i < set.count; i++) {
        const struct draft_module *module = set.at[i].module;
        stages[i] = (spvlto_stage){
            .name = module->name,
            .words = module->words,
            .word_count = module->word_count,
            .kind = set.at[i].kind,
            .entry = set.at[i].entry,
        };
    }
    spvlto_error error;
    spvlto_pipeline *pipeline = spvlto_find_liveness(stages, set.count, NULL, &error);
    if (pipeline) {
        spvlto_pipeline_free(pipeline);
        return true;
    }
    struct text cause = {0};
    text_printf(&cause, "%s%s%s%s", error.stage ? "in " : "", error.stage ? error.stage : "",
                error.stage ? ", " : "", error.message);
    leave_out(set, cause.out_of_memory ? error.message : cause.bytes, diagnostics);
    text_free(&cause);
    return false;
}

static void consider(struct pairing *pairing, struct draft_shaders set, const char *entry_stem)
{
    const char *fault = fault_of_set(set);
    if (fault)
        leave_out(set, fault, pairing->diagnostics);
    else if (stages_fit(set, pairing->diagnostics))
        pairing->pipelines.at[pairing->pipelines.count++] =
            (struct draft_pipeline){set, entry_stem};
}

/* Entry point names may choose among the shaders of one module, but never between two modules. */
static bool entry_names_decide(struct draft_shaders set)
{
    bool has_rivals = false;
    for (size_t i = 1; i < set.count; i++) {
        if (set.at[i].kind != set.at[i - 1].kind)
            continue;
        if (set.at[i].module != set.at[i - 1].module)
            return false;
        has_rivals = true;
    }
    return has_rivals && set.at[0].kind != SPVLTO_STAGE_ANY;
}

static void pair_by_entry_names(struct pairing *pairing, struct draft_shaders shaders)
{
    qsort(shaders.at, shaders.count, sizeof *shaders.at, compare_by_entry_stem);
    while (shaders.count > 0) {
        struct draft_shaders set = take_set(&shaders, order_of_entry_stems);
        consider(pairing, set, set.at[0].entry_stem);
    }
}

static void pair_by_stems(struct pairing *pairing, struct draft_shaders shaders)
{
    while (shaders.count > 0) {
        struct draft_shaders set = take_set(&shaders, order_of_sets);
        if (entry_names_decide(set))
            pair_by_entry_names(pairing, set);
        else if (set.count > 1 || set.at[0].kind != SPVLTO_STAGE_ANY) /* or else it was reported */
            consider(pairing, set, "");
    }
}

struct draft_pipelines draft_pair(struct draft_shaders shaders, struct storage *storage,
                                  struct diagnostics *diagnostics)
{
    struct pairing pairing = {.diagnostics = diagnostics};
    pairing.pipelines.at = storage_array(storage, shaders.count, sizeof *pairing.pipelines.at);
    if (!pairing.pipelines.at || shaders.count == 0)
        return pairing.pipelines;

    qsort(shaders.at, shaders.count, sizeof *shaders.at, compare_by_set);
    struct draft_shaders graphics = {shaders.at, 0};
    while (graphics.count < shaders.count && !is_compute(&shaders.at[graphics.count]))
        graphics.count++;
    pair_by_stems(&pairing, graphics);
    for (size_t i = graphics.count; i < shaders.count; i++) {
        struct draft_shader *shader = &shaders.at[i];
        bool has_siblings = shader->module->entry_counts[SPVLTO_STAGE_COMPUTE] > 1;
        consider(&pairing, (struct draft_shaders){shader, 1},
                 has_siblings ? shader->entry_stem : "");
    }
    return pairing.pipelines;
}
