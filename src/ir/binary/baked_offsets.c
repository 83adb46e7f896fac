#include "ir/binary/baked_offsets.h"

#include <stdlib.h>

#include "ir/notes.h"
#include "ir/types.h"

enum {
    POINTER_SIZE = 8
};

/* The bytes that one member of a struct takes. */
struct extent {
    uint64_t start, end;
    uint32_t member;
    uint32_t matrix_stride;
    bool has_offset, is_row_major;
};

static _Noreturn void refuse(struct ir_module *module, const char *what)
{
    ir_fail(module->context, SPVLTO_ERROR_SPECIALIZATION, SPVLTO_NO_WORD,
            "with these baked constants, %s. The offsets were fixed when the shader was compiled, "
            "so compile it with a default that is at least as large",
            what);
}

/* `struct_sizes` is by id. An array of open length counts as one element. */
static uint64_t size_of(struct ir_module *module, const uint64_t *struct_sizes,
                        const struct ir_inst *type, const struct extent *member)
{
    uint64_t count = ir_member_count(type);
    switch (type->op) {
    case SpvOpTypeStruct:
        return struct_sizes[type->id];
    case SpvOpTypeVector:
        return count * size_of(module, struct_sizes, type->args[0], member);
    case SpvOpTypeMatrix: {
        uint64_t rows = ir_member_count(type->args[0]);
        uint64_t scalar = size_of(module, struct_sizes, type->args[0]->args[0], member);
        return member->is_row_major ? (rows - 1) * member->matrix_stride + count * scalar
                                    : (count - 1) * member->matrix_stride + rows * scalar;
    }
    case SpvOpTypeArray:
    case SpvOpTypeRuntimeArray: {
        uint64_t element = size_of(module, struct_sizes, type->args[0], member);
        uint32_t stride = ir_decoration(type, IR_NONE, SpvDecorationArrayStride);
        if (stride == IR_NONE)
            return element;
        if (element > stride)
            refuse(module, "the elements of an array in a buffer overlap");
        /* Only with scalar layout may a member lie in the last element's padding. */
        if (type->flags & IR_BAKED_LENGTH)
            return count * stride;
        return (count ? count - 1 : 0) * stride + element;
    }
    default:
        return type->op == SpvOpTypePointer ? POINTER_SIZE : ir_bit_width(type) / 8;
    }
}

/* One walk over the decorations, since a struct may have thousands of members. */
static struct extent *place_members(struct ir_module *module, const struct ir_inst *type)
{
    struct extent *members = IR_NEW(module->scratch, struct extent, type->arg_count);
    for (const struct ir_note *note = type->notes; note; note = note->next) {
        if (note->op != SpvOpMemberDecorate || note->words[0] >= type->arg_count)
            continue;
        struct extent *member = &members[note->words[0]];
        uint32_t value = note->word_count > 2 ? note->words[2] : 0;
        member->is_row_major |= note->words[1] == SpvDecorationRowMajor;
        if (note->words[1] == SpvDecorationMatrixStride)
            member->matrix_stride = value;
        if (note->words[1] == SpvDecorationOffset) {
            member->has_offset = true;
            member->start = value;
        }
    }
    return members;
}

static int compare_extents(const void *a, const void *b)
{
    const struct extent *x = a;
    const struct extent *y = b;
    if (x->start != y->start)
        return x->start < y->start ? -1 : 1;
    return (x->member > y->member) - (x->member < y->member);
}

static const char *describe(struct ir_module *module, const struct ir_inst *type, uint32_t member)
{
    const char *name = ir_name(module->scratch, type, member);
    return name ? ir_format(module->scratch, "\"%s\"", name)
                : ir_format(module->scratch, "%u", member);
}

/* Returns the struct's size. */
static uint64_t check_struct(struct ir_module *module, const uint64_t *struct_sizes,
                             const struct ir_inst *type)
{
    struct extent *members = place_members(module, type);
    uint32_t count = 0;
    for (uint32_t i = 0; i < type->arg_count; i++) {
        struct extent member = members[i];
        if (!member.has_offset)
            continue;
        member.member = i;
        member.end = member.start + size_of(module, struct_sizes, type->args[i], &member);
        members[count++] = member;
    }
    qsort(members, count, sizeof *members, compare_extents);
    for (uint32_t i = 1; i < count; i++)
        if (members[i - 1].end > members[i].start)
            refuse(module, ir_format(module->scratch, "buffer member %s overlaps member %s",
                                     describe(module, type, members[i - 1].member),
                                     describe(module, type, members[i].member)));
    return count ? members[count - 1].end : 0;
}

void ir_check_baked_offsets(struct ir_module *module)
{
    uint64_t *struct_sizes = IR_TABLE(module, uint64_t);
    for (uint32_t i = 0; i < module->globals.count; i++) {
        const struct ir_inst *type = module->globals.at[i];
        /* The offsets of an interface block are for transform feedback, which has many buffers. */
        if (type->op == SpvOpTypeStruct && !ir_any_member_has(type, SpvDecorationXfbBuffer))
            struct_sizes[type->id] = check_struct(module, struct_sizes, type);
    }
}
