#include "cli/base/usage.h"

#include <getopt.h>
#include <limits.h>
#include <string.h>

void usage_set_once(const char **string, const char *option, const char *value, const char *program,
                    struct diagnostics *diagnostics)
{
    if (*string)
        diagnose_error(diagnostics, place_of_file(program), "%s is given twice; give it once",
                       option);
    else if (value[0] == '\0')
        diagnose_error(diagnostics, place_of_file(program), "%s needs a value", option);
    *string = value;
}

void usage_refuse_option(int code, char **argv, const char *program,
                         struct diagnostics *diagnostics)
{
    struct place place = place_of_file(program);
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
