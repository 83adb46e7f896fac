/*
 * Writes JSON straight into a text, on one line. A report has millions of values, and a tree of
 * them would take longer to build than the optimizer runs.
 *
 * `key` is a plain word inside an object, and NULL inside an array. Commas come by themselves.
 */
#ifndef SPVLTO_SUPPORT_JSON_JSON_TEXT_H
#define SPVLTO_SUPPORT_JSON_JSON_TEXT_H

#include "support/text.h"

/* `bracket` is '{' or '[', and then '}' or ']'. */
void json_text_open(struct text *text, const char *key, char bracket);
void json_text_close(struct text *text, char bracket);

/* Arbitrary bytes, or NULL for null. */
void json_text_string(struct text *text, const char *key, const char *string);
void json_text_count(struct text *text, const char *key, size_t count);

/* `value` is JSON already. */
void json_text_literal(struct text *text, const char *key, const char *value);

#endif
