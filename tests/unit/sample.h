/* A small vertex shader, as words, for tests that need no assembler. */
#ifndef SPVLTO_TESTS_SAMPLE_H
#define SPVLTO_TESTS_SAMPLE_H

#include "spvlto.h"

/*
 *     layout(location = 0) in vec4 a;
 *     layout(location = 3) out vec4 fog;
 *     void main() { fog = a; vec4 p = a; if (a.x < a.x) p = a * a; gl_Position = p; }
 */
extern const uint32_t sample_words[];
extern const size_t sample_word_count;

#endif
