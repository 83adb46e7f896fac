#include "link/pipeline.h"

#include "ir/binary/features.h"
#include "ir/binary/write.h"
#include "link/demand.h"
#include "link/match.h"
#include "link/needs.h"
#include "link/shared/agree.h"
#include "link/shared/network_invariance.h"
#include "link/shared/pack_network.h"
#include "link/shared/signatures.h"
#include "link/stages.h"
#include "link/strip_words.h"
#include "link/varyings/invariance.h"
#include "link/varyings/pack.h"
#include "link/varyings/payload.h"
#include "link/varyings/propagate.h"
#include "link/varyings/unwritten.h"
#include "link/written_builtins.h"
#include "passes/interface/trim_blocks.h"
#include "passes/optimize.h"

enum {
    MAX_SWEEPS = 8 /* one is nearly always enough */
};

static void lay_out(struct stage *stage)
{
    struct ir_module *module = stage->shader.module;
    stage->shader.inputs = io_lay_out(module, SpvStorageClassInput);
    stage->shader.outputs = io_lay_out(module, SpvStorageClassOutput);
    boundary_after(stage)->outcomes =
        IR_NEW(module->arena, struct outcome, stage->shader.outputs.slots.count);
}

static void lay_out_or_warn(struct linker *linker, struct stage *stage)
{
    blame(linker, stage);
    if (stage->shader.module)
        lay_out(stage);
    else
        add_warning(
            linker, stage, stage->original.unknown.word,
            "unknown to spvlto: %s. The module is copied unchanged%s", stage->original.unknown.what,
            linker->stage_count > 1 ? ", and the interfaces on both sides of it are kept whole"
                                    : "");
}

static void match_interfaces(struct linker *linker)
{
    if (linker->is_set) {
        connect_set(linker);
    } else {
        check_stage_sequence(linker);
        connect_stages(linker);
    }
    for (size_t i = 0; i < linker->stage_count; i++) {
        struct stage *stage = &linker->stages[i];
        lay_out_or_warn(linker, stage);
        match_boundary(linker, boundary_before(stage));
    }
    match_junctions(linker);
    for (size_t i = 0; i < linker->stage_count; i++)
        match_payload(&linker->stages[i]);
}

static void copy_needs(const struct io_interface *to, const struct io_interface *from)
{
    assert(to->slots.count == from->slots.count && to->variable_count == from->variable_count);
    for (uint32_t i = 0; i < to->variable_count; i++) {
        struct io_variable *variable = &to->variables[i];
        variable->used = from->variables[i].used;
        for (int goal = 0; goal < IO_GOAL_COUNT; goal++)
            memcpy(variable->needed[goal], from->variables[i].needed[goal],
                   variable->slot_count * sizeof(bool));
    }
}

/* Takes the place of the first optimization of a preoptimized stage. */
static void copy_liveness(struct stage *stage)
{
    copy_needs(&stage->shader.inputs, &stage->preoptimized->inputs);
    copy_needs(&stage->shader.outputs, &stage->preoptimized->outputs);
}

static void optimize_stage(struct linker *linker, struct stage *stage)
{
    blame(linker, stage);
    if (stage->preoptimized)
        copy_liveness(stage);
    else
        optimize_shader(&stage->shader, &linker->passes);
    stage->preoptimized = NULL;
    stage->settled = true;
    outdate_junctions(stage);
    /* The mesh stage may now read less of the payload, which the task stage's needs do not show. */
    if (has_matched_inputs(stage) && stage->kind == SPVLTO_STAGE_MESH)
        previous_stage(stage)->settled = false;
}

static void optimize_backwards(struct linker *linker)
{
    for (size_t i = linker->stage_count; i-- > 0;) {
        struct stage *stage = &linker->stages[i];
        bool is_first_time = is_unoptimized(stage);
        if (!stage->shader.module || (stage->given.shared && !is_first_time))
            continue;
        merge_needs(linker, boundary_after(stage));
        demand_outputs(linker, stage);
        if (stage->given.shared)
            import_needs(linker, stage);
        if (!remember_needs(stage) && stage->settled)
            continue;
        pin_declarations(linker, stage);
        if (is_first_time)
            stage->written_builtins = find_written_builtins(&stage->shader, false);
        optimize_stage(linker, stage);
        if (is_first_time && has_matched_inputs(stage))
            check_unmatched_inputs(linker, stage);
    }
}

static bool propagate_forwards(struct linker *linker, enum propagation level)
{
    bool changed = false;
    for (size_t i = 1; i < linker->stage_count; i++) {
        struct stage *stage = &linker->stages[i];
        blame(linker, stage);
        if (has_matched_inputs(stage) && !stage->given.shared && propagate_varyings(stage, level)) {
            optimize_stage(linker, stage);
            previous_stage(stage)->settled &= level != PROPAGATE_AND_MOVE_CODE;
            changed = true;
        }
        if (boundary_before(stage)->kind == BOUNDARY_SHARED && propagate_agreed_values(stage)) {
            optimize_stage(linker, stage);
            changed = true;
        }
    }
    return changed;
}

static void print_stages(struct linker *linker, enum transformation transformation)
{
    for (size_t i = 0; i < linker->stage_count; i++)
        if (linker->stages[i].shader.module)
            print_after(&linker->passes, transformation, linker->stages[i].shader.module);
}

static void sweep_until_settled(struct linker *linker, enum propagation level)
{
    if (is_skipped(&linker->passes, T_PROPAGATE))
        return;
    for (int sweep = 0; sweep < MAX_SWEEPS && propagate_forwards(linker, level); sweep++)
        optimize_backwards(linker);
}

/* After the variables of a boundary have been replaced. */
static void match_again(struct linker *linker, struct boundary *boundary)
{
    for (uint32_t i = 0; i < boundary->sides.count; i++) {
        const struct side *side = boundary->sides.at[i];
        *interface_of(side) = io_lay_out(side->stage->shader.module, storage_of_side(side));
        side->stage->settled = false;
    }
    match_boundary(linker, boundary);
}

static void pack_boundaries(struct linker *linker)
{
    for (size_t i = 1; i < linker->stage_count; i++)
        if (can_change_layout(boundary_before(&linker->stages[i])))
            pack_varyings(linker, boundary_before(&linker->stages[i]));
    network_list networks = find_networks(linker);
    for (uint32_t i = 0; i < networks.count && !linker->options.no_pack; i++)
        pack_network(linker, networks.at[i]);
}

void pack_pipeline(struct linker *linker)
{
    print_stages(linker, T_PROPAGATE);
    if (!is_skipped(&linker->passes, T_PACK))
        pack_boundaries(linker);
    print_stages(linker, T_PACK);
}

/* From last to first: once a varying is Invariant, the code that computes it is exact too. */
static void make_invariant(struct linker *linker)
{
    for (size_t i = linker->stage_count; i-- > 0;) {
        struct stage *stage = &linker->stages[i];
        blame(linker, stage);
        make_position_invariant(stage);
        if (can_change_layout(boundary_after(stage)) &&
            make_varyings_invariant(stage, next_stage(stage))) {
            match_again(linker, boundary_after(stage));
            optimize_backwards(linker);
        }
    }
}

/* Returns true if anything changed. The code before a network may then have become exact. */
static bool make_networks_invariant(struct linker *linker)
{
    network_list networks = find_networks(linker);
    bool changed = false;
    for (uint32_t i = 0; i < networks.count; i++) {
        if (!make_network_invariant(linker, networks.at[i]))
            continue;
        for (uint32_t j = 0; j < networks.at[i]->sides.count; j++)
            match_again(linker, networks.at[i]->sides.at[j]->boundary);
        changed = true;
    }
    if (changed) {
        match_junctions(linker);
        optimize_backwards(linker);
    }
    return changed;
}

static void write_stage(struct linker *linker, struct stage *stage)
{
    struct ir_context *context = blame(linker, stage);
    struct ir_arena *arena = &linker->output.arena;
    struct ir_binary binary = stage->original.binary;
    size_t size = binary.word_count * sizeof *binary.words;
    if (stage->shader.module) {
        make_portable(&stage->shader, &linker->passes);
        if (linker->options.optimize_size)
            trim_blocks(stage->shader.module);
        binary = ir_write(stage->shader.module, linker->options.strip_debug, arena);
        binary = ir_trim_features(&context->scratch, binary);
    } else if (linker->options.strip_debug) {
        binary = strip_words(context, &binary, STRIP_DEBUG | STRIP_IGNORED_SETS, arena);
    } else {
        binary.words = memcpy(ir_reserve(arena, size), binary.words, size);
    }

    spvlto_result *result = &result_of(linker, stage)->result;
    result->words = binary.words;
    result->word_count = binary.word_count;
}

void preoptimize_stage(struct linker *linker)
{
    connect_stages(linker);
    lay_out(linker->stages);
    optimize_backwards(linker);
}

void optimize_lone_stage(struct linker *linker)
{
    struct stage *stage = linker->stages;
    connect_stages(linker);
    boundary_before(stage)->kind = boundary_after(stage)->kind = BOUNDARY_UNLINKED;
    lay_out_or_warn(linker, stage);
    optimize_backwards(linker);
    if (!linker->options.no_invariant_position && stage->kind != SPVLTO_STAGE_TESS_CONTROL)
        make_position_invariant(stage);
}

void settle_pipeline(struct linker *linker)
{
    match_interfaces(linker);
    mark_unstored_varyings(linker);
    optimize_backwards(linker);
    check_junction_outputs(linker);
    if (find_unwritten_reads(linker)) {
        /* Such a read is no bug if it is in code that a constant varying makes dead. */
        sweep_until_settled(linker, PROPAGATE_WRITTEN);
        find_unwritten_reads(linker);
        warn_of_unwritten_reads(linker);
    }
    sweep_until_settled(linker,
                        linker->options.move_code ? PROPAGATE_AND_MOVE_CODE : PROPAGATE_ALL);
}

static bool trim_payloads(struct linker *linker)
{
    bool changed = false;
    for (size_t i = 0; i < linker->stage_count; i++)
        if (linker->stages[i].kind == SPVLTO_STAGE_TASK)
            changed |= trim_payload(linker, &linker->stages[i]);
    return changed;
}

void finish_pipeline(struct linker *linker)
{
    for (size_t i = 0; i < linker->stage_count; i++) {
        const struct stage *stage = &linker->stages[i];
        if (boundary_before(stage)->is_packed)
            match_again(linker, boundary_before(stage));
        if (boundary_after(stage)->is_packed && !next_stage(stage))
            match_again(linker, boundary_after(stage));
    }
    match_junctions(linker);
    struct pass_options all_passes = linker->passes;
    linker->passes = options_after_packing(&all_passes);
    optimize_backwards(linker);
    linker->passes = all_passes;
    while (!is_skipped(&linker->passes, T_TRIM_PAYLOAD) && trim_payloads(linker))
        optimize_backwards(linker);
    print_stages(linker, T_TRIM_PAYLOAD);
    for (int sweep = 0; sweep < MAX_SWEEPS && !linker->options.no_invariant_position; sweep++) {
        make_invariant(linker);
        if (!make_networks_invariant(linker))
            break;
    }
    network_list networks = find_networks(linker);
    for (uint32_t i = 0; i < networks.count; i++)
        match_signatures(linker, networks.at[i]);
}

void write_pipeline(struct linker *linker)
{
    for (size_t i = 0; i < linker->stage_count; i++)
        write_stage(linker, &linker->stages[i]);
}

void find_pipeline_liveness(struct linker *linker)
{
    match_interfaces(linker);
    optimize_backwards(linker);
    for (size_t i = 0; i < linker->stage_count; i++)
        export_needs(linker, &linker->stages[i]);
}
