/*
 * Any call may jump out with a verdict, so whatever is read moves into the verification's storage
 * at once.
 */
#include "verify/read/load.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "manifest/manifest.h"
#include "support/path.h"

static const char *checked(struct verification *verification, const char *allocated)
{
    if (!allocated)
        conclude(verification, VERDICT_UNSUPPORTED, "out of memory");
    return allocated;
}

static struct file_contents read_file(struct verification *verification, const char *path,
                                      enum verdict_kind if_unreadable)
{
    struct file_contents read;
    const char *failure = file_read(path, &read);
    if (failure)
        conclude(verification, if_unreadable, "cannot read %s: %s", path, failure);
    void *kept = storage_array(&verification->storage, read.size + 1, 1);
    if (kept)
        memcpy(kept, read.bytes, read.size);
    free(read.bytes);
    checked(verification, kept);
    return (struct file_contents){.bytes = kept, .size = read.size};
}

static struct file_contents read_words(struct verification *verification, const char *path,
                                       enum verdict_kind if_malformed)
{
    struct file_contents contents = read_file(verification, path, if_malformed);
    if (contents.size % sizeof(uint32_t) != 0)
        conclude(verification, if_malformed,
                 "%s: not a SPIR-V module: its size is not a multiple of 4", path);
    return contents;
}

entry_list list_entry_points(struct verification *verification, const char *path)
{
    struct file_contents contents = read_words(verification, path, VERDICT_UNSUPPORTED);
    struct module module = module_index(verification, path, contents.bytes,
                                        contents.size / sizeof(uint32_t), VERDICT_UNSUPPORTED);
    entry_list entries = {0};
    EACH_INSTRUCTION (inst, &module) {
        if (opcode_of(inst) != SpvOpEntryPoint)
            continue;
        struct lone_entry entry = {path, .model = word_of(inst, 1), string_of(&module, inst, 3)};
        APPEND(verification, entries, entry);
    }
    if (entries.count == 0)
        module_reject(&module, "the module has no entry point");
    return entries;
}

struct side *load_lone(struct verification *verification, const char *path,
                       const struct lone_entry *entry, enum verdict_kind if_malformed)
{
    struct file_contents contents = read_words(verification, path, if_malformed);
    struct side *side = VERIFICATION_NEW(verification, struct side, 1);
    side->stages[side->stage_count++] =
        module_open(verification, path, contents.bytes, contents.size / sizeof(uint32_t),
                    entry->model, entry->name, if_malformed);
    return side;
}

static struct module read_module(struct verification *verification, const struct stage *stage,
                                 enum verdict_kind if_malformed)
{
    struct file_contents contents = read_words(verification, stage->module, if_malformed);
    struct module module =
        module_open(verification, stage->module, contents.bytes, contents.size / sizeof(uint32_t),
                    model_of_kind(stage->kind), stage->entry, if_malformed);
    module.may_read = stage->may_read;
    module.may_read_count = stage->may_read_count;
    return module;
}

static bool can_form_pipeline(const struct side *side)
{
    bool has_vertex = stage_of(side, SPVLTO_STAGE_VERTEX);
    bool has_control = stage_of(side, SPVLTO_STAGE_TESS_CONTROL);
    bool has_evaluation = stage_of(side, SPVLTO_STAGE_TESS_EVALUATION);
    if (stage_of(side, SPVLTO_STAGE_COMPUTE))
        return side->stage_count == 1;
    if (stage_of(side, SPVLTO_STAGE_MESH))
        return side->stages[0].kind >= SPVLTO_STAGE_TASK;
    return has_vertex && has_control == has_evaluation && !stage_of(side, SPVLTO_STAGE_TASK);
}

static const struct side *read_side(struct verification *verification, const struct stage *stages,
                                    size_t count, const struct stage *descriptions[MAX_STAGES],
                                    enum verdict_kind if_malformed)
{
    if (count > MAX_STAGES)
        conclude(verification, if_malformed, "a pipeline has at most %d stages", MAX_STAGES);
    struct side *side = VERIFICATION_NEW(verification, struct side, 1);
    for (size_t i = 0; i < count; i++) {
        struct module module = read_module(verification, &stages[i], if_malformed);
        if (stage_of(side, module.kind))
            conclude(verification, if_malformed, "%s is a second %s stage", module.path,
                     stage_word(module.kind));
        size_t at = side->stage_count++;
        for (; at > 0 && side->stages[at - 1].kind > module.kind; at--) {
            side->stages[at] = side->stages[at - 1];
            descriptions[at] = descriptions[at - 1];
        }
        side->stages[at] = module;
        descriptions[at] = &stages[i];
    }
    return side;
}

const struct side *load_original(struct verification *verification, const struct pipeline *pipeline,
                                 const struct stage *descriptions[MAX_STAGES])
{
    if (pipeline->has_alternatives)
        conclude(verification, VERDICT_UNSUPPORTED,
                 "it has alternatives; list each combination to draw as a pipeline of its own");
    const struct side *side = read_side(verification, pipeline->stages, pipeline->stage_count,
                                        descriptions, VERDICT_UNSUPPORTED);
    if (!can_form_pipeline(side))
        conclude(verification, VERDICT_UNSUPPORTED,
                 "these stages form no pipeline; it needs a vertex or a mesh stage, and both "
                 "tessellation stages or neither, or else a compute stage alone");
    return side;
}

typedef LIST(struct stage) stage_list;

/* The copies have only a module, a kind and an entry. Failed allocations are left to the caller. */
static stage_list copy_stages(struct storage *storage, const struct pipeline *pipeline)
{
    stage_list copies = {.at = storage_array(storage, pipeline->stage_count, sizeof *copies.at)};
    for (; copies.at && copies.count < pipeline->stage_count; copies.count++) {
        const struct stage *stage = &pipeline->stages[copies.count];
        copies.at[copies.count] = (struct stage){
            .module = storage_printf(storage, "%s", stage->module),
            .kind = stage->kind,
            .entry = stage->entry ? storage_printf(storage, "%s", stage->entry) : NULL,
        };
    }
    return copies;
}

static stage_list stages_in_manifest(struct verification *verification, const char *path)
{
    struct file_contents contents = read_file(verification, path, VERDICT_INVALID);
    struct diagnostics diagnostics = {0};
    struct manifest manifest = manifest_parse(path, &contents, &diagnostics);
    const char *errors = diagnostics.text.bytes;
    const char *first_error = NULL;
    stage_list stages = {0};
    if (diagnostics.error_count > 0 && errors)
        first_error =
            storage_printf(&verification->storage, "%.*s", (int)strcspn(errors, "\n"), errors);
    else if (manifest.pipeline_count == 1)
        stages = copy_stages(&verification->storage, manifest.pipelines);
    manifest_free(&manifest);
    text_free(&diagnostics.text);

    if (verification->storage.out_of_memory)
        conclude(verification, VERDICT_UNSUPPORTED, "out of memory");
    if (first_error)
        conclude(verification, VERDICT_INVALID, "%s", first_error);
    if (stages.count == 0)
        conclude(verification, VERDICT_INVALID, "%s must describe one pipeline", path);
    return stages;
}

/* A file for a stage that the original lacks is listed too, for the contract to refuse. */
static stage_list stages_by_file_name(struct verification *verification, const char *folder,
                                      const struct side *original)
{
    stage_list stages = {0};
    for (spvlto_stage_kind kind = SPVLTO_STAGE_VERTEX; kind <= SPVLTO_STAGE_COMPUTE; kind++) {
        const struct module *counterpart = stage_of(original, kind);
        const char *path =
            storage_printf(&verification->storage, "%s/%s.spv", folder, stage_abbreviation(kind));
        struct stage stage = {
            .module = checked(verification, path),
            .kind = kind,
            .entry = counterpart ? counterpart->entry_name : NULL,
        };
        if (counterpart || access(stage.module, F_OK) == 0)
            APPEND(verification, stages, stage);
    }
    return stages;
}

const struct side *load_optimized(struct verification *verification, const char *folder,
                                  const struct side *original)
{
    const char *manifest =
        checked(verification, path_join(&verification->storage, folder, "pipeline.json"));
    stage_list stages = access(manifest, F_OK) == 0
                            ? stages_in_manifest(verification, manifest)
                            : stages_by_file_name(verification, folder, original);
    const struct stage *descriptions[MAX_STAGES];
    return read_side(verification, stages.at, stages.count, descriptions, VERDICT_INVALID);
}
