/* link/boundary, with more sides than one pipeline has: two producers and two consumers of `fog`.
 */
#include "api/parsed.h"
#include "ir/check.h"
#include "link/demand.h"
#include "link/match.h"
#include "link/varyings/pack.h"
#include "liveness/liveness.h"
#include "sample.h"
#include "sample_ir.h"
#include "suites.h"

enum {
    PRODUCER_COUNT = 2,
    SIDE_COUNT = 4,
    FOG_LOCATION = 3
};

static struct linker linker;
static struct boundary *const between = &linker.boundaries[1];

static void add_side(spvlto_stage given)
{
    struct ir_arena *arena = &linker.context.lasting;
    struct stage *stage = &linker.stages[linker.stage_count];
    *stage = load_stage(&linker, &given, linker.stage_count++);
    stage->shader.inputs = io_lay_out(stage->shader.module, SpvStorageClassInput);
    stage->shader.outputs = io_lay_out(stage->shader.module, SpvStorageClassOutput);
    bool produces = stage->kind == SPVLTO_STAGE_VERTEX;
    add_consumer(arena, produces ? &linker.boundaries[0] : between, stage);
    add_producer(arena, produces ? between : &linker.boundaries[2], stage);
}

static void set_up(void)
{
    read_sample();
    linker =
        (struct linker){.context = {module->context->allocator, .error = module->context->error}};
    linker.stages = linker.own_stages;
    linker.context.lasting.context = linker.context.scratch.context = &linker.context;
    add_side(sample_stage());
    add_side(sample_stage());
    add_side(sample_fragment_stage()); /* reads fog.y */
    add_side(sample_tinted_stage());   /* reads fog.w */
    between->outcomes =
        IR_NEW(&linker.context.lasting, struct outcome, lead_outputs(between)->slots.count);
}

static void tear_down(void)
{
    ir_arena_release(&linker.context.lasting, &linker.context.allocator);
    ir_arena_release(&linker.context.scratch, &linker.context.allocator);
    free_sample();
}

static void find_needs(void)
{
    for (size_t i = SIDE_COUNT; i-- > 0;) {
        merge_needs(&linker, boundary_after(&linker.stages[i]));
        demand_outputs(&linker, &linker.stages[i]);
        find_liveness(&linker.stages[i].shader, IO_OBSERVED);
    }
}

/* Bit N is component N. */
static uint32_t needed_components(const struct io_interface *interface, uint32_t location)
{
    uint32_t components = 0;
    for (uint32_t i = 0; i < interface->slots.count; i++) {
        const struct io_slot *slot = interface->slots.at[i];
        if (slot->builtin == IR_NONE && slot->location == location &&
            io_is_needed(slot, IO_OBSERVED))
            components |= 1U << slot->component;
    }
    return components;
}

START_TEST(an_open_boundary_needs_every_output)
{
    find_needs();
    ck_assert(!can_change_layout(between));
    for (size_t i = 0; i < PRODUCER_COUNT; i++)
        ck_assert_uint_eq(needed_components(&linker.stages[i].shader.outputs, FOG_LOCATION), 0xf);
}
END_TEST

START_TEST(all_sides_get_one_layout_for_the_merged_needs)
{
    match_boundary(&linker, between);
    find_needs();
    pack_varyings(&linker, between);
    for (size_t i = 0; i < SIDE_COUNT; i++) {
        const struct side *side = between->sides.at[i];
        ck_assert_pstr_eq(ir_check(side->stage->shader.module), NULL);
        *interface_of(side) = io_lay_out(side->stage->shader.module, storage_of_side(side));
    }
    match_boundary(&linker, between);
    find_needs();

    /* fog.y is now x, and fog.w is y. */
    const uint32_t expected[SIDE_COUNT] = {0x3, 0x3, 0x1, 0x2};
    for (size_t i = 0; i < SIDE_COUNT; i++)
        ck_assert_uint_eq(needed_components(interface_of(between->sides.at[i]), FOG_LOCATION),
                          expected[i]);
}
END_TEST

TCase *boundary_tests(void)
{
    TCase *tests = tcase_create("boundary");
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, an_open_boundary_needs_every_output);
    tcase_add_test(tests, all_sides_get_one_layout_for_the_merged_needs);
    return tests;
}
