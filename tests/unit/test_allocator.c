/* Each function that allocates, with each of its allocations failing in turn. */
#include <stdlib.h>

#include "sample.h"
#include "suites.h"

struct ledger {
    int allowed;
    size_t outstanding;
};

static void *allocate(void *user, size_t size)
{
    struct ledger *ledger = user;
    if (ledger->allowed-- == 0)
        return NULL;
    ledger->outstanding += size;
    return malloc(size);
}

static void release(void *user, void *memory, size_t size)
{
    ((struct ledger *)user)->outstanding -= size;
    free(memory);
}

/* Frees what it made, and returns whether it succeeded. */
typedef bool api_call(const spvlto_allocator *allocator, spvlto_error *error);

static bool discard(spvlto_pipeline *pipeline)
{
    bool existed = pipeline != NULL;
    spvlto_pipeline_free(pipeline);
    return existed;
}

static bool optimize(const spvlto_allocator *allocator, spvlto_error *error)
{
    spvlto_stage stages[] = {sample_stage(), sample_fragment_stage()};
    return discard(spvlto_optimize(stages, 2, &(spvlto_options){.allocator = allocator}, error));
}

static bool optimize_library(const spvlto_allocator *allocator, spvlto_error *error)
{
    spvlto_stage stage = sample_library();
    return discard(
        spvlto_optimize_module(&stage, &(spvlto_options){.allocator = allocator}, error));
}

static bool find_liveness(const spvlto_allocator *allocator, spvlto_error *error)
{
    spvlto_stage stages[] = {sample_stage(), sample_fragment_stage()};
    return discard(
        spvlto_find_liveness(stages, 2, &(spvlto_options){.allocator = allocator}, error));
}

static bool explain(const spvlto_allocator *allocator, spvlto_error *error)
{
    spvlto_stage stages[] = {sample_stage(), sample_fragment_stage()};
    return discard(spvlto_explain(stages, 2, &(spvlto_options){.allocator = allocator},
                                  SPVLTO_STAGE_VERTEX, &(spvlto_output){0}, error));
}

static bool parse_and_optimize(const spvlto_allocator *allocator, spvlto_error *error)
{
    spvlto_stage stages[] = {sample_stage(), sample_switched_stage()};
    spvlto_module *module = spvlto_parse(&stages[1], allocator, error);
    if (!module)
        return false;
    stages[1].parsed = module;
    stages[1].specialize = &(spvlto_constant){.type = SPVLTO_CONSTANT_BOOLEAN};
    stages[1].specialize_count = 1;
    bool succeeded =
        discard(spvlto_optimize(stages, 2, &(spvlto_options){.allocator = allocator}, error));
    spvlto_module_free(module);
    return succeeded;
}

static bool transform_module(const spvlto_allocator *allocator, spvlto_error *error,
                             bool no_optimize)
{
    spvlto_stage module = sample_tinted_stage();
    spvlto_constant green = {.id = 1, SPVLTO_CONSTANT_REAL, .value.real = 0.5};
    spvlto_options options = {
        .allocator = allocator,
        .strip_debug = true,
        .no_optimize = no_optimize,
        .may_be_illegal = true,
        .freeze_spec_constants = true,
        .strip_nonsemantic = true,
        .compact_ids = true,
        .spec_defaults = &green,
        .spec_default_count = 1,
    };
    return discard(spvlto_optimize_module(&module, &options, error));
}

static bool optimize_module(const spvlto_allocator *allocator, spvlto_error *error)
{
    return transform_module(allocator, error, false);
}

static bool edit_module(const spvlto_allocator *allocator, spvlto_error *error)
{
    return transform_module(allocator, error, true);
}

static void ignore_entry_point(void *user, spvlto_stage_kind kind, const char *name)
{
    (void)user;
    (void)kind;
    (void)name;
}

static bool visit_entry_points(const spvlto_allocator *allocator, spvlto_error *error)
{
    return spvlto_visit_entry_points(sample_words, sample_word_count, ignore_entry_point, NULL,
                                     allocator, error);
}

static api_call *const calls[] = {optimize,           optimize_library,  optimize_module,
                                  edit_module,        find_liveness,     explain,
                                  parse_and_optimize, visit_entry_points};

START_TEST(survives_each_failed_allocation)
{
    for (int allowed = 0;; allowed++) {
        struct ledger ledger = {.allowed = allowed};
        spvlto_error error;
        bool succeeded = calls[_i](&(spvlto_allocator){allocate, release, &ledger}, &error);
        ck_assert_uint_eq(ledger.outstanding, 0);
        if (succeeded) {
            ck_assert_int_gt(allowed, 0);
            ck_assert_int_eq(ledger.allowed, 0);
            break;
        }
        ck_assert_str_eq(error.message, "out of memory");
    }
}
END_TEST

TCase *allocator_tests(void)
{
    TCase *tests = tcase_create("allocator");
    tcase_add_loop_test(tests, survives_each_failed_allocation, 0, sizeof calls / sizeof *calls);
    return tests;
}
