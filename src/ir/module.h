/*
 * The IR: one entry point of a SPIR-V module, and what it uses.
 *
 * Every type, constant, variable and operation is a `struct ir_inst`, and so is its value. There
 * are no use lists. To replace a value, a pass leaves a forwarding pointer in it, and ir_arg()
 * follows that. Each instruction and block has a dense id, which indexes a pass's side tables.
 * Globals are never deleted: the writer leaves out the ones that nothing refers to.
 */
#ifndef SPVLTO_IR_MODULE_H
#define SPVLTO_IR_MODULE_H

#include <assert.h>
#include <stdbool.h>
#include <stdint.h>

#include "ir/context.h"
#include "ir/spirv.h"

/* No such index, member or decoration. */
#define IR_NONE UINT32_MAX

enum ir_flag {
    /* Decorations that are too common for a list. */
    IR_RELAXED = 1 << 0,
    IR_NO_CONTRACTION = 1 << 1,
    IR_NON_UNIFORM = 1 << 2,
    IR_INLINE_DECORATIONS = IR_RELAXED | IR_NO_CONTRACTION | IR_NON_UNIFORM,
    IR_DECORATED = 1 << 3, /* `notes` holds more than names */

    IR_PINNED = 1 << 4,       /* a global that is written out even if unused */
    IR_LISTED = 1 << 5,       /* a variable in the original entry point's interface */
    IR_FORWARD_REFS = 1 << 6, /* debug info that may name later ids */
    IR_REMOVED = 1 << 7,

    IR_FROZEN = 1 << 8,  /* see ir_is_frozen() */
    IR_WRITTEN = 1 << 9, /* a global that ir_write() put out */
    IR_USED = 1 << 10,   /* and one that the written code mentions */

    IR_TO_INLINE = 1 << 18, /* a call that plan_inlining() chose */

    /* Of constants: the value of every component. True counts as one. */
    IR_ZERO = 1 << 28,
    IR_ONE = 1 << 29,
    IR_MINUS_ONE = 1 << 30,
    IR_SPECIAL_VALUES = IR_ZERO | IR_ONE | IR_MINUS_ONE,

    /* Of types. These pass from a member to what contains it. */
    IR_OPAQUE = 1 << 11,       /* an image, sampler or logical pointer: no phi may carry it */
    IR_STORAGE_ONLY = 1 << 12, /* 8 or 16 bits without arithmetic: no constants, no locals */
    IR_HAS_VOLATILE = 1 << 13,
    IR_HAS_POINTER = 1 << 14,
    IR_BUFFER_BLOCK = 1 << 15,
    IR_COOPERATIVE = 1 << 20, /* a cooperative matrix or vector, which is opaque too */

    /* Of types, and not passed on. */
    IR_SHARED_LANES = 1 << 16, /* see ir/types.h */
    IR_BAKED_LENGTH = 1 << 17, /* an array whose length was a specialization constant */
};

/*
 * Size matters here: 32 bytes of padding make the library 5% slower. So what only types have shares
 * its room with what only code has. The operands follow in the same arena.
 */
struct ir_inst {
    uint16_t op; /* an SpvOp, IR_GLSL() or IR_DEBUG() */
    uint16_t arg_count, literal_count;
    uint16_t layout; /* bit N: operand word N is a literal. After that come ids, then literals. */
    uint32_t flags;
    uint32_t traits; /* of its opcode: see ir/opcodes.h */
    uint32_t id;
    union {
        uint32_t origin; /* index into the module's origins; 0 is nowhere */
        uint32_t fields; /* of a type: its members and theirs, with one for each array */
    };
    struct ir_inst *replacement; /* the forwarding pointer that ir_replace() leaves */
    struct ir_inst *type;        /* NULL where the instruction has no result type */
    struct ir_inst **args;       /* the id operands; read them through ir_arg() */
    uint32_t *literals;          /* the other operands */
    struct ir_block *block;      /* NULL for a global */
    struct ir_inst *next;
    union {
        struct ir_inst *prev; /* in a block */
        struct {              /* of a type, and 0 in any other global: see ir/types.h */
            uint8_t lanes;
            uint16_t scalars, depth;
        };
    };
    struct ir_note *notes; /* names and decorations */
};

typedef IR_ARRAY(struct ir_inst *) ir_inst_array;
typedef IR_ARRAY(struct ir_block *) ir_block_array;
typedef IR_ARRAY(uint32_t) ir_word_array;

/* Where in the source an instruction came from: an OpLine or DebugLine, and a DebugScope. */
struct ir_origin {
    struct ir_inst *line, *scope;
};

/*
 * Phis come first and a terminator last. Labels are not operands: a phi has one argument for each
 * of `preds`, and a terminator branches to `targets`. Only ir/cfg.c changes those.
 */
struct ir_block {
    uint32_t id;
    uint32_t target_count;
    struct ir_block **targets; /* true then false, or default then cases; may repeat */
    ir_block_array preds;      /* never repeats */
    struct ir_inst *first, *last;
    struct ir_function *function;

    uint32_t edge_hint; /* where it was last put in a long list of `preds` */
    bool was_pred;      /* whether it has ever been in one at all */

    struct ir_block *merge;           /* set in a header */
    struct ir_block *continue_target; /* set in a loop header, and never the header itself */
    struct ir_inst *control;          /* its literals are the merge instruction's hints */

    /* Derived by ir_analyze(). */
    struct ir_block *dominator;
    struct ir_block *header; /* of the innermost construct around this block, itself apart */
    struct ir_block *merge_of, *continue_of;
    uint32_t index;                 /* in the function's `blocks` */
    uint32_t tree_index, tree_size; /* in the dominator tree, in preorder */
    uint32_t depth;                 /* of the constructs around it */
    uint32_t visit;   /* the function's `visit` once the current search has been here */
    bool reachable;   /* false for a merge or continue block that only its header keeps */
    bool in_continue; /* it is in a loop's continue construct */
};

struct ir_function {
    struct ir_module *module;
    struct ir_inst *definition; /* the OpFunction, which calls refer to */
    ir_inst_array parameters;
    struct ir_block *locals; /* lists the variables; owns the parameters; dominates all blocks */
    struct ir_block *entry;
    ir_block_array blocks;       /* in structured order, after ir_analyze() */
    uint32_t index;              /* in the module's `functions`, after ir_order_functions() */
    uint32_t visit;              /* numbers the searches of ir_analyze() */
    uint32_t other_entry_points; /* those of the original module that reach it too */
    bool is_callback; /* an instruction takes it as an operand, which fixes its signature */
    bool analyzed;    /* every edit of the CFG clears it */
};

struct ir_module {
    struct ir_context *context;
    struct ir_arena *arena, *scratch;
    uint32_t id_count;
    uint32_t original_size; /* the instructions of the functions that were read, less debug info */
    uint32_t unpaid_phi_operands; /* see promote_variables.c */
    uint32_t growth; /* the instructions that inlining and unrolling have copied so far */

    uint32_t version, generator;
    ir_word_array features; /* the OpCapability and OpExtension instructions, as they came */
    uint32_t addressing_model, memory_model;
    spvlto_stage_kind stage;
    const uint32_t *entry_point; /* the original OpEntryPoint */
    ir_inst_array modes;
    ir_inst_array sources;   /* OpSource and its kin */
    ir_inst_array globals;   /* imports, strings, types, constants and variables, as defined */
    ir_inst_array variables; /* the global ones again */
    ir_inst_array debug_info;
    struct ir_inst *glsl_import, *debug_import, *amd_imports[IR_AMD_SET_COUNT];
    IR_ARRAY(struct ir_origin) origins;

    /* Only where the file has other entry points: the id that each instruction had there, or 0. */
    ir_word_array file_ids;       /* by IR id */
    const uint32_t *original_ids; /* by the id that ir_write() last gave it */

    struct ir_function *entry;
    IR_ARRAY(struct ir_function *) functions; /* callees before their callers */

    struct ir_inst **interned; /* hash table of types and constants */
    uint32_t interned_count, interned_capacity;

    /* What capabilities, modes and decorations say about the whole module. */
    bool has_float16, has_int16, has_int8;
    bool has_coherent, has_volatile;
    bool keeps_special_floats;  /* signed zero, infinity and NaN matter */
    bool has_rounding_modes;    /* rounding or denormals are not the default */
    bool reconverges_maximally; /* the shape of control flow is observable */

    bool had_caseless_switch; /* the input has a switch with only a default */
    bool exact_code_is_frozen;
    uint32_t known_absent;  /* kinds of work that the passes need not look for: see passes.h */
    uint32_t printed_after; /* the passes after which it has been shown: see passes/options.h */
};

/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a name to declare */
#define IR_EACH_INST(inst, block)                                                                  \
    for (struct ir_inst *inst = (block)->first; inst; inst = inst->next)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Block `i` of a function, or NULL past the end. */
static inline struct ir_block *ir_block_at(const struct ir_function *function, uint32_t i)
{
    return i < function->blocks.count ? function->blocks.at[i] : NULL;
}

/* Walks the blocks as last analyzed. An edit of the CFG leaves their indices alone. */
/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a name to declare */
#define IR_EACH_BLOCK(block, function)                                                             \
    for (struct ir_block *block = (function)->entry; block;                                        \
         block = ir_block_at(function, block->index + 1))
/* NOLINTEND(bugprone-macro-parentheses) */

/* A zeroed side table with one `type` for each id so far. It lasts until the pass returns. */
#define IR_TABLE(module, type) IR_NEW((module)->scratch, type, (module)->id_count)

static inline struct ir_inst *ir_resolve(struct ir_inst *value)
{
    while (value->replacement)
        value = value->replacement;
    return value;
}

static inline struct ir_inst *ir_arg(const struct ir_inst *inst, uint32_t index)
{
    struct ir_inst *value = inst->args[index];
    if (value->replacement)
        inst->args[index] = value = ir_resolve(value);
    assert(value);
    return value;
}

/* Whether operand `index` is also an earlier operand. */
static inline bool ir_repeats_operand(const struct ir_inst *inst, uint32_t index)
{
    for (uint32_t i = 0; i < index; i++)
        if (ir_arg(inst, i) == ir_arg(inst, index))
            return true;
    return false;
}

/* A pointer type that has only been forward-declared counts. */
static inline bool ir_is_type(const struct ir_inst *inst)
{
    return !inst->block && inst->lanes;
}

static inline bool ir_is_variable(const struct ir_inst *inst)
{
    return inst->op == SpvOpVariable || inst->op == IR_OP_UNTYPED_VARIABLE;
}

static inline bool ir_is_debug(const struct ir_inst *inst)
{
    return inst->op >= IR_FIRST_DEBUG;
}

/*
 * Whether the instruction is exact code whose form is final: passes/optimize.h says why. Passes may
 * still change how its operands are loaded and put together, but not what it computes or where.
 */
static inline bool ir_is_frozen(const struct ir_inst *inst)
{
    return inst->flags & IR_FROZEN;
}

/* Until the exact code has been frozen, any instruction may turn out to be part of it. */
static inline bool ir_may_be_exact(const struct ir_inst *inst)
{
    return ir_is_frozen(inst) || !inst->block->function->module->exact_code_is_frozen;
}

static inline struct ir_function *ir_callee(const struct ir_inst *call)
{
    return call->args[0]->block->function;
}

/* Refuses a module that breaks a rule of SPIR-V, where no word of the file can be named. */
_Noreturn void ir_malformed(const struct ir_module *module, const char *what);

uint32_t ir_new_id(struct ir_module *module);

/* An OpNop with a new id and no operands, for ir_reshape(). */
struct ir_inst *ir_new_blank(struct ir_module *module);

/* A new instruction that is in no list yet. Its operands are for the caller to fill. */
struct ir_inst *ir_new_inst(struct ir_module *module, uint32_t op, struct ir_inst *type,
                            uint32_t arg_count, uint32_t literal_count);

/* The same, for an instruction that keeps its identity and gets new operands. */
void ir_reshape(struct ir_module *module, struct ir_inst *inst, uint32_t op, uint32_t arg_count,
                uint32_t literal_count);

/* A copy with a new id and the same operands and notes, in no list yet. */
struct ir_inst *ir_clone_inst(struct ir_module *module, const struct ir_inst *inst);

/* `before` is NULL for the end of the block. */
static inline void ir_insert(struct ir_block *block, struct ir_inst *before, struct ir_inst *inst)
{
    inst->block = block;
    inst->flags &= (uint32_t)~IR_REMOVED;
    inst->next = before;
    inst->prev = before ? before->prev : block->last;
    *(inst->prev ? &inst->prev->next : &block->first) = inst;
    *(before ? &before->prev : &block->last) = inst;
}

/* The removed instruction keeps its `next` and `prev`, so a walk over the block can go on. */
static inline void ir_remove(struct ir_inst *inst)
{
    assert(!(inst->flags & IR_REMOVED));
    *(inst->prev ? &inst->prev->next : &inst->block->first) = inst->next;
    *(inst->next ? &inst->next->prev : &inst->block->last) = inst->prev;
    inst->flags |= IR_REMOVED;
}

/* Removes `inst`, and makes its users see `value`. */
void ir_replace(struct ir_inst *inst, struct ir_inst *value);

struct ir_inst *ir_first_after_phis(const struct ir_block *block);

/* The entry point's execution mode of that kind, or NULL. Its first literal is the kind. */
const struct ir_inst *ir_find_mode(const struct ir_module *module, uint32_t mode);

#endif
