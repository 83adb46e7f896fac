/* Builds an edited copy of a module, one section at a time. */
#ifndef SPVLTO_VERIFY_INSTRUMENT_EDITOR_H
#define SPVLTO_VERIFY_INSTRUMENT_EDITOR_H

#include "verify/read/module.h"

typedef LIST(uint32_t) word_list;

struct editor {
    const struct module *module;
    uint32_t bound;
    word_list decorations; /* new ones */
    word_list globals, code;
    word_list listed; /* new variables for the entry point's interface */
};

/* Spells out the operands of the functions below. */
#define WORDS(...)                                                                                 \
    (const uint32_t[]){__VA_ARGS__}, sizeof((uint32_t[]){__VA_ARGS__}) / sizeof(uint32_t)

/* These add to the code or the decorations of the `editor` that is in scope. */
#define VALUE(op, type, ...) emit_value(editor, &editor->code, SpvOp##op, type, WORDS(__VA_ARGS__))
#define STATEMENT(op, ...) emit(editor, &editor->code, SpvOp##op, WORDS(__VA_ARGS__))
#define DECORATE(...) emit(editor, &editor->decorations, SpvOpDecorate, WORDS(__VA_ARGS__))

void append_words(const struct editor *editor, word_list *section, const uint32_t *words,
                  size_t count);
void copy_instruction(const struct editor *editor, word_list *section, const uint32_t *inst);
void emit(const struct editor *editor, word_list *section, uint32_t op, const uint32_t *operands,
          size_t count);

/* Emits an instruction with a new result id, and returns that. */
uint32_t emit_value(struct editor *editor, word_list *section, uint32_t op, uint32_t type,
                    const uint32_t *operands, size_t count);

/* Finds the type among the globals so far, or adds it. */
uint32_t type_id(struct editor *editor, uint32_t op, const uint32_t *operands, size_t count);

uint32_t uint_type(struct editor *editor);
uint32_t bool_type(struct editor *editor);
uint32_t vector_type(struct editor *editor, uint32_t scalar, uint32_t count);
uint32_t array_type(struct editor *editor, uint32_t element, uint32_t count);
uint32_t uint_constant(struct editor *editor, uint32_t value);
uint32_t float_constant(struct editor *editor, double value);

/* `initializer` may be 0. */
uint32_t add_variable(struct editor *editor, uint32_t storage, uint32_t type, uint32_t initializer);

/* A pointer to an element of that type. `index` is an id. */
uint32_t element_pointer(struct editor *editor, uint32_t storage, uint32_t type, uint32_t base,
                         uint32_t index);

/* A pointer to a member of that type, or `base` itself where `member` is NONE. */
uint32_t member_pointer(struct editor *editor, uint32_t storage, uint32_t type, uint32_t base,
                        uint32_t member);

struct variable {
    uint32_t id, type;
};

/* The module's own variable for a builtin input, or else a new one of `type`. */
struct variable builtin_input(struct editor *editor, uint32_t builtin, uint32_t type);

/* A function without parameters or a result. */
void begin_function(struct editor *editor, uint32_t id);
void end_function(struct editor *editor);

/* The code between these two runs `count` times, and at least once. */
struct loop {
    uint32_t count;
    uint32_t counter, next, header, latch, merge; /* ids */
};

struct loop begin_loop(struct editor *editor, uint32_t count);
void end_loop(struct editor *editor, struct loop loop);

/* Appends all that follows the module's preamble. */
void append_sections(const struct editor *editor, word_list *words);

#endif
