/* The checking of one pipeline: its memory, and the verdict that ends it. */
#ifndef SPVLTO_VERIFY_TRIAL_H
#define SPVLTO_VERIFY_TRIAL_H

#include <setjmp.h>
#include <stddef.h>

#include "support/storage.h"

enum verdict_kind {
    VERDICT_SAME,
    VERDICT_DIFFERS,
    VERDICT_INVALID,
    VERDICT_BLANK,
    VERDICT_UNSUPPORTED,
    VERDICT_KIND_COUNT
};

struct verdict {
    enum verdict_kind kind;
    char detail[1024]; /* may quote names from modules, which are arbitrary bytes */
};

struct trial {
    struct storage storage;
    struct verdict verdict;
    jmp_buf on_verdict;
};

/* Sets the verdict and jumps to `on_verdict`. */
_Noreturn void conclude(struct trial *trial, enum verdict_kind kind, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* Zeroed memory that lasts as long as the trial. Never NULL. */
void *trial_array(struct trial *trial, size_t count, size_t element_size);

#define TRIAL_NEW(trial, type, count) ((type *)trial_array(trial, count, sizeof(type)))

/* A growing array. Zero is empty. */
#define LIST(type)                                                                                 \
    struct {                                                                                       \
        type *at;                                                                                  \
        size_t count, capacity;                                                                    \
    }

void *trial_grow(struct trial *trial, const void *items, size_t *capacity, size_t element_size);

#define APPEND(trial, list, item)                                                                  \
    do {                                                                                           \
        if ((list).count == (list).capacity)                                                       \
            (list).at = trial_grow(trial, (list).at, &(list).capacity, sizeof *(list).at);         \
        (list).at[(list).count] = (item);                                                          \
        (list).count++;                                                                            \
    } while (0)

#endif
