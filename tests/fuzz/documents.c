/* The readers of text: each input is a manifest, a budget, a baseline and a file of arguments. */
#include <unistd.h>

#include "cli/arguments.h"
#include "cli/gates/gates.h"
#include "manifest/manifest.h"
#include "target.h"

static void read_as_manifest(const struct file_contents *contents, struct diagnostics *diagnostics)
{
    struct manifest manifest = manifest_parse("folder/input.json", contents, diagnostics);
    manifest_free(&manifest);
}

/* Against a batch of one of the example pipelines, which the seeds name. */
static void read_as_gates(const struct file_contents *contents, struct diagnostics *diagnostics)
{
    struct gate gate = {0};
    struct job job = {.pipeline = &(struct pipeline){.name = "sky"}, .gate = &gate};
    struct storage storage = {0};
    struct baseline_rest missing = {.keeps_entries = true};
    struct job_index jobs = job_index_of(&(struct batch){.jobs = &job, .job_count = 1}, &storage);
    struct reader reader = {"input.json", &storage, diagnostics};
    budget_read(&reader, contents, &jobs, true);
    baseline_read(&reader, contents, &jobs, &missing);
    name_list_free(&missing.names);
    text_free(&missing.entries);
    storage_free(&storage);
}

static void read_as_arguments(const struct file_contents *contents, struct diagnostics *diagnostics)
{
    static FILE *file;
    if (!file)
        file = tmpfile();
    if (!file || pwrite(fileno(file), contents->bytes, contents->size, 0) < 0 ||
        ftruncate(fileno(file), (off_t)contents->size) != 0)
        report_finding("cannot write a temporary file");
    char argument[32];
    (void)snprintf(argument, sizeof argument, "@/dev/fd/%d", fileno(file));
    struct arguments arguments;
    arguments_expand(&arguments, 2, (char *[]){"spvlto", argument}, diagnostics);
    arguments_free(&arguments);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct file_contents contents = {.bytes = copy_of(data, size, 1), .size = size};
    struct diagnostics diagnostics = {0};
    read_as_manifest(&contents, &diagnostics);
    read_as_gates(&contents, &diagnostics);
    read_as_arguments(&contents, &diagnostics);
    text_free(&diagnostics.text);
    free(contents.bytes);
    return 0;
}
