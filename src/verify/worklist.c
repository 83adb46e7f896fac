/* Reads each manifest, and lists each name once, since a name stands for a folder of DIR. */
#include "verify/worklist.h"

#include <stdlib.h>
#include <string.h>

#include "manifest/module_file.h"

static struct manifest read_manifest(const char *path, struct diagnostics *diagnostics)
{
    struct manifest manifest = {0};
    struct file_contents contents;
    const char *failure = file_read(path, &contents);
    if (failure) {
        diagnose_error(diagnostics, place_of_file(path), "cannot read it: %s", failure);
        return manifest;
    }
    if (module_file_has_magic(&contents))
        diagnose_error(diagnostics, place_of_file(path),
                       "this is a module; give a manifest that lists it under \"stages\"");
    else
        manifest = manifest_parse(path, &contents, diagnostics);
    free(contents.bytes);
    return manifest;
}

static void enrol(struct worklist *worklist, const struct pipeline *pipeline,
                  struct diagnostics *diagnostics)
{
    for (size_t i = 0; i < worklist->pipeline_count; i++) {
        if (strcmp(worklist->pipelines[i].name, pipeline->name) == 0) {
            diagnose_error(diagnostics, pipeline->place,
                           "two pipelines are named \"%s\"; give each its own \"name\"",
                           pipeline->name);
            diagnose_note(diagnostics, worklist->pipelines[i].place, "the first one is here");
            return;
        }
    }
    worklist->pipelines[worklist->pipeline_count++] = *pipeline;
}

struct worklist worklist_read(const struct options *options, struct diagnostics *diagnostics)
{
    struct worklist worklist = {.manifests =
                                    calloc(options->manifest_count, sizeof *worklist.manifests)};
    worklist.manifest_count = worklist.manifests ? options->manifest_count : 0;
    size_t listed = 0;
    for (size_t i = 0; i < worklist.manifest_count; i++) {
        worklist.manifests[i] = read_manifest(options->manifests[i], diagnostics);
        listed += worklist.manifests[i].pipeline_count;
    }

    worklist.pipelines = calloc(listed + 1, sizeof *worklist.pipelines);
    if (!worklist.manifests || !worklist.pipelines) {
        diagnose_out_of_memory(diagnostics, place_of_program());
        return worklist;
    }
    for (size_t i = 0; i < worklist.manifest_count; i++)
        for (size_t j = 0; j < worklist.manifests[i].pipeline_count; j++)
            enrol(&worklist, &worklist.manifests[i].pipelines[j], diagnostics);
    return worklist;
}

void worklist_free(struct worklist *worklist)
{
    for (size_t i = 0; i < worklist->manifest_count; i++)
        manifest_free(&worklist->manifests[i]);
    free(worklist->manifests);
    free(worklist->pipelines);
    *worklist = (struct worklist){0};
}
