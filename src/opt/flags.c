#include "opt/flags.h"

#include <stdlib.h>
#include <string.h>

#include "opt/spec_defaults.h"
#include "support/nearest_word.h"

enum {
    HELP_WIDTH = 100,
    HELP_COLUMN = 30
};

static const struct environment environments[] = {
    {"vulkan1.0", 0, true},
    {"vulkan1.1", 3, true},
    {"vulkan1.1spv1.4", 4, true},
    {"vulkan1.2", 5, true},
    {"vulkan1.3", 6, true},
    {"vulkan1.4", 6, true},
    {"spv1.0", 0, true},
    {"spv1.1", 1, true},
    {"spv1.2", 2, true},
    {"spv1.3", 3, true},
    {"spv1.4", 4, true},
    {"spv1.5", 5, true},
    {"spv1.6", 6, true},
    {"opengl4.0", 0, false},
    {"opengl4.1", 0, false},
    {"opengl4.2", 0, false},
    {"opengl4.3", 0, false},
    {"opengl4.5", 0, false},
    {"opencl1.2", 0, false},
    {"opencl2.0", 0, false},
    {"opencl2.1", 0, false},
    {"opencl2.2", 2, false},
    {"opencl1.2embedded", 0, false},
    {"opencl2.0embedded", 0, false},
    {"opencl2.1embedded", 0, false},
    {"opencl2.2embedded", 2, false},
};

static void *field_of(struct request *request, const struct flag *flag)
{
    return (char *)request + flag->field;
}

static void set_true(struct request *request, const struct flag *flag, const char *value)
{
    (void)value;
    *(bool *)field_of(request, flag) = true;
}

static void optimize(struct request *request, const struct flag *flag, const char *value)
{
    (void)flag;
    (void)value;
    request->options.no_optimize = false;
}

static void optimize_size(struct request *request, const struct flag *flag, const char *value)
{
    optimize(request, flag, value);
    request->options.optimize_size = true;
}

static void legalize(struct request *request, const struct flag *flag, const char *value)
{
    optimize(request, flag, value);
    request->options.may_be_illegal = true;
}

static void remove_dont_inline(struct request *request, const struct flag *flag, const char *value)
{
    (void)flag;
    (void)value;
    request->options.remove_dont_inline = true;
}

static void check_count(struct request *request, const struct flag *flag, const char *value)
{
    if (value[strspn(value, "0123456789")])
        diagnose_error(&request->diagnostics, place_of_program(),
                       "%s takes a whole number, not \"%s\"", flag->name, value);
}

static void set_member_limit(struct request *request, const struct flag *flag, const char *value)
{
    unsigned long long limit = 0;
    if (value) {
        check_count(request, flag, value);
        limit = strtoull(value, NULL, 10);
    }
    request->options.scalar_replacement_limit =
        limit == 0 || limit > UINT32_MAX ? UINT32_MAX : (uint32_t)limit;
    optimize(request, flag, value);
}

static void set_defaults(struct request *request, const struct flag *flag, const char *value)
{
    (void)flag;
    spec_defaults_add(request, value);
}

static void set_environment(struct request *request, const struct flag *flag, const char *value)
{
    for (size_t i = 0; i < sizeof environments / sizeof *environments; i++) {
        if (strcmp(environments[i].name, value) == 0) {
            request->environment = &environments[i];
            return;
        }
    }
    diagnose_error(&request->diagnostics, place_of_program(),
                   "%s takes a name such as vulkan1.3 or spv1.5, not \"%s\"", flag->name, value);
}

static void set_output(struct request *request, const struct flag *flag, const char *value)
{
    if (request->output)
        diagnose_error(&request->diagnostics, place_of_program(), "%s is given twice", flag->name);
    request->output = value;
}

/* The library checks the names. */
static void add_names(struct request *request, const struct flag *flag, const char *value)
{
    const char **list = field_of(request, flag);
    *list = storage_printf(&request->storage, "%s%s,", *list ? *list : "", value);
}

static void ask_for_help(struct request *request, const struct flag *flag, const char *value)
{
    (void)flag;
    (void)value;
    request->action = ACTION_HELP;
}

static void ask_for_version(struct request *request, const struct flag *flag, const char *value)
{
    (void)flag;
    (void)value;
    request->action = ACTION_VERSION;
}

#define SETS(field) .apply = set_true, offsetof(struct request, field)
#define LISTS(field) .value = VALUE_REQUIRED, add_names, offsetof(struct request, field), "NAME,..."

/* An implemented flag without help is another spelling of the one before it. */
static const struct flag flags[] = {
    {"-o", .value = VALUE_REQUIRED, set_output, .value_name = "OUT", "write the result there"},
    {"-O", .apply = optimize, .help = "run the optimizer"},
    {"--O", .apply = optimize},
    {"-Os", .apply = optimize_size, .help = "optimize, keep more calls, and trim uniform blocks"},
    {"--Os", .apply = optimize_size},
    {CONFIG_FLAG, .value = VALUE_JOINED, .value_name = "FILE", "read further flags from a file"},
    {"--scalar-replacement", .value = VALUE_OPTIONAL, set_member_limit, .value_name = "N",
     "optimize, and split locals of up to N members (0: any)"},
    {"--legalize-hlsl", .apply = legalize,
     .help = "optimize, and fail unless that makes the module legal"},
    {"--before-hlsl-legalization", SETS(options.may_be_illegal),
     .help = "fail if the optimizer leaves the module illegal"},
    {"--relax-logical-pointer", SETS(options.may_be_illegal)},
    {"--relax-struct-store", SETS(options.may_be_illegal)},
    {"--preserve-bindings", SETS(options.preserve_bindings),
     .help = "keep unused descriptors and push constants"},
    {"--preserve-spec-constants", SETS(options.preserve_spec_constants),
     .help = "keep unused specialization constants"},
    {"--preserve-interface", SETS(options.preserve_interface),
     .help = "keep the unused inputs and resources in OpEntryPoint"},
    {"--no-invariant-position", SETS(options.no_invariant_position),
     .help = "do not make Position Invariant; a prepass may then differ"},
    {"--set-spec-const-default-value", .value = VALUE_REQUIRED, set_defaults,
     .value_name = "\"ID:VALUE ...\"", "change the defaults of specialization constants"},
    {"--freeze-spec-const", SETS(options.freeze_spec_constants),
     .help = "turn specialization constants into their defaults"},
    {"--fast-math", SETS(options.fast_math),
     .help = "reorder arithmetic; changes how positions round"},
    {"--strip-debug", SETS(options.strip_debug),
     .help = "drop names, source text, lines and debug info"},
    {"--strip-nonsemantic", SETS(options.strip_nonsemantic),
     .help = "drop HLSL reflection, and all NonSemantic instructions"},
    {"--strip-reflect", SETS(options.strip_nonsemantic)},
    {"--compact-ids", SETS(options.compact_ids), .help = "number the ids from 1, without gaps"},
    {"--canonicalize-ids", SETS(options.canonicalize_ids),
     .help = "number the ids so that similar modules compress well"},
    {"--target-env", .value = VALUE_JOINED, set_environment, .value_name = "ENV",
     "fail if the module's version is too new for it"},
    {"--skip-validation", SETS(skips_validation), .help = "do not check that version"},
    {"--skip", LISTS(options.skip), "leave out these transformations"},
    {"--print-after", LISTS(options.print_after), "show the code after these transformations"},
    {"--help", .apply = ask_for_help, .help = "show this text"},
    {"-h", .apply = ask_for_help},
    {"--version", .apply = ask_for_version, .help = "show the version"},

    {"--ccp", .kind = FLAG_SUBSUMED},
    {"--cfg-cleanup", .kind = FLAG_SUBSUMED},
    {"--code-sink", .kind = FLAG_SUBSUMED},
    {"--combine-access-chains", .kind = FLAG_SUBSUMED},
    {"--convert-local-access-chains", .kind = FLAG_SUBSUMED},
    {"--copy-propagate-arrays", .kind = FLAG_SUBSUMED},
    {"--eliminate-dead-branches", .kind = FLAG_SUBSUMED},
    {"--eliminate-dead-code-aggressive", .kind = FLAG_SUBSUMED},
    {"--eliminate-dead-const", .kind = FLAG_SUBSUMED},
    {"--eliminate-dead-functions", .kind = FLAG_SUBSUMED},
    {"--eliminate-dead-input-components", .kind = FLAG_SUBSUMED},
    {"--eliminate-dead-inserts", .kind = FLAG_SUBSUMED},
    {"--eliminate-dead-members", .kind = FLAG_SUBSUMED},
    {"--eliminate-dead-variables", .kind = FLAG_SUBSUMED},
    {"--eliminate-insert-extract", .kind = FLAG_SUBSUMED},
    {"--eliminate-local-multi-store", .kind = FLAG_SUBSUMED},
    {"--eliminate-local-single-block", .kind = FLAG_SUBSUMED},
    {"--eliminate-local-single-store", .kind = FLAG_SUBSUMED},
    {"--flatten-decorations", .kind = FLAG_SUBSUMED},
    {"--fold-spec-const-op-composite", .kind = FLAG_SUBSUMED},
    {"--if-conversion", .kind = FLAG_SUBSUMED},
    {"--inline-entry-points-exhaustive", .kind = FLAG_SUBSUMED},
    {"--inline-entry-points-opaque", .kind = FLAG_SUBSUMED},
    {"--local-redundancy-elimination", .kind = FLAG_SUBSUMED},
    {"--loop-fission", .kind = FLAG_SUBSUMED, .value = VALUE_REQUIRED, check_count},
    {"--loop-fusion", .kind = FLAG_SUBSUMED, .value = VALUE_REQUIRED, check_count},
    {"--loop-invariant-code-motion", .kind = FLAG_SUBSUMED},
    {"--loop-peeling", .kind = FLAG_SUBSUMED},
    {"--loop-unroll", .kind = FLAG_SUBSUMED},
    {"--loop-unroll-partial", .kind = FLAG_SUBSUMED, .value = VALUE_REQUIRED, check_count},
    {"--loop-unswitch", .kind = FLAG_SUBSUMED},
    {"--merge-blocks", .kind = FLAG_SUBSUMED},
    {"--merge-return", .kind = FLAG_SUBSUMED},
    {"--private-to-local", .kind = FLAG_SUBSUMED},
    {"--reduce-load-size", .kind = FLAG_SUBSUMED, .value = VALUE_OPTIONAL},
    {"--redundancy-elimination", .kind = FLAG_SUBSUMED},
    {"--remove-dont-inline", .kind = FLAG_SUBSUMED, .apply = remove_dont_inline},
    {"--remove-duplicates", .kind = FLAG_SUBSUMED},
    {"--remove-unused-interface-variables", .kind = FLAG_SUBSUMED},
    {"--simplify-instructions", .kind = FLAG_SUBSUMED},
    {"--ssa-rewrite", .kind = FLAG_SUBSUMED},
    {"--strength-reduction", .kind = FLAG_SUBSUMED},
    {"--unify-const", .kind = FLAG_SUBSUMED},
    {"--vector-dce", .kind = FLAG_SUBSUMED},
    {"--wrap-opkill", .kind = FLAG_SUBSUMED},

    {"--loop-peeling-threshold", .kind = FLAG_NO_EFFECT, .value = VALUE_REQUIRED, check_count},
    {"--max-id-bound", .kind = FLAG_NO_EFFECT, .value = VALUE_JOINED, check_count},
    {"--print-all", .kind = FLAG_NO_EFFECT},
    {"--relax-block-layout", .kind = FLAG_NO_EFFECT},
    {"--scalar-block-layout", .kind = FLAG_NO_EFFECT},
    {"--skip-block-layout", .kind = FLAG_NO_EFFECT},
    {"--time-report", .kind = FLAG_NO_EFFECT},
    {"--validate-after-all", .kind = FLAG_NO_EFFECT},
    {"--workgroup-scalar-block-layout", .kind = FLAG_NO_EFFECT},

    {"--amd-ext-to-khr", .kind = FLAG_REFUSED},
    {"--convert-relaxed-to-half", .kind = FLAG_REFUSED},
    {"--convert-to-sampled-image", .kind = FLAG_REFUSED},
    {"--convert-to-untyped", .kind = FLAG_REFUSED},
    {"--descriptor-array-scalar-replacement", .kind = FLAG_REFUSED},
    {"--descriptor-composite-scalar-replacement", .kind = FLAG_REFUSED},
    {"--descriptor-scalar-replacement", .kind = FLAG_REFUSED},
    {"--fix-func-call-param", .kind = FLAG_REFUSED},
    {"--fix-opextinst-opcodes", .kind = FLAG_REFUSED},
    {"--fix-storage-class", .kind = FLAG_REFUSED},
    {"--graphics-robust-access", .kind = FLAG_REFUSED},
    {"--interpolate-fixup", .kind = FLAG_REFUSED},
    {"--legalize-multidim-array", .kind = FLAG_REFUSED},
    {"--modify-maximal-reconvergence", .kind = FLAG_REFUSED},
    {"--relax-float-ops", .kind = FLAG_REFUSED},
    {"--replace-desc-array-access-using-var-index", .kind = FLAG_REFUSED},
    {"--replace-invalid-opcode", .kind = FLAG_REFUSED},
    {"--resolve-binding-conflicts", .kind = FLAG_REFUSED},
    {"--split-combined-image-sampler", .kind = FLAG_REFUSED},
    {"--spread-volatile-semantics", .kind = FLAG_REFUSED},
    {"--struct-packing", .kind = FLAG_REFUSED},
    {"--switch-descriptorset", .kind = FLAG_REFUSED},
    {"--trim-capabilities", .kind = FLAG_REFUSED},
    {"--upgrade-memory-model", .kind = FLAG_REFUSED},
    {"--workaround-1209", .kind = FLAG_REFUSED},
};

enum {
    FLAG_COUNT = sizeof flags / sizeof *flags
};

static void refuse_unknown(const char *name, struct diagnostics *diagnostics)
{
    const char *names[FLAG_COUNT + 1] = {0};
    for (size_t i = 0; i < FLAG_COUNT; i++)
        names[i] = flags[i].name;
    const char *meant = nearest_word(name, names);
    if (meant)
        diagnose_error(diagnostics, place_of_program(), "unknown flag %s; did you mean %s?", name,
                       meant);
    else
        diagnose_error(diagnostics, place_of_program(), "unknown flag %s; --help lists the flags",
                       name);
}

const struct flag *flags_find(const char *name, struct diagnostics *diagnostics)
{
    for (const struct flag *flag = flags; flag < flags + FLAG_COUNT; flag++) {
        if (strcmp(flag->name, name) != 0)
            continue;
        if (flag->kind != FLAG_REFUSED)
            return flag;
        diagnose_error(diagnostics, place_of_program(),
                       "%s is not supported; run spirv-opt with that flag first", name);
        return NULL;
    }
    refuse_unknown(name, diagnostics);
    return NULL;
}

void flags_apply(struct request *request, const struct flag *flag, const char *value)
{
    if (flag->kind == FLAG_SUBSUMED)
        optimize(request, flag, value);
    if (flag->apply)
        flag->apply(request, flag, value);
}

/* The flag, its value and its other spellings, and then what it does. */
static void describe_flag(struct text *help, const struct flag *flag)
{
    static const char *const joints[] = {
        [VALUE_NONE] = "", [VALUE_OPTIONAL] = "[=", [VALUE_JOINED] = "=", [VALUE_REQUIRED] = " "};
    size_t start = help->length;
    text_printf(help, "  %s%s%s%s", flag->name, joints[flag->value],
                flag->value_name ? flag->value_name : "", flag->value == VALUE_OPTIONAL ? "]" : "");
    for (const struct flag *other = flag + 1; other->kind == FLAG_IMPLEMENTED && !other->help;
         other++)
        text_printf(help, ", %s", other->name);
    int width = (int)(help->length - start);
    bool fits = width + 2 <= HELP_COLUMN;
    text_printf(help, "%s%*s%s\n", fits ? "" : "\n", HELP_COLUMN - (fits ? width : 0), "",
                flag->help);
}

static void list_flags(struct text *help, enum flag_kind kind, const char *heading)
{
    text_printf(help, "\n%s:", heading);
    size_t column = HELP_WIDTH;
    for (const struct flag *flag = flags; flag < flags + FLAG_COUNT; flag++) {
        if (flag->kind != kind)
            continue;
        size_t width = 1 + strlen(flag->name);
        bool fits = column + width <= HELP_WIDTH;
        text_printf(help, "%s %s", fits ? "" : "\n ", flag->name);
        column = (fits ? column : 1) + width;
    }
    text_append_string(help, "\n");
}

void flags_describe(struct text *help)
{
    for (const struct flag *flag = flags; flag < flags + FLAG_COUNT; flag++)
        if (flag->help)
            describe_flag(help, flag);
    list_flags(help, FLAG_SUBSUMED, "These run the optimizer");
    list_flags(help, FLAG_NO_EFFECT, "These have no effect");
    list_flags(help, FLAG_REFUSED, "These are refused");
}
