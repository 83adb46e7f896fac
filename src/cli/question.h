/* What --why asks about. */
#ifndef SPVLTO_CLI_QUESTION_H
#define SPVLTO_CLI_QUESTION_H

#include "spvlto.h"
#include "support/diagnostics.h"

struct question {
    spvlto_stage_kind stage; /* SPVLTO_STAGE_ANY: nothing */
    spvlto_output output;
    const char *spelling; /* of the output */
};

/* Reads STAGE:OUTPUT, and borrows it. */
void question_parse(struct question *question, const char *value, struct diagnostics *diagnostics);

#endif
