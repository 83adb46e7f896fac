/* Nearness is Levenshtein distance, ignoring case, computed one row at a time. */
#include "cli/base/nearest_word.h"

#include <ctype.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* The rest of a longer known word, such as a pipeline's name, is not looked at. */
enum {
    MOST_LETTERS = 255
};

static size_t smaller(size_t left, size_t right)
{
    return left < right ? left : right;
}

static size_t edit_distance(const char *word, const char *known)
{
    size_t length = smaller(strlen(known), MOST_LETTERS);

    /* row[i] is the distance from the part of `word` seen so far to i letters of `known`. */
    size_t row[MOST_LETTERS + 1] = {0};
    for (size_t i = 0; i <= length; i++)
        row[i] = i;
    for (; *word; word++) {
        size_t diagonal = row[0]++;
        for (size_t i = 1; i <= length; i++) {
            bool differs = tolower((unsigned char)*word) != tolower((unsigned char)known[i - 1]);
            size_t replaced = diagonal + differs;
            diagonal = row[i];
            row[i] = smaller(replaced, smaller(row[i], row[i - 1]) + 1);
        }
    }
    return row[length];
}

const char *nearest_word(const char *word, const char *const *known)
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
