#include "link/linker.h"

#include <stdarg.h>
#include <stdio.h>

void add_warning(struct linker *linker, const struct stage *stage, size_t word, const char *format,
                 ...)
{
    spvlto_error warning = {.stage = stage->given.name, .word = word};
    va_list values;
    va_start(values, format);
    vsnprintf(warning.message, sizeof warning.message, format, values);
    va_end(values);
    IR_PUSH(&linker->output.arena, linker->output.warnings, warning);
}
