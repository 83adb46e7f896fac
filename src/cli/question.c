#include "cli/question.h"

#include <stdlib.h>
#include <string.h>

#include "manifest/spelling.h"

void question_parse(struct question *question, const char *value, struct diagnostics *diagnostics)
{
    if (question->stage) {
        diagnose_error(diagnostics, place_of_program(), "--why is given twice; give it once");
        return;
    }
    size_t length = strcspn(value, ":");
    question->stage = (spvlto_stage_kind)spelling_look_up(&stage_vocabulary, value, length);
    question->spelling = value[length] ? value + length + 1 : "";
    const char *output = question->spelling;
    if (!question->stage || !*output)
        diagnose_error(diagnostics, place_of_program(),
                       "--why takes STAGE:OUTPUT, such as vertex:fog or tese:3, not \"%s\"; the "
                       "stages are vertex, tess_control, tess_evaluation, geometry, task, mesh "
                       "and fragment",
                       value);
    unsigned long long location = strtoull(output, NULL, 10);
    if (output[strspn(output, "0123456789")] == '\0' && location <= UINT32_MAX)
        question->output.location = (uint32_t)location;
    else
        question->output.name = output;
}
