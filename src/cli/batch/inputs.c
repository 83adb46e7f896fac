/* A file that starts with SPIR-V's magic number is a module, and any other is a manifest. */
#include "cli/batch/inputs.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "manifest/module_file.h"
#include "manifest/wrong_format.h"
#include "support/path.h"
#include "support/thread_pool.h"

/*
 * A faulty manifest may not even be JSON, so every string in it is taken for a possible module
 * path.
 */
static void note_strings(struct input *input, const char *text)
{
    struct storage *storage = &input->manifest.storage;
    for (const char *open = strchr(text, '"'), *close = NULL;
         open && (close = strchr(open + 1, '"')); open = close) {
        json_t *string = json_loadb(open, (size_t)(close - open) + 1, JSON_DECODE_ANY, NULL);
        struct mention *mention = string ? storage_array(storage, 1, sizeof *mention) : NULL;
        const char *path =
            mention ? path_beside(storage, input->path, json_string_value(string)) : NULL;
        json_decref(string);
        if (path) {
            *mention = (struct mention){path, input->mentions};
            input->mentions = mention;
        }
    }
}

static void read_manifest(struct input *input, const struct file_contents *contents)
{
    const char *mistake = wrong_format_describe(contents);
    if (mistake) {
        diagnose_error(&input->diagnostics, place_of_file(input->path), "%s", mistake);
        return;
    }
    input->manifest = manifest_parse(input->path, contents, &input->diagnostics);
    if (input->diagnostics.error_count > 0)
        note_strings(input, contents->bytes);
}

static void note_stage(void *stages, spvlto_stage_kind kind, const char *entry)
{
    (void)entry;
    *(unsigned *)stages |= 1U << kind;
}

/* A damaged module is not reported here, but when it is optimized. */
static void find_stage(struct input *input, const struct file_contents *contents)
{
    unsigned stages = 0;
    spvlto_error error;
    if (!spvlto_visit_entry_points(contents->bytes, contents->size / sizeof(uint32_t), note_stage,
                                   &stages, NULL, &error)) {
        if (error.code == SPVLTO_ERROR_OUT_OF_MEMORY)
            diagnose_out_of_memory(&input->diagnostics, place_of_file(input->path));
        return;
    }
    input->stage = stage_of_module(stages);
}

static void load_file(void *context, size_t task, size_t worker)
{
    (void)worker;
    struct inputs *inputs = context;
    struct input *input = &inputs->files[task];

    struct file_contents contents;
    const char *failure = file_read_input(input->path, &contents);
    if (failure) {
        diagnose_error(&input->diagnostics, place_of_file(input->path), "cannot read it: %s",
                       failure);
        return;
    }
    input->was_read = true;
    input->identity = contents.identity;
    input->is_module = module_file_has_magic(&contents);
    if (input->is_module)
        find_stage(input, &contents);
    else
        read_manifest(input, &contents);
    free(contents.bytes);
}

bool inputs_load(struct inputs *inputs, const struct options *options,
                 struct diagnostics *diagnostics)
{
    *inputs = (struct inputs){.files = calloc(options->input_count, sizeof *inputs->files)};
    if (!inputs->files) {
        diagnose_out_of_memory(diagnostics, place_of_program());
        return true;
    }
    inputs->count = options->input_count;
    for (size_t i = 0; i < inputs->count; i++)
        inputs->files[i].path = options->inputs[i];
    thread_pool_run(options->thread_count, inputs->count, load_file, inputs);

    size_t module_count = 0;
    const char *module = NULL;
    const char *manifest = NULL;
    for (size_t i = 0; i < inputs->count; i++) {
        const struct input *input = &inputs->files[i];
        if (input->is_module) {
            module_count += input->diagnostics.error_count == 0;
            module = input->path;
        } else if (input->manifest.pipeline_count > 0) {
            manifest = input->path;
        }
    }
    if (module && manifest) {
        diagnose_error(diagnostics, place_of_program(),
                       "%s is a manifest but %s is a module; "
                       "give either manifests or the modules of one pipeline",
                       manifest, module);
        return false;
    }
    if (manifest && (options->name || options->is_depth_only)) {
        diagnose_error(diagnostics, place_of_program(),
                       "%s is only for modules that are given without a manifest; %s already "
                       "describes its pipelines",
                       options->name ? "--name" : "--depth-only", manifest);
        return false;
    }
    /* If a file is unreadable, the modules that remain are not the pipeline that was meant. */
    inputs->are_modules = module_count == inputs->count;
    return true;
}

void inputs_free(struct inputs *inputs)
{
    for (size_t i = 0; i < inputs->count; i++) {
        manifest_free(&inputs->files[i].manifest);
        text_free(&inputs->files[i].diagnostics.text);
    }
    free(inputs->files);
    *inputs = (struct inputs){0};
}
