/* Reads each manifest, and lists each name once, since a name stands for a folder of DIR. */
#include "verify/roster.h"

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

static void enrol(struct roster *roster, const struct pipeline *pipeline,
                  struct diagnostics *diagnostics)
{
    for (size_t i = 0; i < roster->pipeline_count; i++) {
        if (strcmp(roster->pipelines[i].name, pipeline->name) == 0) {
            diagnose_error(diagnostics, pipeline->place,
                           "two pipelines are named \"%s\"; give each its own \"name\"",
                           pipeline->name);
            diagnose_note(diagnostics, roster->pipelines[i].place, "the first one is here");
            return;
        }
    }
    roster->pipelines[roster->pipeline_count++] = *pipeline;
}

struct roster roster_read(const struct options *options, struct diagnostics *diagnostics)
{
    struct roster roster = {.manifests = calloc(options->manifest_count, sizeof *roster.manifests)};
    roster.manifest_count = roster.manifests ? options->manifest_count : 0;
    size_t listed = 0;
    for (size_t i = 0; i < roster.manifest_count; i++) {
        roster.manifests[i] = read_manifest(options->manifests[i], diagnostics);
        listed += roster.manifests[i].pipeline_count;
    }

    roster.pipelines = calloc(listed + 1, sizeof *roster.pipelines);
    if (!roster.manifests || !roster.pipelines) {
        diagnose_out_of_memory(diagnostics, place_of_program());
        return roster;
    }
    for (size_t i = 0; i < roster.manifest_count; i++)
        for (size_t j = 0; j < roster.manifests[i].pipeline_count; j++)
            enrol(&roster, &roster.manifests[i].pipelines[j], diagnostics);
    return roster;
}

void roster_free(struct roster *roster)
{
    for (size_t i = 0; i < roster->manifest_count; i++)
        manifest_free(&roster->manifests[i]);
    free(roster->manifests);
    free(roster->pipelines);
    *roster = (struct roster){0};
}
