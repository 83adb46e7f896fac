/* What a command line asks for. */
#ifndef SPVLTO_OPT_REQUEST_H
#define SPVLTO_OPT_REQUEST_H

#include "spvlto.h"
#include "support/diagnostics.h"
#include "support/storage.h"

enum action {
    ACTION_RUN,
    ACTION_HELP,
    ACTION_VERSION
};

/* A value of --target-env. */
struct environment {
    const char *name;
    uint32_t minor_version; /* of the newest SPIR-V that it takes */
    bool can_optimize;
};

struct request {
    enum action action;
    const char *input; /* NULL or "-": standard input */
    const char *output;
    spvlto_options options;
    const struct environment *environment; /* or NULL */
    bool skips_validation;
    struct storage storage; /* holds the lists in `options`, and the words of each -Oconfig file */
    struct diagnostics diagnostics;
};

#endif
