/* getopt_long() splits the arguments; this checks them and words the errors. */
#include "cli/options.h"

#include <getopt.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "cli/transformations.h"
#include "support/colour.h"
#include "support/file.h"
#include "support/platform.h"
#include "support/usage.h"

const char program_name[] = "spvlto";

const char options_help[] =
    "Usage: spvlto [options] MANIFEST... -o DIR\n"
    "       spvlto [options] sky.vert.spv sky.frag.spv -o DIR\n"
    "       spvlto init DIR [-o FILE]    (draft a manifest from a folder of modules)\n"
    "\n"
    "Optimizes the SPIR-V modules of each Vulkan pipeline together. An optimized\n"
    "module works only with the partners that it was listed with.\n"
    "\n"
    "Options:\n"
    "  -o DIR                     write DIR/NAME/{vert,frag,...}.spv and pipeline.json\n"
    "  --name NAME                without a manifest: name the pipeline\n"
    "  --depth-only               without a manifest: there is no fragment stage\n"
    "  -j N                       use N threads (default: the number of cores)\n"
    "  -q                         print no summary\n"
    "  -v                         summarize each pipeline of a batch in full\n"
    "  --report FILE              write JSON, or a page if *.html; - is stdout; repeatable\n"
    "  --budget FILE              fail if a pipeline exceeds the limits in FILE\n"
    "  --baseline REPORT          print what grew since an earlier JSON report\n"
    "  --dry-run                  report, but write no modules; needs no -o\n"
    "  --why STAGE:OUTPUT         say what keeps an output alive; needs no -o\n"
    "  --no-pack                  surviving varyings keep their Location and Component\n"
    "  --move-code                move arithmetic between stages; changes rounding\n"
    "  --no-invariant-position    do not make Position Invariant; a prepass may then differ\n"
    "  --scalar-replacement N     split locals of up to N members (default: 100; 0: any)\n"
    "  --skip NAME,...            leave out these transformations\n"
    "  --print-after NAME,...     show each stage's code after these transformations\n"
    "  --strip-debug              drop names, source text, lines and debug info\n"
    "  --drop-unused              remove unused declarations; changes what reflection sees\n"
    "  --preserve-bindings        with --drop-unused, keep descriptors and push constants\n"
    "  --preserve-spec-constants  with --drop-unused, keep specialization constants\n"
    "  --dedupe                   write each distinct module once, in DIR/modules\n"
    "  --max-variants K           make at most K versions of a module that pipelines share\n"
    "  --emit c                   also write DIR/NAME/pipeline.h, with uint32_t arrays\n"
    "  --depfile FILE             write dependencies for Make and Ninja\n"
    "  --stamp FILE               touch FILE after a run without errors\n"
    "  --list-outputs             print the files that would be written, and write none\n"
    "  @FILE                      read further arguments from FILE\n"
    "  -h, --help                 print this help\n"
    "  --version                  print the version and the SPIR-V grammar it knows\n"
    "\n"
    "A manifest is JSON, with paths relative to itself:\n"
    "  { \"name\": \"sky\", \"stages\": [\"sky.vert.spv\", \"sky.frag.spv\"] }\n"
    "\n"
    "Exit status: 0 done, 1 bad input, 2 bad usage.\n";

enum {
    MOST_THREADS = 1024
};

enum option_code {
    OPTION_INPUT = 1,
    OPTION_REPORT = UCHAR_MAX + 1,
    OPTION_NAME,
    OPTION_DEPTH_ONLY,
    OPTION_BUDGET,
    OPTION_BASELINE,
    OPTION_DRY_RUN,
    OPTION_WHY,
    OPTION_NO_PACK,
    OPTION_MOVE_CODE,
    OPTION_NO_INVARIANT_POSITION,
    OPTION_SCALAR_REPLACEMENT,
    OPTION_SKIP,
    OPTION_PRINT_AFTER,
    OPTION_STRIP_DEBUG,
    OPTION_DROP_UNUSED,
    OPTION_PRESERVE_BINDINGS,
    OPTION_PRESERVE_SPEC_CONSTANTS,
    OPTION_DEDUPE,
    OPTION_MAX_VARIANTS,
    OPTION_EMIT,
    OPTION_DEPFILE,
    OPTION_STAMP,
    OPTION_LIST_OUTPUTS,
    OPTION_HELP,
    OPTION_VERSION
};

/* The "-" returns inputs in order, as OPTION_INPUT. The ":" leaves the messages to us. */
static const char short_options[] = "-:o:j:qvh";

static const struct option long_options[] = {
    {"report", required_argument, NULL, OPTION_REPORT},
    {"name", required_argument, NULL, OPTION_NAME},
    {"depth-only", no_argument, NULL, OPTION_DEPTH_ONLY},
    {"budget", required_argument, NULL, OPTION_BUDGET},
    {"baseline", required_argument, NULL, OPTION_BASELINE},
    {"dry-run", no_argument, NULL, OPTION_DRY_RUN},
    {"why", required_argument, NULL, OPTION_WHY},
    {"no-pack", no_argument, NULL, OPTION_NO_PACK},
    {"move-code", no_argument, NULL, OPTION_MOVE_CODE},
    {"no-invariant-position", no_argument, NULL, OPTION_NO_INVARIANT_POSITION},
    {"scalar-replacement", required_argument, NULL, OPTION_SCALAR_REPLACEMENT},
    {"skip", required_argument, NULL, OPTION_SKIP},
    {"print-after", required_argument, NULL, OPTION_PRINT_AFTER},
    {"strip-debug", no_argument, NULL, OPTION_STRIP_DEBUG},
    {"drop-unused", no_argument, NULL, OPTION_DROP_UNUSED},
    {"preserve-bindings", no_argument, NULL, OPTION_PRESERVE_BINDINGS},
    {"preserve-spec-constants", no_argument, NULL, OPTION_PRESERVE_SPEC_CONSTANTS},
    {"dedupe", no_argument, NULL, OPTION_DEDUPE},
    {"max-variants", required_argument, NULL, OPTION_MAX_VARIANTS},
    {"emit", required_argument, NULL, OPTION_EMIT},
    {"depfile", required_argument, NULL, OPTION_DEPFILE},
    {"stamp", required_argument, NULL, OPTION_STAMP},
    {"list-outputs", no_argument, NULL, OPTION_LIST_OUTPUTS},
    {"help", no_argument, NULL, OPTION_HELP},
    {"version", no_argument, NULL, OPTION_VERSION},
    {0},
};

static void set_thread_count(struct options *options, const char *value,
                             struct diagnostics *diagnostics)
{
    char *end = NULL;
    long count = strtol(value, &end, 10);
    if (*end != '\0' || count < 1 || count > MOST_THREADS)
        diagnose_error(diagnostics, place_of_program(),
                       "-j takes a number of threads from 1 to %d, not \"%s\"", MOST_THREADS,
                       value);
    else
        options->thread_count = (size_t)count;
}

static void set_split_limit(struct options *options, const char *value,
                            struct diagnostics *diagnostics)
{
    char *end = NULL;
    long long limit = strtoll(value, &end, 10);
    if (end == value || *end != '\0' || limit < 0)
        diagnose_error(
            diagnostics, place_of_program(),
            "--scalar-replacement takes a number of members, or 0 for no limit, not \"%s\"", value);
    else
        options->optimizer.scalar_replacement_limit =
            limit == 0 || limit > UINT32_MAX ? UINT32_MAX : (uint32_t)limit;
}

static void set_max_variants(struct options *options, const char *value,
                             struct diagnostics *diagnostics)
{
    char *end = NULL;
    long limit = strtol(value, &end, 10);
    if (*end != '\0' || limit < 1)
        diagnose_error(diagnostics, place_of_program(),
                       "--max-variants takes a number of versions from 1 up, not \"%s\"", value);
    else
        options->max_variants = (size_t)limit;
}

static void set_path(const char **path, const char *option, struct diagnostics *diagnostics)
{
    usage_set_once(path, option, optarg, diagnostics);
    if (is_standard_output(optarg) && strcmp(option, "--report") != 0)
        diagnose_error(diagnostics, place_of_program(),
                       "%s does not take - for a standard stream; if it is a path, write ./-",
                       option);
}

static void apply_option(struct options *options, int code, char **argv,
                         struct diagnostics *diagnostics)
{
    switch (code) {
    case OPTION_INPUT:
        options->inputs[options->input_count++] = optarg;
        break;
    case 'o':
        set_path(&options->output_folder, "-o", diagnostics);
        break;
    case OPTION_NAME:
        usage_set_once(&options->name, "--name", optarg, diagnostics);
        break;
    case OPTION_DEPTH_ONLY:
        options->is_depth_only = true;
        break;
    case 'j':
        set_thread_count(options, optarg, diagnostics);
        break;
    case 'q':
        options->quiet = true;
        break;
    case 'v':
        options->describes_each = true;
        break;
    case OPTION_DRY_RUN:
        options->dry_run = true;
        break;
    case OPTION_REPORT:
        set_path(&options->report_paths[options->report_count++], "--report", diagnostics);
        break;
    case OPTION_BUDGET:
        set_path(&options->budget_path, "--budget", diagnostics);
        break;
    case OPTION_BASELINE:
        set_path(&options->baseline_path, "--baseline", diagnostics);
        break;
    case OPTION_WHY:
        question_parse(&options->why, optarg, diagnostics);
        break;
    case OPTION_NO_PACK:
        options->optimizer.no_pack = true;
        break;
    case OPTION_MOVE_CODE:
        options->optimizer.move_code = true;
        break;
    case OPTION_NO_INVARIANT_POSITION:
        options->optimizer.no_invariant_position = true;
        break;
    case OPTION_SCALAR_REPLACEMENT:
        set_split_limit(options, optarg, diagnostics);
        break;
    case OPTION_SKIP:
        options->optimizer.skip = transformations_add(&options->skipped, optarg, true, diagnostics);
        break;
    case OPTION_PRINT_AFTER:
        options->optimizer.print_after =
            transformations_add(&options->printed, optarg, false, diagnostics);
        break;
    case OPTION_STRIP_DEBUG:
        options->optimizer.strip_debug = true;
        break;
    case OPTION_DROP_UNUSED:
        options->optimizer.drop_unused = true;
        break;
    case OPTION_PRESERVE_BINDINGS:
        options->optimizer.preserve_bindings = true;
        break;
    case OPTION_PRESERVE_SPEC_CONSTANTS:
        options->optimizer.preserve_spec_constants = true;
        break;
    case OPTION_DEDUPE:
        options->dedupe = true;
        break;
    case OPTION_MAX_VARIANTS:
        set_max_variants(options, optarg, diagnostics);
        break;
    case OPTION_EMIT:
        options->emit_c = strcmp(optarg, "c") == 0;
        if (!options->emit_c)
            diagnose_error(diagnostics, place_of_program(), "--emit takes \"c\", not \"%s\"",
                           optarg);
        break;
    case OPTION_DEPFILE:
        set_path(&options->depfile_path, "--depfile", diagnostics);
        break;
    case OPTION_STAMP:
        set_path(&options->stamp_path, "--stamp", diagnostics);
        break;
    case OPTION_LIST_OUTPUTS:
        options->list_outputs = options->dry_run = true;
        break;
    case 'h':
    case OPTION_HELP:
        options->action = ACTION_HELP;
        break;
    case OPTION_VERSION:
        options->action = ACTION_VERSION;
        break;
    default:
        usage_refuse_option(code, argv, diagnostics);
        break;
    }
}

static bool are_one_path(const char *path, const char *other)
{
    return path && other && file_is_same_target(path, other);
}

/* A clash that shows only once the files exist, as through a dangling link, is refused then. */
static void check_own_file(const struct options *options, const char *option, const char *path,
                           struct diagnostics *diagnostics)
{
    bool is_taken = are_one_path(path, options->baseline_path);
    for (size_t i = 0; i < options->report_count; i++)
        is_taken |= !is_standard_output(options->report_paths[i]) &&
                    are_one_path(path, options->report_paths[i]);
    if (is_taken)
        diagnose_error(diagnostics, place_of_program(),
                       "%s would overwrite the report %s; name another file", option, path);
}

static void check_build_files(const struct options *options, struct diagnostics *diagnostics)
{
    check_own_file(options, "--depfile", options->depfile_path, diagnostics);
    check_own_file(options, "--stamp", options->stamp_path, diagnostics);
    if (are_one_path(options->stamp_path, options->depfile_path))
        diagnose_error(diagnostics, place_of_program(),
                       "--stamp would overwrite the depfile %s; name another file",
                       options->depfile_path);
}

static void check_complete(const struct options *options, struct diagnostics *diagnostics)
{
    struct place place = place_of_program();
    if (options->input_count == 0)
        diagnose_error(diagnostics, place,
                       "no input; give manifests, or the SPIR-V modules of one pipeline");
    else if (!options->output_folder && (!options->dry_run || options->list_outputs))
        diagnose_error(diagnostics, place, "no output folder; add -o DIR");
    check_build_files(options, diagnostics);
}

bool options_parse(struct options *options, int argc, char **argv, struct diagnostics *diagnostics)
{
    *options = (struct options){.thread_count = platform_core_count()};
    if (!arguments_expand(&options->arguments, argc, argv, diagnostics))
        return false;
    argc = options->arguments.count;
    argv = options->arguments.words;
    /* The inputs gather at the front, over the arguments that have been read. */
    options->inputs = argv + 1;
    options->report_paths =
        storage_array(&options->arguments.storage, (size_t)argc, sizeof *options->report_paths);
    if (!options->report_paths) {
        diagnose_out_of_memory(diagnostics, place_of_program());
        return false;
    }
    int code = 0;
    while ((code = getopt_long(argc, argv, short_options, long_options, NULL)) != -1) {
        if (usage_check_value(code, argv, diagnostics))
            apply_option(options, code, argv, diagnostics);
        if (diagnostics->error_count > 0)
            return false;
    }
    /* What follows "--". */
    for (int i = optind; i < argc; i++)
        options->inputs[options->input_count++] = argv[i];

    options->dry_run |= options->why.stage && !options->output_folder;
    if (options->action == ACTION_OPTIMIZE)
        check_complete(options, diagnostics);
    options->has_colour = colour_is_wanted(options_summary_stream(options));
    return diagnostics->error_count == 0;
}

void options_free(struct options *options)
{
    arguments_free(&options->arguments);
    text_free(&options->skipped);
    text_free(&options->printed);
}

FILE *options_summary_stream(const struct options *options)
{
    for (size_t i = 0; i < options->report_count; i++)
        if (is_standard_output(options->report_paths[i]))
            return stderr;
    return stdout;
}

bool options_need_report(const struct options *options)
{
    return options->report_count > 0 && !options->list_outputs;
}

bool options_have_gates(const struct options *options)
{
    return (options->budget_path || options->baseline_path) && !options->list_outputs;
}

bool options_need_details(const struct options *options)
{
    return options_have_gates(options) || options->describes_each || options_need_report(options);
}
