/* Names from modules, manifests and file systems are arbitrary bytes. These make text of them. */
#ifndef SPVLTO_SUPPORT_ESCAPE_H
#define SPVLTO_SUPPORT_ESCAPE_H

#include <stdbool.h>
#include <stddef.h>

#include "support/text.h"

/* Appends `name`, with control characters and bytes that are not UTF-8 written as \xNN. */
void escape_for_terminal(struct text *text, const char *name);

/* The same, with spaces after it up to `width` characters. */
void escape_padded(struct text *text, const char *name, size_t width);

/* Appends a JSON string in ASCII, with U+FFFD for each byte that is not UTF-8. It has no '<', and
 * so can stand inside a page's script element. */
void escape_as_json(struct text *text, const char *name);

/* Appends `name` as a reader of that JSON gets it back, with U+FFFD in the same places. */
void escape_as_utf8(struct text *text, const char *name);

bool is_utf8(const char *name);

/* Whether escape_as_json() only puts it in quotes. */
bool is_plain_json(const char *name);

#endif
