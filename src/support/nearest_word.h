/* Finds what a misspelt word was meant to be. */
#ifndef SPVLTO_SUPPORT_NEAREST_WORD_H
#define SPVLTO_SUPPORT_NEAREST_WORD_H

/* The known word that is most like `word`, or NULL if none is like it. `known` ends in NULL. */
const char *nearest_word(const char *word, const char *const *known);

#endif
