/*
 * What the installed SPIR-V grammar knows. tools/generate_grammar.c writes the definitions.
 *
 * A pattern spells an instruction's operands, one letter each:
 *
 *     t  result type    i  id         s  string     ?  the instruction may end here
 *     r  result id      l  literal    o  an opcode, then its operands
 *     *  the rest of the pattern repeats, zero or more times
 *     A to Z  a mask, then the parameters of each bit that is set
 */
#ifndef SPVLTO_IR_GRAMMAR_H
#define SPVLTO_IR_GRAMMAR_H

#include <stdbool.h>
#include <stdint.h>

extern const char ir_grammar_version[];
extern const char *const ir_grammar_extensions[]; /* ends with NULL */

/* Each returns NULL for a value outside the grammar. */
const char *ir_operand_pattern(uint32_t opcode);
const char *ir_parameter_pattern(char mask, uint32_t bit);
const char *ir_opcode_name(uint32_t value);
const char *ir_builtin_name(uint32_t value);
const char *ir_capability_name(uint32_t value);
const char *ir_decoration_name(uint32_t value);
const char *ir_execution_mode_name(uint32_t value);
const char *ir_execution_model_name(uint32_t value);
const char *ir_storage_class_name(uint32_t value);
const char *ir_glsl_function_name(uint32_t value);
const char *ir_debug_info_name(uint32_t value);

extern const char ir_image_operands_letter;

/*
 * A pattern in short. An instruction of `min_words` to `max_words` words is regular: after its type
 * and result it has up to `max_ids` ids, and then nothing but literals.
 */
struct ir_shape {
    bool has_type, has_result;
    uint16_t min_words, max_words, max_ids;
};

#define IR_SHAPE_COUNT 512
extern const struct ir_shape ir_shapes[IR_SHAPE_COUNT]; /* by opcode; zero outside the grammar */

/* What allows an opcode or enumerant. A capability's `capabilities` are those that it implies. */
struct ir_enablers {
    const uint32_t *capabilities; /* ends with UINT32_MAX */
    const char *extensions;       /* each is followed by a space */
};

/* Each returns NULL for a value that needs nothing. */
const struct ir_enablers *ir_opcode_enablers(uint32_t value);
const struct ir_enablers *ir_builtin_enablers(uint32_t value);
const struct ir_enablers *ir_capability_enablers(uint32_t value);
const struct ir_enablers *ir_decoration_enablers(uint32_t value);
const struct ir_enablers *ir_dimension_enablers(uint32_t value);
const struct ir_enablers *ir_execution_mode_enablers(uint32_t value);
const struct ir_enablers *ir_execution_model_enablers(uint32_t value);
const struct ir_enablers *ir_image_format_enablers(uint32_t value);
const struct ir_enablers *ir_image_operand_enablers(uint32_t value);
const struct ir_enablers *ir_storage_class_enablers(uint32_t value);

#endif
