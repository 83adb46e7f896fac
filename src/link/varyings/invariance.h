/*
 * Make the position Invariant, so that a driver computes it alike in a depth prepass and in a
 * colour pass, although their modules now differ.
 *
 *     vertex:    out vec3 p;                  invariant out Block { vec3 value; } p;
 *     geometry:  in vec3 p[];           =>    invariant in Block { vec3 value; } p[];
 *                gl_Position = f(p);          invariant gl_Position;  gl_Position = f(p);
 *
 * A varying that feeds exact code gets the decoration on both sides, as interface matching demands.
 * GLSL forbids `invariant in`, and SPIRV-Cross writes just that for a plain input, but not for a
 * block. Hence the block.
 *
 * Must not touch a varying unless both sides can change alike: not in a module that has shared
 * needs or is copied unchanged, and not one that is kept.
 */
#ifndef SPVLTO_LINK_VARYINGS_INVARIANCE_H
#define SPVLTO_LINK_VARYINGS_INVARIANCE_H

#include "analysis/uses.h"
#include "link/linker.h"

void make_position_invariant(const struct stage *stage);

/*
 * Both stages must be optimized, and their boundary must pass can_change_layout(). If this returns
 * true, the boundary must be laid out again.
 */
bool make_varyings_invariant(const struct stage *producer, const struct stage *consumer);

/* The output or the input of a varying. */
struct varying_end {
    struct ir_module *module;
    const struct io_variable *variable;
    const struct ir_variable_uses *uses;
};

enum invariance_method {
    INVARIANCE_IMPOSSIBLE,
    INVARIANCE_IN_PLACE,
    INVARIANCE_IN_BLOCK
};

/* The two steps of that for one varying. `outputs` are the producer's; `prefix` names a block. */
enum invariance_method choose_invariance_method(struct varying_end input, struct varying_end output,
                                                const struct io_interface *outputs);
void make_end_invariant(struct varying_end end, enum invariance_method method, const char *prefix);

/* Whether the written stage hands the rasterizer a Position that is not Invariant. */
bool position_may_vary(const struct linker *linker, const struct stage *stage);

/* The same, for a module that is copied unchanged. */
bool copy_lacks_invariant(const struct ir_binary *binary);

#endif
