/*
 * Two words are alike if at most a third of their letters need an edit, or if one contains the
 * other. An edit adds, drops or replaces a letter, or swaps two neighbours. Case is ignored.
 */
#include "support/nearest_word.h"

#include <ctype.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>
#include <strings.h>

enum {
    MOST_LETTERS = 255, /* the rest of a longer word is not looked at */
    LETTERS_PER_EDIT = 3,
    SHORTEST_PART = 4
};

static size_t smaller(size_t left, size_t right)
{
    return left < right ? left : right;
}

static bool same_letter(char left, char right)
{
    return tolower((unsigned char)left) == tolower((unsigned char)right);
}

static size_t edit_distance(const char *word, const char *known)
{
    size_t length = smaller(strlen(known), MOST_LETTERS);

    /* rows[n % 3][i] is the distance from n letters of `word` to i letters of `known`. */
    size_t rows[3][MOST_LETTERS + 1] = {0};
    for (size_t i = 0; i <= length; i++)
        rows[0][i] = i;
    size_t n = 0;
    while (word[n] && n < MOST_LETTERS) {
        n++;
        size_t *row = rows[n % 3];
        const size_t *above = rows[(n - 1) % 3];
        row[0] = n;
        for (size_t i = 1; i <= length; i++) {
            size_t replaced = above[i - 1] + !same_letter(word[n - 1], known[i - 1]);
            row[i] = smaller(replaced, smaller(above[i], row[i - 1]) + 1);
            if (n > 1 && i > 1 && same_letter(word[n - 1], known[i - 2]) &&
                same_letter(word[n - 2], known[i - 1]))
                row[i] = smaller(row[i], rows[(n - 2) % 3][i - 2] + 1);
        }
    }
    return rows[n % 3][length];
}

static bool contains(const char *whole, const char *part)
{
    size_t length = strlen(part);
    for (; length >= SHORTEST_PART && *whole; whole++)
        if (strncasecmp(whole, part, length) == 0)
            return true;
    return false;
}

const char *nearest_word(const char *word, const char *const *known)
{
    const char *nearest = NULL;
    size_t least = SIZE_MAX;
    for (; *known; known++) {
        size_t distance = edit_distance(word, *known);
        size_t letters = distance * LETTERS_PER_EDIT;
        if (distance < least && (letters <= strlen(word) || letters <= strlen(*known) ||
                                 contains(word, *known) || contains(*known, word))) {
            least = distance;
            nearest = *known;
        }
    }
    return nearest;
}
