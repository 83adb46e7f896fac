/* An input is modules, one after another. The last word of each header holds its settings. */
#ifndef SPVLTO_FUZZ_MODULES_H
#define SPVLTO_FUZZ_MODULES_H

#include "ir/binary/binary.h"

enum {
    MAX_MODULES = 6,
    BOUND_WORD = 3,
    SETTINGS_WORD = 4
};

/* Module N is the words from starts[N] up to starts[N + 1]. */
struct modules {
    size_t starts[MAX_MODULES + 1];
    size_t count;
};

/* Each has a whole header. */
static inline struct modules find_modules(const uint32_t *words, size_t word_count)
{
    struct modules modules = {0};
    for (size_t at = 0; at + IR_HEADER_WORDS <= word_count && modules.count < MAX_MODULES; at++) {
        if (at == 0 || words[at] == SpvMagicNumber) {
            modules.starts[modules.count++] = at;
            at += IR_HEADER_WORDS - 1;
        }
    }
    modules.starts[modules.count] = word_count;
    return modules;
}

#endif
