/* A small pipeline, as words, for tests that need no assembler. */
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

/*
 *     layout(location = 3) in vec4 fog;
 *     layout(location = 0) out float color;
 *     void main() { color = fog.y; }
 */
extern const uint32_t sample_fragment_words[];
extern const size_t sample_fragment_word_count;

spvlto_stage sample_stage(void);
spvlto_stage sample_fragment_stage(void);

/*
 *     layout(constant_id = 0) const float red = 0;
 *     layout(constant_id = 1) const float green = 0;  // with no name
 *     void main() { color = vec4(red, green, red, fog.w); }
 */
spvlto_stage sample_tinted_stage(void);

/*
 *     layout(constant_id = 0) const bool is_foggy = true;
 *     layout(constant_id = 1) const float gain = 0;
 *     layout(constant_id = 2) const double unused = 0;
 *     void main() { float x = gain; if (is_foggy) x = fog.w; color = x; }
 */
spvlto_stage sample_switched_stage(void);

/*
 *     layout(constant_id = 0) const float red = 0;
 *     layout(constant_id = 1) const float green = 0;
 *     void a() { a * a; fog = a; }  // two vertex entry points
 *     void b() { fog = red; }
 */
spvlto_stage sample_library(void);

/* Both are pipelines, and have the same words in that stage. */
bool have_same_stage(const spvlto_pipeline *a, const spvlto_pipeline *b, size_t index);

#endif
