/* The verification of one pipeline: its memory, and the verdict that ends it. */
#ifndef SPVLTO_VERIFY_VERIFICATION_H
#define SPVLTO_VERIFY_VERIFICATION_H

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

struct verification {
    struct storage storage;
    struct verdict verdict;
    jmp_buf on_verdict;
};

/* Sets the verdict and jumps to `on_verdict`. */
_Noreturn void conclude(struct verification *verification, enum verdict_kind kind,
                        const char *format, ...) PRINTF_LIKE(3, 4);

/* Zeroed memory that lasts as long as the verification. Never NULL. */
void *verification_array(struct verification *verification, size_t count, size_t element_size);

#define VERIFICATION_NEW(verification, type, count)                                                \
    ((type *)verification_array(verification, count, sizeof(type)))

/* A growing array. Zero is empty. */
#define LIST(type)                                                                                 \
    struct {                                                                                       \
        type *at;                                                                                  \
        size_t count, capacity;                                                                    \
    }

void *verification_grow(struct verification *verification, const void *items, size_t *capacity,
                        size_t element_size);

#define APPEND(verification, list, item)                                                           \
    do {                                                                                           \
        if ((list).count == (list).capacity)                                                       \
            (list).at =                                                                            \
                verification_grow(verification, (list).at, &(list).capacity, sizeof *(list).at);   \
        (list).at[(list).count] = (item);                                                          \
        (list).count++;                                                                            \
    } while (0)

#endif
