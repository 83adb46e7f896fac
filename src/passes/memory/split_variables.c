/*
 * Scalar replacement: give each member of a local struct, array or matrix a variable of its own.
 *
 *     Light l;  l.dir = a;  l.fog = b;  use(l.dir);    =>    vec3 dir;  dir = a;  use(dir);
 *
 * A member that is never read gets no variable. An access past the end is undefined, so a store
 * there is dropped. Must not touch a variable that is volatile, escapes, has an open length, or is
 * indexed by anything but constants at its top level.
 */
#include "ir/build.h"
#include "ir/constants.h"
#include "ir/notes.h"
#include "passes/passes.h"

/* An OpCompositeConstruct must be able to hold all the members. */
enum {
    MAX_MEMBERS = 0xFFFF - 3
};

struct split {
    struct ir_module *module;
    struct ir_uses *uses;
    struct ir_inst *variable;
    const struct ir_variable_uses *own;
    uint32_t count;
    struct ir_inst **parts; /* NULL for a member that is never read */
};

/* An array or matrix that is only loaded and stored whole is cheaper as one value. */
static bool is_splittable(const struct split *split)
{
    bool worthwhile = ir_pointee(split->variable)->op == SpvOpTypeStruct;
    for (uint32_t i = 0; i < split->own->accesses.count; i++) {
        struct ir_path path;
        uint32_t member = 0;
        ir_trace(split->module, ir_arg(split->own->accesses.at[i], 0), &path);
        if (path.length && !ir_constant_index(path.indices[0], &member))
            return false;
        worthwhile |= path.length != 0;
    }
    return worthwhile;
}

static void copy_decorations(const struct split *split, struct ir_inst *part, uint32_t member)
{
    const struct ir_inst *whole = split->variable;
    part->flags |= whole->flags & IR_RELAXED;
    if (ir_decoration(ir_pointee(whole), member, SpvDecorationRelaxedPrecision) != IR_NONE)
        part->flags |= IR_RELAXED;
    if (ir_has_decoration(whole, SpvDecorationInvariant))
        ir_decorate(split->module, part, SpvDecorationInvariant, IR_NONE);
    if (ir_has_decoration(whole, SpvDecorationRestrictPointer) &&
        ir_strip_arrays(ir_pointee(part))->op == SpvOpTypePointer)
        ir_decorate(split->module, part, SpvDecorationRestrictPointer, IR_NONE);
}

/* The part's DebugDeclare is the whole's, with one more index. */
static void declare_part(const struct split *split, struct ir_inst *part, uint32_t member)
{
    for (uint32_t i = 0; i < split->own->declares.count; i++) {
        struct ir_inst *whole = split->own->declares.at[i];
        struct ir_inst *declare =
            ir_build(ir_before(whole), whole->op, whole->type, NULL, whole->arg_count + 1U);
        memcpy(declare->args, whole->args, whole->arg_count * sizeof *whole->args);
        declare->args[IR_DESCRIBED_OPERAND] = part;
        declare->args[whole->arg_count] = ir_uint(split->module, member);
        IR_PUSH(split->module->scratch, ir_uses_of(split->uses, part)->declares, declare);
    }
}

static void add_part(struct split *split, uint32_t member)
{
    struct ir_module *module = split->module;
    if (member >= split->count || split->parts[member])
        return;
    struct ir_inst *part = split->parts[member] =
        ir_new_local(split->variable->block->function,
                     ir_member_type(module, ir_pointee(split->variable), member));
    ir_set_uses(module, split->uses, part, IR_NEW(module->scratch, struct ir_variable_uses, 1));
    copy_decorations(split, part, member);
    declare_part(split, part, member);
}

/* IR_NONE for an access to the whole variable. */
static uint32_t member_at(const struct split *split, const struct ir_inst *access,
                          struct ir_path *path)
{
    uint32_t member = 0;
    ir_trace(split->module, ir_arg(access, 0), path);
    if (!path->length)
        return IR_NONE;
    ir_constant_index(path->indices[0], &member);
    return member < split->count ? member : split->count;
}

static void add_parts_that_are_read(struct split *split)
{
    for (uint32_t i = 0; i < split->own->accesses.count; i++) {
        struct ir_path path;
        const struct ir_inst *access = split->own->accesses.at[i];
        if (access->op != SpvOpLoad)
            continue;
        uint32_t member = member_at(split, access, &path);
        add_part(split, member);
        for (uint32_t j = 0; member == IR_NONE && j < split->count; j++)
            add_part(split, j);
    }
}

static void record(const struct split *split, uint32_t member, struct ir_inst *access)
{
    ir_record_access(split->module, ir_uses_of(split->uses, split->parts[member]), access);
}

static void rewrite_access(const struct split *split, struct ir_inst *access)
{
    struct ir_path path;
    uint32_t member = member_at(split, access, &path);
    if (member == IR_NONE) {
        struct ir_inst **accesses = IR_NEW(split->module->scratch, struct ir_inst *, split->count);
        ir_split_access(access, split->parts, split->count, accesses);
        for (uint32_t i = 0; i < split->count; i++)
            if (accesses[i])
                record(split, i, accesses[i]);
    } else if (member < split->count && split->parts[member]) {
        ir_redirect(access, &path, 1, split->parts[member]);
        record(split, member, access);
    } else if (access->op == SpvOpLoad) {
        ir_replace(access, ir_undef(split->module, access->type));
    } else {
        ir_remove(access);
    }
}

static bool split_variable(struct split *split, uint32_t limit)
{
    const struct ir_inst *type = ir_pointee(split->variable);
    split->own = ir_uses_of(split->uses, split->variable);
    split->count = ir_is_vector(type) ? 0 : ir_member_count(type);
    if (!split->count || split->count > limit || !split->own || split->own->escapes ||
        !split->own->accesses.count || ir_is_frozen(split->variable) || !is_splittable(split))
        return false;

    split->parts = IR_NEW(split->module->scratch, struct ir_inst *, split->count);
    add_parts_that_are_read(split);
    for (uint32_t i = 0; i < split->own->accesses.count; i++)
        rewrite_access(split, split->own->accesses.at[i]);
    for (uint32_t i = 0; i < split->own->declares.count; i++)
        ir_remove(split->own->declares.at[i]);
    ir_set_uses(split->module, split->uses, split->variable, NULL);
    return true;
}

change_set split_variables(struct optimizer *optimizer)
{
    struct ir_module *module = optimizer->module;
    uint32_t limit = optimizer->options->split_limit;
    bool changed = false;
    if (limit > MAX_MEMBERS)
        limit = MAX_MEMBERS;
    /* The parts join the end of the list, and so are split in their turn. */
    for (uint32_t i = 0; i < module->functions.count; i++)
        IR_EACH_INST (variable, module->functions.at[i]->locals)
            changed |= split_variable(
                &(struct split){module, variable_uses(optimizer), .variable = variable}, limit);
    return changed ? CHANGED_MEMORY | CHANGED_VALUES : CHANGED_NOTHING;
}
