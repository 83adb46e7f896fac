#include "support/colour.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "support/platform.h"

bool colour_is_wanted(FILE *stream)
{
    const char *refusal = getenv("NO_COLOR");
    const char *terminal = getenv("TERM");
    return isatty(fileno(stream)) && !(refusal && *refusal) &&
           !(terminal && strcmp(terminal, "dumb") == 0) &&
           (!PLATFORM_IS_WINDOWS || platform_prepare_terminal());
}

void colour_set(struct pen pen, enum colour colour)
{
    if (pen.has_colour)
        text_printf(pen.text, "\033[%dm", (int)colour);
}
