/* Colour for a terminal. Nothing is said by colour alone. */
#ifndef SPVLTO_SUPPORT_COLOUR_H
#define SPVLTO_SUPPORT_COLOUR_H

#include <stdio.h>

#include "support/text.h"

/* The terminal's own numbers. */
enum colour {
    COLOUR_NONE = 0,
    COLOUR_BOLD = 1,
    COLOUR_RED = 31,
    COLOUR_GREEN = 32,
    COLOUR_YELLOW = 33,
    COLOUR_MAGENTA = 35,
    COLOUR_CYAN = 36
};

/* A text, and whether it is going where colour is wanted. */
struct pen {
    struct text *text;
    bool has_colour;
};

bool colour_is_wanted(FILE *stream);

/* Holds until COLOUR_NONE is set. */
void colour_set(struct pen pen, enum colour colour);

#endif
