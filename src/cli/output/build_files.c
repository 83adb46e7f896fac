#include "cli/output/build_files.h"

#include <stdlib.h>
#include <string.h>

#include "cli/output/depfile_path.h"
#include "cli/output/publish.h"
#include "support/digest_sort.h"
#include "support/print.h"

struct path_list {
    const char **paths;
    size_t count;
};

static void add_path(struct path_list *list, const char *path)
{
    if (list->paths)
        list->paths[list->count] = path;
    list->count += path != NULL;
}

static void add_outputs(struct path_list *list, const struct batch *batch,
                        const struct options *options)
{
    for (const struct job *job = batch->jobs; job != batch->jobs + batch->job_count; job++)
        for (size_t at = 0; job->succeeded && at < job->paths.length;
             at += strlen(job->paths.bytes + at) + 1)
            add_path(list, job->paths.bytes + at);
    for (size_t i = 0; i < options->report_count; i++)
        if (!is_standard_output(options->report_paths[i]))
            add_path(list, options->report_paths[i]);
    add_path(list, options->stamp_path);
}

static void add_inputs(struct path_list *list, const struct batch *batch,
                       const struct options *options)
{
    for (size_t i = 0; i < options->arguments.file_count; i++)
        add_path(list, options->arguments.files[i]);
    for (size_t i = 0; i < options->input_count; i++)
        add_path(list, options->inputs[i]);
    add_path(list, options->budget_path);
    for (size_t i = 0; i < batch->sources.count; i++)
        add_path(list, batch->sources.files[i].path);
}

static void add_stamp(struct path_list *list, const struct batch *batch,
                      const struct options *options)
{
    (void)batch;
    add_path(list, options->stamp_path);
}

typedef void path_adder(struct path_list *list, const struct batch *batch,
                        const struct options *options);

/*
 * Lists the paths in order, with NULL in place of each repeat. The list itself is NULL if memory
 * runs out.
 */
static struct path_list gather(path_adder *add, const struct batch *batch,
                               const struct options *options)
{
    struct path_list sizing = {0};
    add(&sizing, batch, options);
    struct path_list list = {calloc(sizing.count + 1, sizeof *list.paths), 0};
    struct digest_entry *sorted = calloc(sizing.count + 1, sizeof *sorted);
    if (!list.paths || !sorted) {
        free(list.paths);
        free(sorted);
        return (struct path_list){0};
    }
    add(&list, batch, options);
    for (size_t i = 0; i < list.count; i++)
        sorted[i] =
            (struct digest_entry){digest_of(list.paths[i], strlen(list.paths[i])), &list.paths[i]};
    digest_sort(sorted, list.count);
    for (size_t i = 1; i < list.count; i++)
        if (digest_compare(sorted[i - 1].key, sorted[i].key) == 0)
            *(const char **)sorted[i].item = NULL;
    free(sorted);
    return list;
}

void build_files_list_outputs(const struct batch *batch, const struct options *options,
                              struct diagnostics *diagnostics)
{
    struct path_list outputs = gather(add_outputs, batch, options);
    struct text text = {.out_of_memory = !outputs.paths};
    for (size_t i = 0; outputs.paths && i < outputs.count; i++)
        if (outputs.paths[i])
            text_printf(&text, "%s\n", outputs.paths[i]);
    print_text(stdout, &text, diagnostics);
    text_free(&text);
    free(outputs.paths);
}

static void write_paths(struct text *text, struct path_list list, struct diagnostics *diagnostics)
{
    for (size_t i = 0; i < list.count; i++) {
        if (!list.paths[i])
            continue;
        depfile_path_check(list.paths[i], diagnostics);
        text_append_string(text, text->length > 0 ? " \\\n  " : "");
        depfile_path_append(text, list.paths[i]);
    }
}

static void check_targets(struct path_list targets, struct diagnostics *diagnostics)
{
    for (size_t i = 0; i < targets.count; i++) {
        if (targets.paths[i] && !depfile_path_can_be_target(targets.paths[i])) {
            diagnose_error(diagnostics, place_of_file(targets.paths[i]),
                           "a depfile cannot hold a target with '=' or '%%', which Make would "
                           "misread; give --stamp a path without them");
            return;
        }
    }
}

/* Make takes "stamp: FOG=1.json" for an assignment, but not "stamp: sky.spv FOG=1.json". */
static void lead_with_plain_input(struct path_list inputs, struct diagnostics *diagnostics)
{
    for (size_t i = 0; i < inputs.count; i++) {
        const char *path = inputs.paths[i];
        if (path && !strchr(path, '=')) {
            inputs.paths[i] = inputs.paths[0];
            inputs.paths[0] = path;
            return;
        }
    }
    if (inputs.count > 0)
        diagnose_error(diagnostics, place_of_file(inputs.paths[0]),
                       "a depfile cannot hold only inputs with '=', which Make would misread; "
                       "rename one, or pass the arguments in an @FILE");
}

/* With an empty rule for each input, Make goes on after that input is renamed or removed. */
static void write_phony_targets(struct text *text, struct path_list inputs)
{
    for (size_t i = 0; i < inputs.count; i++) {
        if (inputs.paths[i] && depfile_path_can_be_target(inputs.paths[i])) {
            depfile_path_append(text, inputs.paths[i]);
            text_append_string(text, ":\n");
        }
    }
}

static void write_depfile(const struct batch *batch, const struct options *options,
                          struct diagnostics *diagnostics)
{
    struct path_list targets =
        gather(options->stamp_path ? add_stamp : add_outputs, batch, options);
    struct path_list inputs = gather(add_inputs, batch, options);
    struct text text = {.out_of_memory = !targets.paths || !inputs.paths};
    if (targets.paths && inputs.paths && targets.count > 0) {
        check_targets(targets, diagnostics);
        lead_with_plain_input(inputs, diagnostics);
        write_paths(&text, targets, diagnostics);
        text_append_string(&text, ":");
        write_paths(&text, inputs, diagnostics);
        text_append_string(&text, "\n");
        write_phony_targets(&text, inputs);
    }
    free(targets.paths);
    free(inputs.paths);
    if (diagnostics->error_count == 0)
        publish_depfile(batch, options->depfile_path, &text, diagnostics);
    text_free(&text);
}

void build_files_write(const struct batch *batch, const struct options *options,
                       struct diagnostics *diagnostics)
{
    if (options->depfile_path)
        write_depfile(batch, options, diagnostics);
    if (options->stamp_path && diagnostics->error_count == 0)
        publish_stamp(batch, options->stamp_path, diagnostics);
}
