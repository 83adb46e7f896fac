/* Nearness is Levenshtein distance, ignoring case, computed one row at a time. */
#include "cli/spelling.h"

#include <assert.h>
#include <ctype.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

enum {
    LONGEST_KNOWN_WORD = 31
};

static size_t smaller(size_t left, size_t right)
{
    return left < right ? left : right;
}

static size_t edit_distance(const char *word, const char *known)
{
    size_t length = strlen(known);
    assert(length <= LONGEST_KNOWN_WORD);

    /* row[i] is the distance from the part of `word` seen so far to i letters of `known`. */
    size_t row[LONGEST_KNOWN_WORD + 1] = {0};
    for (size_t i = 0; i <= length; i++)
        row[i] = i;
    for (; *word; word++) {
        size_t diagonal = row[0]++;
        for (size_t i = 1; i <= length; i++) {
            size_t replaced = diagonal + (tolower((unsigned char)*word) != known[i - 1]);
            diagonal = row[i];
            row[i] = smaller(replaced, smaller(row[i], row[i - 1]) + 1);
        }
    }
    return row[length];
}

const char *spelling_nearest(const char *word, const char *const *known)
{
    const char *nearest = *known;
    size_t least = SIZE_MAX;
    for (; *known; known++) {
        size_t distance = edit_distance(word, *known);
        if (distance < least) {
            least = distance;
            nearest = *known;
        }
    }
    return nearest;
}
