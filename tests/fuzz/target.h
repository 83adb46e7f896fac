/* What each fuzz target defines, under libFuzzer's name. It aborts on a finding. */
#ifndef SPVLTO_FUZZ_TARGET_H
#define SPVLTO_FUZZ_TARGET_H

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static inline _Noreturn void report_finding(const char *what)
{
    (void)fprintf(stderr, "finding: %s\n", what);
    abort();
}

/* An aligned copy from malloc, followed by `padding` zero bytes. */
static inline void *copy_of(const void *data, size_t size, size_t padding)
{
    void *copy = calloc(size + padding ? size + padding : 1, 1);
    if (!copy)
        report_finding("out of memory");
    return memcpy(copy, data, size);
}

#endif
