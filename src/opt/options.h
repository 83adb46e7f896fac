/* spirv-opt's command line, which getopt cannot read: it has flags such as -Os and -Oconfig=FILE.
 */
#ifndef SPVLTO_OPT_OPTIONS_H
#define SPVLTO_OPT_OPTIONS_H

#include "opt/request.h"

/* Returns false after an error. Either way, the request's storage is the caller's to free. */
bool options_parse(struct request *request, int argc, char **argv);

void options_describe(struct text *help);

#endif
