#include "cli/init/init_modules.h"

#include <stdlib.h>
#include <string.h>

#include "manifest/draft/stem.h"
#include "manifest/pipeline_name.h"
#include "support/path.h"

/* The file system is asked only if the path does not spell the name, as in "../vert.spv". */
static const char *name_of_folder(struct storage *storage, const char *path)
{
    const char *folder = path_folder(storage, path);
    const char *name = folder ? path_base_name(folder) : NULL;
    if (!name || name[strspn(name, ".")] != '\0')
        return name;
    char *full = platform_full_path(folder);
    name = storage_printf(storage, "%s", full ? path_base_name(full) : "");
    free(full);
    return name;
}

static const char *stem_of(struct storage *storage, const struct input *module)
{
    const char *file = path_base_name(module->path);
    const char *stem = module->stage == SPVLTO_STAGE_ANY ? draft_stem_of_unknown(storage, file)
                                                         : draft_stem(storage, file, module->stage);
    return stem && !stem[0] ? name_of_folder(storage, module->path) : stem;
}

/* NULL if memory runs out. */
static const char *name_after_modules(struct storage *storage, const struct inputs *inputs)
{
    const char *stems[LAST_STAGE_KIND + 1] = {0};
    for (size_t i = 0; i < inputs->count; i++)
        stems[inputs->files[i].stage] = stem_of(storage, &inputs->files[i]);

    const char *name = NULL;
    for (size_t kind = 0; kind <= LAST_STAGE_KIND; kind++) {
        bool is_distinct = stems[kind] != NULL;
        for (size_t earlier = 0; is_distinct && earlier < kind; earlier++)
            is_distinct = !stems[earlier] || strcmp(stems[earlier], stems[kind]) != 0;
        if (is_distinct)
            name = name ? storage_printf(storage, "%s+%s", name, stems[kind]) : stems[kind];
    }
    return storage->out_of_memory ? NULL : name;
}

/* An ambiguous, repeated or ill-matched stage is not checked here: the optimizer reports it. */
static bool check_fragment_stage(const struct inputs *inputs, bool is_depth_only,
                                 struct diagnostics *diagnostics)
{
    const char *fragment = NULL;
    bool is_given[LAST_STAGE_KIND + 1] = {0};
    for (size_t i = 0; i < inputs->count; i++) {
        spvlto_stage_kind kind = inputs->files[i].stage;
        if (kind == SPVLTO_STAGE_COMPUTE && is_depth_only) {
            diagnose_error(diagnostics, place_of_program(),
                           "%s is a compute stage; leave out --depth-only", inputs->files[i].path);
            return false;
        }
        if (!stage_is_graphics(kind) || is_given[kind])
            return true;
        is_given[kind] = true;
        if (kind == SPVLTO_STAGE_FRAGMENT)
            fragment = inputs->files[i].path;
    }
    if (fragment && is_depth_only)
        diagnose_error(diagnostics, place_of_program(),
                       "%s is a fragment stage; leave it out, or leave out --depth-only", fragment);
    else if (!fragment && !is_depth_only)
        diagnose_error(diagnostics, place_of_program(),
                       "no fragment stage, so every varying would be deleted; add the fragment "
                       "stage, or --depth-only if that is meant");
    return is_depth_only == !fragment;
}

bool init_join_modules(struct inputs *inputs, const struct options *options,
                       struct diagnostics *diagnostics)
{
    if (!inputs->are_modules)
        return true;
    if (!check_fragment_stage(inputs, options->is_depth_only, diagnostics))
        return false;

    struct manifest *manifest = &inputs->files[0].manifest;
    struct pipeline *pipeline = storage_array(&manifest->storage, 1, sizeof *pipeline);
    struct stage *stages = storage_array(&manifest->storage, inputs->count, sizeof *stages);
    const char *name =
        options->name ? options->name : name_after_modules(&manifest->storage, inputs);
    if (!pipeline || !stages || !name) {
        diagnose_out_of_memory(diagnostics, place_of_program());
        return true;
    }

    for (size_t i = 0; i < inputs->count; i++) {
        const char *path = inputs->files[i].path;
        stages[i] = (struct stage){.place = place_of_file(path), .module = path};
    }
    *pipeline = (struct pipeline){
        .place = stages[0].place,
        .name = name,
        .stages = stages,
        .stage_count = inputs->count,
    };
    if (!pipeline_name_check(pipeline, diagnostics))
        return !options->name;
    manifest->pipelines = pipeline;
    manifest->pipeline_count = 1;
    return true;
}
