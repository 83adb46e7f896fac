/* Finds what a misspelt word was meant to be. */
#ifndef SPVLTO_CLI_SPELLING_H
#define SPVLTO_CLI_SPELLING_H

/* The known word that the fewest edits make of `word`. `known` ends in NULL, and is not empty. */
const char *spelling_nearest(const char *word, const char *const *known);

#endif
