/*
 * Replace the varyings of an interface with the vectors that layout.h plans.
 *
 *     out vec4 uv;  out float fog;    =>    out vec3 vertex_0;    where only uv.xy and fog are read
 *
 * Both sides get real vectors of one name and type. None gets a Component decoration that it did
 * not have, since those break translation to HLSL, ESSL and Metal.
 */
#ifndef SPVLTO_LINK_VARYINGS_PACK_H
#define SPVLTO_LINK_VARYINGS_PACK_H

#include "link/linker.h"

/* Needs can_change_layout(). Sets the outcomes, and `is_packed` if any module changed. */
void pack_varyings(struct linker *linker, struct boundary *boundary);

#endif
