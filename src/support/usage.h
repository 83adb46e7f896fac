/* The messages that all the programs give for a misused option. */
#ifndef SPVLTO_SUPPORT_USAGE_H
#define SPVLTO_SUPPORT_USAGE_H

#include "support/diagnostics.h"

/* For an option that may be given once, with a value that is not empty. */
void usage_set_once(const char **string, const char *option, const char *value,
                    struct diagnostics *diagnostics);

/* Call it after getopt_long(). Refuses a value that looks like an option, as in "-o --dry-run".
 * Such a value can still be joined to its option. */
bool usage_check_value(int code, char **argv, struct diagnostics *diagnostics);

/* For a `code` from getopt_long() that is no option. The short options must start with "-:", and
 * the codes of the long ones lie above UCHAR_MAX. */
void usage_refuse_option(int code, char **argv, struct diagnostics *diagnostics);

#endif
