/*
 * Find the varyings that a stage reads and the stage before it never writes. Their values are
 * undefined, which is a bug in the shader.
 *
 *     vertex:    out vec4 a;  a.xy = p;
 *     fragment:  use(a.xz);                =>    a warning about a.z
 *
 * Must not blame a component that some path writes, that nothing depends on, or that only an index
 * of unknown value could reach. Changes no code: the result is each output's `is_unwritten`.
 */
#ifndef SPVLTO_LINK_VARYINGS_UNWRITTEN_H
#define SPVLTO_LINK_VARYINGS_UNWRITTEN_H

#include "link/linker.h"

/* Marks the outputs that have no store. Comes before optimization, which fills gaps with zeros. */
void mark_unstored_varyings(struct linker *linker);

/*
 * After optimization: also marks the outputs that are given only undefined values, and clears the
 * mark of those that are not read. Returns whether any mark is left.
 */
bool find_unwritten_reads(struct linker *linker);

void warn_of_unwritten_reads(struct linker *linker);

#endif
