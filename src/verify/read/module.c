#define SPV_ENABLE_UTILITY_CODE
#include "verify/read/module.h"

#include <string.h>

extern inline void SpvHasResultAndType(SpvOp opcode, bool *hasResult, bool *hasResultType);

enum {
    MAX_BOUND = 0x400000
};

_Noreturn void module_reject(const struct module *module, const char *what)
{
    conclude(module->verification, module->if_malformed, "%s: %s", module->path, what);
}

static void read_header(struct module *module)
{
    if (module->word_count >= HEADER_WORDS && module->words[0] != SpvMagicNumber) {
        uint32_t *swapped = VERIFICATION_NEW(module->verification, uint32_t, module->word_count);
        for (size_t i = 0; i < module->word_count; i++) {
            uint32_t word = module->words[i];
            swapped[i] = word >> 24 | (word >> 8 & 0xFF00) | (word << 8 & 0xFF0000) | word << 24;
        }
        module->words = swapped;
    }
    if (module->word_count < HEADER_WORDS || module->words[0] != SpvMagicNumber)
        module_reject(module, "not a SPIR-V module");
    module->bound = module->words[3];
    if (module->bound > MAX_BOUND)
        module_reject(module, "the id bound is above SPIR-V's limit");
}

static uint32_t checked_id(const struct module *module, uint32_t id)
{
    if (id == 0 || id >= module->bound)
        module_reject(module, "an id is outside the module's bound");
    return id;
}

/* Each target gets an OpGroupMemberDecorate of its own, whose member may be NONE. */
static void index_group_targets(struct module *module, const uint32_t *inst)
{
    uint32_t step = opcode_of(inst) == SpvOpGroupMemberDecorate ? 2 : 1;
    for (uint32_t at = 2; at < length_of(inst); at += step) {
        uint32_t *note = VERIFICATION_NEW(module->verification, uint32_t, 4);
        note[0] = 4U << SpvWordCountShift | SpvOpGroupMemberDecorate;
        note[1] = checked_id(module, inst[1]);
        note[2] = checked_id(module, inst[at]);
        note[3] = step == 2 ? word_of(inst, at + 1) : NONE;
        APPEND(module->verification, module->notes[note[2]], note);
    }
}

static void index_instructions(struct module *module)
{
    module->definitions = VERIFICATION_NEW(module->verification, const uint32_t *, module->bound);
    module->notes = VERIFICATION_NEW(module->verification, instruction_list, module->bound);
    EACH_INSTRUCTION (inst, module) {
        if (!length_of(inst) ||
            length_of(inst) > module->word_count - (size_t)(inst - module->words))
            module_reject(module, "the module is truncated");
        bool has_result = false;
        bool has_type = false;
        uint32_t op = opcode_of(inst);
        SpvHasResultAndType((SpvOp)op, &has_result, &has_type);
        if (has_result) {
            uint32_t id = checked_id(module, word_of(inst, has_type ? 2 : 1));
            module->definitions[id] = inst;
        } else if (op == SpvOpName || op == SpvOpDecorate || op == SpvOpMemberDecorate) {
            instruction_list *notes = &module->notes[checked_id(module, word_of(inst, 1))];
            APPEND(module->verification, *notes, inst);
        } else if (op == SpvOpGroupDecorate || op == SpvOpGroupMemberDecorate) {
            index_group_targets(module, inst);
        }
    }
}

static void choose_entry_point(struct module *module, uint32_t model, const char *entry)
{
    EACH_INSTRUCTION (inst, module) {
        if (opcode_of(inst) != SpvOpEntryPoint)
            continue;
        spvlto_stage_kind own = kind_of_model(word_of(inst, 1));
        const char *name = string_of(module, inst, 3);
        if ((model == NONE ? own == SPVLTO_STAGE_ANY : model != word_of(inst, 1)) ||
            (entry && strcmp(entry, name) != 0))
            continue;
        if (module->entry_point)
            module_reject(module, "several entry points fit; name one in the manifest");
        module->entry_point = inst;
        module->entry_name = name;
        module->model = inst[1];
        module->kind = own;
    }
    if (!module->entry_point)
        module_reject(module, "no entry point of that stage and name");
}

/* Before SPIR-V 1.4, the entry point lists only its inputs and outputs. */
static bool may_use(const struct module *module, const uint32_t *variable)
{
    uint32_t storage = word_of(variable, 3);
    uint32_t first = 4 + (uint32_t)strlen(module->entry_name) / 4;
    for (uint32_t i = first; i < length_of(module->entry_point); i++)
        if (module->entry_point[i] == variable[2])
            return true;
    return module->words[1] < VERSION_1_4 && storage != SpvStorageClassInput &&
           storage != SpvStorageClassOutput && storage != SpvStorageClassFunction;
}

struct module module_index(struct verification *verification, const char *path,
                           const uint32_t *words, size_t word_count, enum verdict_kind if_malformed)
{
    struct module module = {verification, path, if_malformed, words, .word_count = word_count};
    read_header(&module);
    index_instructions(&module);
    return module;
}

struct module module_open(struct verification *verification, const char *path,
                          const uint32_t *words, size_t word_count, uint32_t model,
                          const char *entry, enum verdict_kind if_malformed)
{
    struct module module = module_index(verification, path, words, word_count, if_malformed);
    choose_entry_point(&module, model, entry);
    EACH_INSTRUCTION (inst, &module) {
        uint32_t op = opcode_of(inst);
        if (op == SpvOpFunction)
            break;
        if (op == SpvOpVariable && may_use(&module, inst))
            APPEND(verification, module.variables, inst);
        if ((op == SpvOpExecutionMode || op == SpvOpExecutionModeId) &&
            word_of(inst, 1) == word_of(module.entry_point, 2))
            APPEND(verification, module.modes, inst);
    }
    return module;
}

const uint32_t *definition_of(const struct module *module, uint32_t id)
{
    if (!module->definitions[checked_id(module, id)])
        module_reject(module, "an id is used and never defined");
    return module->definitions[id];
}

const uint32_t *operand_of(const struct module *module, const uint32_t *inst, uint32_t index)
{
    return definition_of(module, word_of(inst, index));
}

const uint32_t *pointee_of(const struct module *module, const uint32_t *pointer)
{
    return operand_of(module, operand_of(module, pointer, 1), 3);
}

bool is_array(const uint32_t *type)
{
    return opcode_of(type) == SpvOpTypeArray || opcode_of(type) == SpvOpTypeRuntimeArray;
}

const uint32_t *strip_arrays(const struct module *module, const uint32_t *type)
{
    while (is_array(type))
        type = member_type(module, type, 0);
    return type;
}

uint32_t default_value(const struct module *module, const uint32_t *constant)
{
    if (opcode_of(constant) != SpvOpSpecConstantOp)
        return word_of(constant, 3);
    const uint32_t *left = operand_of(module, constant, 4);
    if (constant[3] == SpvOpCompositeExtract && opcode_of(left) == SpvOpSpecConstantComposite) {
        const uint32_t *part = operand_of(module, left, 3 + word_of(constant, 5));
        if (part < constant)
            return default_value(module, part);
    }
    const uint32_t *right = length_of(constant) > 5 ? operand_of(module, constant, 5) : left;
    if (left >= constant || right >= constant)
        module_reject(module, "a constant is used before it is defined");
    switch (constant[3]) {
    case SpvOpIAdd:
        return default_value(module, left) + default_value(module, right);
    case SpvOpISub:
        return default_value(module, left) - default_value(module, right);
    case SpvOpIMul:
        return default_value(module, left) * default_value(module, right);
    default:
        conclude(module->verification, VERDICT_UNSUPPORTED,
                 "the tool lacks array lengths that specialization opcode %u computes",
                 constant[3]);
    }
}

uint32_t member_count(const struct module *module, const uint32_t *type)
{
    switch (opcode_of(type)) {
    case SpvOpTypeVector:
    case SpvOpTypeMatrix:
        return word_of(type, 3);
    case SpvOpTypeStruct:
        return length_of(type) - 2;
    case SpvOpTypeArray:
        return default_value(module, operand_of(module, type, 3));
    default:
        return 0;
    }
}

/* Only a pointer may be named before it is defined, so walks over members always end. */
const uint32_t *member_type(const struct module *module, const uint32_t *type, uint32_t index)
{
    const uint32_t *member =
        operand_of(module, type, opcode_of(type) == SpvOpTypeStruct ? 2 + index : 2);
    if (member >= type && opcode_of(member) != SpvOpTypePointer)
        module_reject(module, "a type is used before it is defined");
    return member;
}

static uint32_t own_decoration(const struct module *module, uint32_t id, uint32_t member,
                               uint32_t decoration)
{
    const instruction_list *notes = &module->notes[checked_id(module, id)];
    for (size_t i = 0; i < notes->count; i++) {
        const uint32_t *note = notes->at[i];
        if (member == NONE && opcode_of(note) == SpvOpDecorate && word_of(note, 2) == decoration)
            return word_of(note, 3);
        if (opcode_of(note) == SpvOpMemberDecorate && word_of(note, 2) == member &&
            word_of(note, 3) == decoration)
            return word_of(note, 4);
    }
    return NONE;
}

uint32_t decoration_of(const struct module *module, uint32_t id, uint32_t member,
                       uint32_t decoration)
{
    uint32_t value = own_decoration(module, id, member, decoration);
    const instruction_list *notes = &module->notes[id];
    for (size_t i = 0; i < notes->count && value == NONE; i++)
        if (opcode_of(notes->at[i]) == SpvOpGroupMemberDecorate && notes->at[i][3] == member)
            value = own_decoration(module, notes->at[i][1], NONE, decoration);
    return value;
}

const char *string_of(const struct module *module, const uint32_t *inst, uint32_t index)
{
    size_t size = 4 * (size_t)length_of(inst);
    char *text = VERIFICATION_NEW(module->verification, char, size + 1);
    for (uint32_t i = 0; i < size; i++)
        text[i] = (char)(word_of(inst, index + i / 4) >> i % 4 * 8);
    return text;
}

const char *name_of(const struct module *module, uint32_t id)
{
    const instruction_list *notes = &module->notes[checked_id(module, id)];
    for (size_t i = 0; i < notes->count; i++)
        if (opcode_of(notes->at[i]) == SpvOpName)
            return string_of(module, notes->at[i], 2);
    return "";
}

const uint32_t *mode_of(const struct module *module, uint32_t mode)
{
    for (size_t i = 0; i < module->modes.count; i++)
        if (word_of(module->modes.at[i], 2) == mode)
            return module->modes.at[i];
    return NULL;
}

bool has_capability(const struct module *module, uint32_t capability)
{
    EACH_INSTRUCTION (inst, module) {
        if (opcode_of(inst) != SpvOpCapability)
            break;
        if (word_of(inst, 1) == capability)
            return true;
    }
    return false;
}

const uint32_t *find_shared_type(const struct module *module, uint32_t storage)
{
    const uint32_t *found = NULL;
    for (size_t i = 0; i < module->variables.count; i++) {
        if (word_of(module->variables.at[i], 3) != storage)
            continue;
        const uint32_t *type = pointee_of(module, module->variables.at[i]);
        if (found && found != type)
            conclude(module->verification, VERDICT_UNSUPPORTED,
                     "the tool lacks partners for payloads of several types");
        found = type;
    }
    return found;
}

bool may_read(const struct module *module, spvlto_resource resource)
{
    for (size_t i = 0; i < module->may_read_count; i++) {
        const spvlto_resource *promised = &module->may_read[i];
        if (promised->push_constants == resource.push_constants && promised->set == resource.set &&
            promised->binding == resource.binding)
            return true;
    }
    return false;
}

const struct module *stage_of(const struct side *side, spvlto_stage_kind kind)
{
    for (size_t i = 0; i < side->stage_count; i++)
        if (side->stages[i].kind == kind)
            return &side->stages[i];
    return NULL;
}

const struct module *last_geometry_stage(const struct side *side)
{
    size_t last = side->stage_count - 1;
    return &side->stages[last > 0 && side->stages[last].kind == SPVLTO_STAGE_FRAGMENT ? last - 1
                                                                                      : last];
}
