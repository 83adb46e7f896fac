/*
 * The usual spellings of stages and state values: those of GLSL, HLSL and Vulkan, in any letter
 * case. "frag", "PS" and "VK_SHADER_STAGE_FRAGMENT_BIT" all stand for "fragment".
 */
#ifndef SPVLTO_MANIFEST_SPELLING_H
#define SPVLTO_MANIFEST_SPELLING_H

#include <stddef.h>

#include "support/json/reader.h"

struct vocabulary;
extern const struct vocabulary stage_vocabulary, topology_vocabulary, polygon_mode_vocabulary;

/* The enum's value that the first `length` bytes of `text` spell, or 0. */
unsigned spelling_look_up(const struct vocabulary *vocabulary, const char *text, size_t length);

/* The same for a JSON string. Reports anything else. */
unsigned spelling_read(struct reader *reader, const struct node *node,
                       const struct vocabulary *vocabulary);

#endif
