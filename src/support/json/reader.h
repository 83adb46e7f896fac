/*
 * Checked access to the values of a document. A function that finds the wrong thing reports it at
 * its place and returns a harmless result, so reading goes on and one run shows every mistake.
 */
#ifndef SPVLTO_SUPPORT_JSON_READER_H
#define SPVLTO_SUPPORT_JSON_READER_H

#include <stdbool.h>
#include <stddef.h>

#include "support/diagnostics.h"
#include "support/json/node.h"
#include "support/storage.h"

struct reader {
    const char *path;
    struct storage *storage; /* owns what is read */
    struct diagnostics *diagnostics;
};

/* Returns `holds`. If false, reports that `expected`, such as "a list", belongs here. */
bool reader_expect(struct reader *reader, const struct node *node, bool holds,
                   const char *expected);

/* Reports an unknown `what`, such as "key". `meant` is the word to suggest, or NULL. */
void reader_refuse_word(struct reader *reader, struct place place, const char *what,
                        const char *word, const char *meant, const char *const *known);

/* The index of a member's key in `known`, or -1. `known` ends in NULL. */
int reader_key(struct reader *reader, const struct node *member, const char *const *known);

/*
 * The position of a string in `words`, counted from 1, or 0 if it is not there. `words` ends in
 * NULL.
 */
unsigned reader_choice(struct reader *reader, const struct node *node, const char *const *words);

/* Accepts the number 1. `noun` is such as "manifest". */
void reader_version(struct reader *reader, const struct node *node, const char *noun);

bool reader_boolean(struct reader *reader, const struct node *node);

/* A copy of a string that is not empty, or NULL. */
const char *reader_string(struct reader *reader, const struct node *node, const char *expected);

/* Zeroed room for the elements of a list, or NULL. */
void *reader_list(struct reader *reader, const struct node *node, size_t element_size,
                  const char *expected);

#endif
