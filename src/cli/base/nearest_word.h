/* Finds what a misspelt word was meant to be. */
#ifndef SPVLTO_CLI_BASE_NEAREST_WORD_H
#define SPVLTO_CLI_BASE_NEAREST_WORD_H

/* The known word that the fewest edits make of `word`. `known` ends in NULL, and is not empty. */
const char *nearest_word(const char *word, const char *const *known);

#endif
