/* The command's arguments and its steps: find the shaders, pair them, and write the draft. */
#include "cli/init/init.h"

#include <errno.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/init/init_captures.h"
#include "cli/output/earlier_run.h"
#include "manifest/draft/draft.h"
#include "manifest/draft/pair.h"
#include "manifest/draft/route.h"
#include "manifest/draft/scan.h"
#include "support/file.h"
#include "support/platform.h"
#include "support/usage.h"

/* What getopt_long() returns for an argument that is no option, and for --specialize. */
enum {
    OPERAND = 1,
    SPECIALIZE
};

/* Returns NULL, or what is wrong with the argument. */
static const char *apply_option(struct init_options *options, int code)
{
    switch (code) {
    case OPERAND:
        options->inputs[options->input_count++] = optarg;
        return NULL;
    case SPECIALIZE:
        options->bakes_constants = true;
        return NULL;
    case 'o':
        if (options->manifest_path)
            return "is a second manifest; give -o once";
        options->manifest_path = optarg;
        return optarg[0] ? NULL : "is no file name for -o";
    case 'h':
        options->wants_help = true;
        return NULL;
    case ':':
        return "needs a value";
    default:
        return "is no option of init, which takes only -o FILE and --specialize";
    }
}

static void check_inputs(const struct init_options *options, struct diagnostics *diagnostics)
{
    struct place place = place_of_program();
    if (options->input_count == 0) {
        diagnose_error(
            diagnostics, place,
            "init needs a folder of modules, or captures; for a manifest named init, write ./init");
    } else if (!file_is_folder(options->inputs[0])) {
        if (!options->manifest_path && file_exists(options->inputs[0]))
            diagnose_error(
                diagnostics, place,
                "a capture needs -o FILE, since its modules are written beside the manifest");
    } else if (options->input_count > 1) {
        diagnose_error(diagnostics, place,
                       "\"%s\" is a second folder or file; init takes one folder, or only captures",
                       options->inputs[1]);
    } else if (options->bakes_constants) {
        diagnose_error(diagnostics, place, "--specialize needs a capture to take the values from");
    }
}

bool init_parse_options(struct init_options *options, int argc, char **argv,
                        struct diagnostics *diagnostics)
{
    static const struct option long_options[] = {
        {"help", no_argument, NULL, 'h'},
        {"specialize", no_argument, NULL, SPECIALIZE},
        {0},
    };
    *options = (struct init_options){.inputs = argv + 1};
    const char *fault = NULL;
    const char *argument = NULL;
    while (!fault && optind < argc) {
        argument = argv[optind];
        int code = getopt_long(argc, argv, "-:o:h", long_options, NULL);
        if (code == -1)
            break;
        if (!usage_check_value(code, argv, diagnostics))
            return false;
        argument = code == 'o' ? optarg : argument;
        fault = apply_option(options, code);
    }
    /* What follows "--". */
    for (int i = optind; !fault && i < argc; i++)
        options->inputs[options->input_count++] = argv[i];
    if (options->manifest_path && strcmp(options->manifest_path, "-") == 0)
        options->manifest_path = NULL;

    if (fault)
        diagnose_error(diagnostics, place_of_program(), "\"%s\" %s", argument, fault);
    else if (!options->wants_help)
        check_inputs(options, diagnostics);
    return diagnostics->error_count == 0;
}

static bool check_is_new(const char *path, struct diagnostics *diagnostics)
{
    struct file_contents contents = {0};
    const char *failure = file_read(path, &contents);
    free(contents.bytes);
    if (failure && strcmp(failure, strerror(ENOENT)) == 0)
        return true;
    diagnose_error(diagnostics, place_of_file(path), "%s; init writes only a new file",
                   failure ? failure : "it exists already");
    return false;
}

static void write_draft(const struct text *draft, const char *path, struct diagnostics *diagnostics)
{
    const char *failure = NULL;
    if (path)
        failure = file_replace(path, draft->bytes, draft->length);
    else if (platform_print(draft->bytes, stdout) == EOF || fflush(stdout) != 0)
        failure = strerror(errno);
    if (failure)
        diagnose_error(diagnostics, path ? place_of_file(path) : place_of_program(),
                       "cannot write the manifest: %s", failure);
}

static void draft_manifest(const struct init_options *options, const char *route,
                           struct storage *storage, struct diagnostics *diagnostics)
{
    struct draft_shaders shaders =
        draft_scan(options->inputs[0], earlier_run_wrote_module, storage, diagnostics);
    struct draft_pipelines pipelines = draft_pair(shaders, storage, diagnostics);
    struct text draft = {0};
    draft_write(&draft, pipelines, route, storage);

    if (storage->out_of_memory || draft.out_of_memory)
        diagnose_out_of_memory(diagnostics, place_of_program());
    else if (pipelines.count == 0)
        diagnose_error(
            diagnostics, place_of_file(options->inputs[0]), "%s, so there is no manifest",
            shaders.count > 0 ? "no modules here pair up"
                              : "no SPIR-V module of a graphics or compute stage is here");
    else
        write_draft(&draft, options->manifest_path, diagnostics);
    text_free(&draft);
}

void init_run(const struct init_options *options, struct diagnostics *diagnostics)
{
    if (!file_exists(options->inputs[0])) {
        diagnose_error(diagnostics, place_of_file(options->inputs[0]),
                       "there is no such folder or capture");
        return;
    }
    if (options->manifest_path && !check_is_new(options->manifest_path, diagnostics))
        return;
    if (!file_is_folder(options->inputs[0])) {
        init_from_captures(options, diagnostics);
        return;
    }

    struct storage storage = {0};
    const char *route = draft_route(options->manifest_path ? options->manifest_path : "",
                                    options->inputs[0], &storage, diagnostics);
    if (route)
        draft_manifest(options, route, &storage, diagnostics);
    storage_free(&storage);
}
