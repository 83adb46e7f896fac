#include "support/usage.h"

#include <ctype.h>
#include <getopt.h>
#include <limits.h>
#include <string.h>

void usage_set_once(const char **string, const char *option, const char *value,
                    struct diagnostics *diagnostics)
{
    if (*string)
        diagnose_error(diagnostics, place_of_program(), "%s is given twice; give it once", option);
    else if (value[0] == '\0')
        diagnose_error(diagnostics, place_of_program(), "%s needs a value", option);
    *string = value;
}

bool usage_check_value(int code, char **argv, struct diagnostics *diagnostics)
{
    bool has_separate_value = code != 1 && code != '?' && optarg && optarg == argv[optind - 1];
    if (!has_separate_value || optarg[0] != '-' || !optarg[1] || isdigit((unsigned char)optarg[1]))
        return true;
    diagnose_error(diagnostics, place_of_program(),
                   "%s needs a value, but %s is an option; if it is a path, write ./%s",
                   argv[optind - 2], optarg, optarg);
    return false;
}

void usage_refuse_option(int code, char **argv, struct diagnostics *diagnostics)
{
    struct place place = place_of_program();
    const char *argument = argv[optind - 1];
    if (code == ':' && !strchr(argument, '=')) /* MinGW gives ':' for an unwanted value too */
        diagnose_error(diagnostics, place, "%s needs a value", argument);
    else if (optopt > UCHAR_MAX)
        diagnose_error(diagnostics, place, "%s: this option takes no value", argument);
    else if (optopt != 0)
        diagnose_error(diagnostics, place, "unknown option -%c", optopt);
    else
        diagnose_error(diagnostics, place, "unknown option %s", argument);
}
