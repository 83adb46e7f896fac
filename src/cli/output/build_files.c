#include "cli/output/build_files.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "cli/base/keyed.h"
#include "cli/base/print.h"
#include "cli/output/publish.h"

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

/* Each path stands once, where it came first; its repeats are NULL. No list if memory runs out. */
static struct path_list gather(path_adder *add, const struct batch *batch,
                               const struct options *options)
{
    struct path_list sizing = {0};
    add(&sizing, batch, options);
    struct path_list list = {calloc(sizing.count + 1, sizeof *list.paths), 0};
    struct keyed *sorted = calloc(sizing.count + 1, sizeof *sorted);
    if (!list.paths || !sorted) {
        free(list.paths);
        free(sorted);
        return (struct path_list){0};
    }
    add(&list, batch, options);
    for (size_t i = 0; i < list.count; i++)
        sorted[i] = (struct keyed){digest_of(list.paths[i], strlen(list.paths[i])), &list.paths[i]};
    keyed_sort(sorted, list.count);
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

/* Make would take these for a new line, a recipe or another list. Ninja cannot escape them. */
static bool can_be_escaped(const char *path)
{
    for (const char *at = path; *at; at++)
        if (iscntrl((unsigned char)*at) || *at == ';' || *at == '|')
            return false;
    return true;
}

/* Backslashes are doubled only where they would otherwise escape a space. */
static void add_escaped(struct text *text, const char *path)
{
    for (const char *at = path; *at; at++) {
        bool is_drive = at == path + 1 && (at[1] == '/' || at[1] == '\\');
        if (*at == ' ' || *at == '#' || (*at == ':' && !is_drive) ||
            (*at == '\\' && at[strspn(at, "\\")] == ' '))
            text_append_string(text, "\\");
        text_append(text, at, 1);
        if (*at == '$')
            text_append_string(text, "$");
    }
}

static void add_list(struct text *text, struct path_list list, struct diagnostics *diagnostics)
{
    text->out_of_memory |= !list.paths;
    for (size_t i = 0; list.paths && i < list.count; i++) {
        if (!list.paths[i])
            continue;
        if (!can_be_escaped(list.paths[i]))
            diagnose_error(diagnostics, place_of_file(list.paths[i]),
                           "a depfile cannot hold a path with ';', '|' or a control character; "
                           "rename it");
        text_append_string(text, text->length > 0 ? " \\\n  " : "");
        add_escaped(text, list.paths[i]);
    }
    free(list.paths);
}

static void write_depfile(const struct batch *batch, const struct options *options,
                          struct diagnostics *diagnostics)
{
    struct text text = {0};
    add_list(&text, gather(options->stamp_path ? add_stamp : add_outputs, batch, options),
             diagnostics);
    if (text.length > 0) {
        text_append_string(&text, ":");
        add_list(&text, gather(add_inputs, batch, options), diagnostics);
        text_append_string(&text, "\n");
    }
    if (diagnostics->error_count == 0)
        publish_file(batch, "depfile", options->depfile_path, &text, diagnostics);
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
