/* getopt_long() splits the arguments; this checks them and words the errors. */
#include "verify/options.h"

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>

#include "support/platform.h"
#include "support/usage.h"
#include "verify/compare/comparison.h"

const char program_name[] = PROGRAM_NAME;

#define DEFAULT_PICTURE_FOLDER "spvlto-differences"

enum {
    DEFAULT_SEED = 1,
    DEFAULT_TIMEOUT_SECONDS = 120,
    MOST_WORKERS = 256,
    MOST_ROUNDS = 1000000,
    MOST_SECONDS = 1000000
};

enum option_code {
    OPTION_INPUT = 1,
    OPTION_AGAINST = UCHAR_MAX + 1,
    OPTION_DEVICE,
    OPTION_STRICT,
    OPTION_SEED,
    OPTION_ROUNDS,
    OPTION_TIMEOUT,
    OPTION_PICTURES,
    OPTION_HELP,
    OPTION_VERSION
};

/* The "-" returns inputs in order, as OPTION_INPUT. The ":" leaves the messages to us. */
static const char short_options[] = "-:j:qh";

static const struct option long_options[] = {
    {"against", required_argument, NULL, OPTION_AGAINST},
    {"device", required_argument, NULL, OPTION_DEVICE},
    {"strict", no_argument, NULL, OPTION_STRICT},
    {"seed", required_argument, NULL, OPTION_SEED},
    {"rounds", required_argument, NULL, OPTION_ROUNDS},
    {"timeout", required_argument, NULL, OPTION_TIMEOUT},
    {"pictures", required_argument, NULL, OPTION_PICTURES},
    {"help", no_argument, NULL, OPTION_HELP},
    {"version", no_argument, NULL, OPTION_VERSION},
    {0},
};

void options_print_help(void)
{
    printf("Usage: " PROGRAM_NAME " [options] MANIFEST... --against DIR\n"
           "       " PROGRAM_NAME " [options] MODULE --against MODULE\n"
           "       " PROGRAM_NAME " [options] MODULE|FOLDER... --against DIR\n"
           "\n"
           "Runs each pipeline or module and its optimized version with the same inputs,\n"
           "and gives a verdict: same, differs, invalid, blank or unsupported.\n"
           "\n"
           "Options:\n"
           "  --against DIR      the folder or module that the optimizer wrote\n"
           "  --device NAME      draw on the device whose name contains NAME\n"
           "                     (default: a software device, else the first)\n"
           "  --strict           blank and unsupported fail too\n"
           "  --seed N           choose other inputs (default: %d)\n"
           "  --rounds N         draw with N sets of inputs (default: %d)\n"
           "  --timeout SECONDS  give up on a version after this long (default: %d)\n"
           "  --pictures DIR     where differences are pictured (default: %s)\n"
           "  -j N               use N processes (default: the number of cores)\n"
           "  -q                 list only the pipelines that are not the same\n"
           "  -h, --help         print this help\n"
           "  --version          print the version\n"
           "\n"
           "Exit status: 0 passed, 1 bad input or a failed check, 2 bad usage.\n",
           DEFAULT_SEED, DEFAULT_ROUNDS, DEFAULT_TIMEOUT_SECONDS, DEFAULT_PICTURE_FOLDER);
}

static uint64_t read_number(const char *option, uint64_t least, uint64_t most,
                            struct diagnostics *diagnostics)
{
    char *end = NULL;
    errno = 0;
    uintmax_t number = strtoumax(optarg, &end, 10);
    if (!isdigit((unsigned char)optarg[0]) || *end || errno || number < least || number > most)
        diagnose_error(diagnostics, place_of_program(),
                       "%s takes a number from %" PRIu64 " to %" PRIu64 ", not \"%s\"", option,
                       least, most, optarg);
    return number;
}

static void apply_option(struct options *options, int code, char **argv,
                         struct diagnostics *diagnostics)
{
    switch (code) {
    case OPTION_INPUT:
        options->inputs[options->input_count++] = optarg;
        break;
    case OPTION_AGAINST:
        usage_set_once(&options->against, "--against", optarg, diagnostics);
        break;
    case OPTION_DEVICE:
        usage_set_once(&options->device, "--device", optarg, diagnostics);
        break;
    case OPTION_PICTURES:
        usage_set_once(&options->picture_folder, "--pictures", optarg, diagnostics);
        break;
    case OPTION_SEED:
        options->seed = read_number("--seed", 0, UINT64_MAX, diagnostics);
        break;
    case OPTION_ROUNDS:
        options->rounds = (uint32_t)read_number("--rounds", 1, MOST_ROUNDS, diagnostics);
        break;
    case OPTION_TIMEOUT:
        options->timeout_seconds = (unsigned)read_number("--timeout", 1, MOST_SECONDS, diagnostics);
        break;
    case 'j':
        options->worker_count = (size_t)read_number("-j", 1, MOST_WORKERS, diagnostics);
        break;
    case OPTION_STRICT:
        options->strict = true;
        break;
    case 'q':
        options->quiet = true;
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

static void check_complete(const struct options *options, struct diagnostics *diagnostics)
{
    struct place place = place_of_program();
    if (options->input_count == 0)
        diagnose_error(diagnostics, place, "no input; give the original manifests or modules");
    else if (!options->against)
        diagnose_error(diagnostics, place, "nothing to compare with; add --against DIR");
}

bool options_parse(struct options *options, int argc, char **argv, struct diagnostics *diagnostics)
{
    *options = (struct options){
        .inputs = argv + 1,
        .worker_count = platform_core_count(),
        .seed = DEFAULT_SEED,
        .rounds = DEFAULT_ROUNDS,
        .timeout_seconds = DEFAULT_TIMEOUT_SECONDS,
    };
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

    if (!options->picture_folder)
        options->picture_folder = DEFAULT_PICTURE_FOLDER;
    if (options->action == ACTION_VERIFY)
        check_complete(options, diagnostics);
    return diagnostics->error_count == 0;
}
