/* The command line. One table describes the options to getopt_long() and in the help. */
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

enum {
    MOST_THREADS = 1024
};

/* One option, as the user gave it. */
struct given {
    const char *name, *value;
    void *field; /* the member of `options` that the option's row names */
    struct options *options;
    struct diagnostics *diagnostics;
};

static void refuse_value(struct given given, const char *expected)
{
    diagnose_error(given.diagnostics, place_of_program(), "%s takes %s, not \"%s\"", given.name,
                   expected, given.value);
}

static void set_flag(struct given given)
{
    *(bool *)given.field = true;
}

static void set_string(struct given given)
{
    usage_set_once(given.field, given.name, given.value, given.diagnostics);
}

static void set_path(struct given given)
{
    set_string(given);
    if (is_standard_output(given.value))
        diagnose_error(given.diagnostics, place_of_program(),
                       "%s does not take - for a standard stream; if it is a path, write ./-",
                       given.name);
}

static void add_report(struct given given)
{
    given.field = &given.options->report_paths[given.options->report_count++];
    set_string(given);
}

static void set_threads(struct given given)
{
    char *end = NULL;
    long count = strtol(given.value, &end, 10);
    if (*end != '\0' || count < 1 || count > MOST_THREADS)
        diagnose_error(given.diagnostics, place_of_program(),
                       "-j takes a number of threads from 1 to %d, not \"%s\"", MOST_THREADS,
                       given.value);
    *(size_t *)given.field = (size_t)count;
}

static void set_member_limit(struct given given)
{
    char *end = NULL;
    long long limit = strtoll(given.value, &end, 10);
    if (end == given.value || *end != '\0' || limit < 0)
        refuse_value(given, "a number of members, or 0 for no limit");
    *(uint32_t *)given.field = limit == 0 || limit > UINT32_MAX ? UINT32_MAX : (uint32_t)limit;
}

static void set_max_variants(struct given given)
{
    char *end = NULL;
    long limit = strtol(given.value, &end, 10);
    if (*end != '\0' || limit < 1)
        refuse_value(given, "a number of versions from 1 up");
    *(size_t *)given.field = (size_t)limit;
}

static void set_goal(struct given given)
{
    if (strcmp(given.value, "s") == 0)
        set_flag(given);
    else
        refuse_value(given, "only s, as in -Os");
}

static void set_emit(struct given given)
{
    if (strcmp(given.value, "c") != 0)
        refuse_value(given, "\"c\"");
    set_flag(given);
}

static void set_question(struct given given)
{
    question_parse(given.field, given.value, given.diagnostics);
}

static void add_skipped(struct given given)
{
    given.options->optimizer.skip =
        transformations_add(given.field, given.value, true, given.diagnostics);
}

static void add_printed(struct given given)
{
    given.options->optimizer.print_after =
        transformations_add(given.field, given.value, false, given.diagnostics);
}

static void ask_for_help(struct given given)
{
    *(enum action *)given.field = ACTION_HELP;
}

static void ask_for_version(struct given given)
{
    *(enum action *)given.field = ACTION_VERSION;
}

#define FIELD(member) offsetof(struct options, member)

static const struct option_row {
    const char *name;
    const char *value; /* as the help calls it; "" if the option takes none */
    void (*apply)(struct given given);
    size_t field;
    const char *help;
} rows[] = {
    {"-o", "DIR", set_path, FIELD(output_folder),
     "write DIR/NAME/{vert,frag,...}.spv and pipeline.json"},
    {"--name", "NAME", set_string, FIELD(name), "without a manifest: name the pipeline"},
    {"--depth-only", "", set_flag, FIELD(is_depth_only),
     "without a manifest: there is no fragment stage"},
    {"-j", "N", set_threads, FIELD(thread_count), "use N threads (default: the number of cores)"},
    {"-q", "", set_flag, FIELD(quiet), "print no summary"},
    {"-v", "", set_flag, FIELD(describes_each), "summarize each pipeline of a batch in full"},
    {"--report", "FILE", add_report, FIELD(report_paths),
     "write JSON, or a page if *.html; - is stdout; repeatable"},
    {"--budget", "FILE", set_path, FIELD(budget_path),
     "fail if a pipeline exceeds the limits in FILE"},
    {"--baseline", "REPORT", set_path, FIELD(baseline_path),
     "print what grew since an earlier JSON report"},
    {"--dry-run", "", set_flag, FIELD(dry_run), "report, but write no modules; needs no -o"},
    {"--why", "STAGE:OUTPUT", set_question, FIELD(why),
     "say what keeps an output alive; needs no -o"},
    {"--no-pack", "", set_flag, FIELD(optimizer.no_pack),
     "surviving varyings keep their Location and Component"},
    {"--move-code", "", set_flag, FIELD(optimizer.move_code),
     "move arithmetic between stages; changes rounding"},
    {"--fast-math", "", set_flag, FIELD(optimizer.fast_math),
     "reorder arithmetic; changes how positions round"},
    {"--no-invariant-position", "", set_flag, FIELD(optimizer.no_invariant_position),
     "do not make Position Invariant; a prepass may then differ"},
    {"--scalar-replacement", "N", set_member_limit, FIELD(optimizer.scalar_replacement_limit),
     "split locals of up to N members (default: 100; 0: any)"},
    {"--skip", "NAME,...", add_skipped, FIELD(skipped), "leave out these transformations"},
    {"--print-after", "NAME,...", add_printed, FIELD(printed),
     "show each stage's code after these transformations"},
    {"--strip-debug", "", set_flag, FIELD(optimizer.strip_debug),
     "drop names, source text, lines and debug info"},
    {"--drop-unused", "", set_flag, FIELD(optimizer.drop_unused),
     "remove unused declarations; changes what reflection sees"},
    {"-O", "s", set_goal, FIELD(optimizer.optimize_size),
     "for shipping: --drop-unused, and trim uniform blocks"},
    {"--canonicalize-ids", "", set_flag, FIELD(optimizer.canonicalize_ids),
     "number ids so that similar modules compress together"},
    {"--preserve-bindings", "", set_flag, FIELD(optimizer.preserve_bindings),
     "with --drop-unused, keep descriptors and push constants"},
    {"--preserve-spec-constants", "", set_flag, FIELD(optimizer.preserve_spec_constants),
     "with --drop-unused, keep specialization constants"},
    {"--dedupe", "", set_flag, FIELD(dedupe), "write each distinct module once, in DIR/modules"},
    {"--max-variants", "K", set_max_variants, FIELD(max_variants),
     "make at most K versions of a module that pipelines share"},
    {"--emit", "c", set_emit, FIELD(emit_c),
     "also write DIR/NAME/pipeline.h, with uint32_t arrays"},
    {"--depfile", "FILE", set_path, FIELD(depfile_path), "write dependencies for Make and Ninja"},
    {"--stamp", "FILE", set_path, FIELD(stamp_path), "touch FILE after a run without errors"},
    {"--list-outputs", "", set_flag, FIELD(list_outputs),
     "print the files that would be written, and write none"},
    {"-h", "", ask_for_help, FIELD(action), "the same as --help"},
    {"--help", "", ask_for_help, FIELD(action), "print this help"},
    {"--version", "", ask_for_version, FIELD(action),
     "print the version and the SPIR-V grammar it knows"},
};

enum {
    ROW_COUNT = sizeof rows / sizeof *rows,
    CODE_OF_INPUT = 1,
    FIRST_LONG_CODE = UCHAR_MAX + 1,
    HELP_COLUMN = 29
};

void options_print_help(void)
{
    puts("Usage: spvlto [options] MANIFEST... -o DIR\n"
         "       spvlto [options] sky.vert.spv sky.frag.spv -o DIR\n"
         "       spvlto init DIR [-o FILE]    (draft a manifest from a folder of modules)\n"
         "       spvlto init GAME.foz... [--specialize] -o FILE    (or from captures)\n"
         "\n"
         "Optimizes the SPIR-V modules of each Vulkan pipeline together. An optimized\n"
         "module works only with the partners that it was listed with.\n"
         "\n"
         "Options:");
    for (const struct option_row *row = rows; row != rows + ROW_COUNT; row++) {
        int width = printf("  %s%s%s", row->name, row->apply == set_goal ? "" : " ", row->value);
        printf("%*s%s\n", HELP_COLUMN - width, "", row->help);
    }
    puts("  @FILE                      read further arguments from FILE\n"
         "\n"
         "A manifest is JSON, with paths relative to itself:\n"
         "  { \"name\": \"sky\", \"stages\": [\"sky.vert.spv\", \"sky.frag.spv\"] }\n"
         "\n"
         "Exit status: 0 done, 1 bad input, 2 bad usage.");
}

/* What getopt_long() returns for the option. */
static int code_of(const struct option_row *row)
{
    return row->name[1] == '-' ? FIRST_LONG_CODE + (int)(row - rows) : row->name[1];
}

struct getopt_tables {
    char letters[sizeof "-:" + 2 * (size_t)ROW_COUNT];
    struct option long_options[ROW_COUNT + 1];
};

static struct getopt_tables make_getopt_tables(void)
{
    /* With "-", inputs are returned in order, as CODE_OF_INPUT. With ":", nothing is printed. */
    struct getopt_tables tables = {.letters = "-:"};
    char *letter = strchr(tables.letters, '\0');
    struct option *long_option = tables.long_options;
    for (const struct option_row *row = rows; row != rows + ROW_COUNT; row++) {
        int has_arg = row->value[0] ? required_argument : no_argument;
        if (code_of(row) >= FIRST_LONG_CODE) {
            *long_option++ = (struct option){row->name + 2, has_arg, NULL, code_of(row)};
        } else {
            *letter++ = row->name[1];
            if (has_arg == required_argument)
                *letter++ = ':';
        }
    }
    return tables;
}

static void apply_option(struct options *options, int code, char **argv,
                         struct diagnostics *diagnostics)
{
    const struct option_row *row = rows;
    while (row != rows + ROW_COUNT && code_of(row) != code)
        row++;
    if (row != rows + ROW_COUNT)
        row->apply(
            (struct given){row->name, optarg, (char *)options + row->field, options, diagnostics});
    else if (code == CODE_OF_INPUT)
        options->inputs[options->input_count++] = optarg;
    else
        usage_refuse_option(code, argv, diagnostics);
}

static bool are_one_path(const char *path, const char *other)
{
    return path && other && file_is_same_target(path, other);
}

/*
 * Some clashes show only once the files exist, as through a dangling link. Those are refused when
 * the files are written.
 */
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
    /* The inputs are collected at the front of `argv`, over arguments that have been read. */
    options->inputs = argv + 1;
    options->report_paths =
        storage_array(&options->arguments.storage, (size_t)argc, sizeof *options->report_paths);
    if (!options->report_paths) {
        diagnose_out_of_memory(diagnostics, place_of_program());
        return false;
    }
    struct getopt_tables tables = make_getopt_tables();
    int code = 0;
    while ((code = getopt_long(argc, argv, tables.letters, tables.long_options, NULL)) != -1) {
        if (usage_check_value(code, argv, diagnostics))
            apply_option(options, code, argv, diagnostics);
        if (diagnostics->error_count > 0)
            return false;
    }
    /* What follows "--". */
    for (int i = optind; i < argc; i++)
        options->inputs[options->input_count++] = argv[i];

    options->dry_run |= options->list_outputs || (options->why.stage && !options->output_folder);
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
