#include "passes/options.h"

#include "ir/print.h"

/* The output would be invalid, or not linked, without a transformation that cannot be skipped. */
static const spvlto_transformation transformations[TRANSFORMATION_COUNT] = {
    [T_READ] = {"read", false},
    [T_INLINE] = {"inline", true},
    [T_PARAMETERS] = {"parameters", true},
    [T_INDEX_INPUTS] = {"index-inputs", true},
    [T_SHADOW_OUTPUTS] = {"shadow-outputs", true},
    [T_LOCALIZE] = {"localize", true},
    [T_UNREAD_STORES] = {"unread-stores", true},
    [T_COPY_PROPAGATION] = {"copy-propagation", true},
    [T_SCALAR_REPLACEMENT] = {"scalar-replacement", true},
    [T_SSA] = {"ssa", true},
    [T_NARROW_LOADS] = {"narrow-loads", true},
    [T_SIMPLIFY] = {"simplify", true},
    [T_FOLD] = {"fold", true},
    [T_VALUE_NUMBERING] = {"value-numbering", true},
    [T_BRANCH_FOLDING] = {"branch-folding", true},
    [T_DEAD_CODE] = {"dead-code", false},
    [T_TIDY_BLOCKS] = {"tidy-blocks", true},
    [T_IF_CONVERSION] = {"if-conversion", true},
    [T_GUARD_CLAUSES] = {"guard-clauses", true},
    [T_UNROLL] = {"unroll", true},
    [T_LOWER_SWITCHES] = {"lower-switches", true},
    [T_SHARE_TABLES] = {"share-tables", true},
    [T_PROPAGATE] = {"propagate", true},
    [T_PACK] = {"pack", true},
    [T_TRIM_PAYLOAD] = {"trim-payload", true},
    [T_PORTABLE] = {"portable", false},
};

/* These run inside a pass of another name, in one sweep over the code. */
static const struct {
    enum transformation part, pass;
} parts[] = {
    {T_FOLD, T_SIMPLIFY},
    {T_VALUE_NUMBERING, T_SIMPLIFY},
    {T_BRANCH_FOLDING, T_SIMPLIFY},
    {T_IF_CONVERSION, T_TIDY_BLOCKS},
    {T_GUARD_CLAUSES, T_TIDY_BLOCKS},
};

const spvlto_transformation *describe_transformation(size_t index)
{
    return index < TRANSFORMATION_COUNT ? &transformations[index] : NULL;
}

static enum transformation find(struct ir_context *context, const char *name, size_t length)
{
    for (int i = 0; i < TRANSFORMATION_COUNT; i++)
        if (strncmp(transformations[i].name, name, length) == 0 && !transformations[i].name[length])
            return (enum transformation)i;
    ir_fail(context, SPVLTO_ERROR_INVALID_ARGUMENT, SPVLTO_NO_WORD,
            "no transformation is named \"%.*s\"", (int)length, name);
}

static transformation_set read_names(struct ir_context *context, const char *list)
{
    static const char separators[] = ", ";
    transformation_set set = 0;
    for (size_t length = 0; list && *(list += strspn(list, separators)); list += length) {
        length = strcspn(list, separators);
        set |= transformation_bit(find(context, list, length));
    }
    return set;
}

struct pass_options read_pass_options(struct ir_context *context, const spvlto_options *given)
{
    struct pass_options options = {
        .split_limit =
            given->scalar_replacement_limit ? given->scalar_replacement_limit : DEFAULT_SPLIT_LIMIT,
        .legalizes = given->may_be_illegal,
        .removes_dont_inline = given->remove_dont_inline,
        .fast_math = given->fast_math,
        .optimizes_size = given->optimize_size,
        .skipped = read_names(context, given->skip),
        .print_after = given->print ? read_names(context, given->print_after) : 0,
        .print = given->print,
        .print_user = given->print_user,
    };
    for (int i = 0; i < TRANSFORMATION_COUNT; i++)
        if (is_skipped(&options, (enum transformation)i) && !transformations[i].can_skip)
            ir_fail(context, SPVLTO_ERROR_INVALID_ARGUMENT, SPVLTO_NO_WORD,
                    "\"%s\" cannot be skipped", transformations[i].name);
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
        if (is_skipped(&options, parts[i].pass))
            options.skipped |= transformation_bit(parts[i].part);
        if (options.print_after & transformation_bit(parts[i].part))
            options.print_after |= transformation_bit(parts[i].pass);
    }
    return options;
}

bool has_special_requests(const struct pass_options *options)
{
    return options->split_limit != DEFAULT_SPLIT_LIMIT || options->legalizes ||
           options->removes_dont_inline || options->fast_math || options->skipped ||
           options->optimizes_size || options->print_after;
}

void print_after(const struct pass_options *options, enum transformation transformation,
                 struct ir_module *module)
{
    if (options->print_after & transformation_bit(transformation))
        options->print(options->print_user, module->stage, transformations[transformation].name,
                       ir_print(module));
}
