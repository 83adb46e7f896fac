/* Parses a file that the user gives as JSON, and explains the usual ways in which that fails. */
#ifndef SPVLTO_SUPPORT_JSON_DOCUMENT_H
#define SPVLTO_SUPPORT_JSON_DOCUMENT_H

#include "support/diagnostics.h"
#include "support/file.h"
#include "support/json/node.h"

/* The words for what a file should be. */
struct document_kind {
    const char *noun;        /* such as "budget" */
    const char *expected;    /* such as "a budget" */
    const char *if_not_json; /* a whole message */
};

/* The root, which borrows `contents`. Release its value with json_decref(); it is NULL after an
 * error. */
struct node document_parse(const struct document_kind *kind, const char *path,
                           const struct file_contents *contents, struct diagnostics *diagnostics);

/*
 * A JSON text that is parsed one value at a time, because a tree of all of it would be too large.
 */
struct document {
    const struct document_kind *kind;
    struct cursor cursor; /* at the next piece */
    const char *end;
    struct diagnostics *diagnostics;
};

/* Borrows `contents`. Returns false after an error. */
bool document_open(struct document *document, const struct document_kind *kind, const char *path,
                   const struct file_contents *contents, struct diagnostics *diagnostics);

/* The next value, as document_parse() returns it. */
struct node document_take_value(struct document *document);

/* Takes a bracket, a comma or a colon, if that comes next. */
bool document_take_sign(struct document *document, char sign);

static inline bool document_is_at_end(const struct document *document)
{
    return document->cursor.at == document->end;
}

#endif
