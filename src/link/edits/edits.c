/* These edits need no IR, so they also work on a module that has something unknown to spvlto. */
#include "link/edits/edits.h"

#include "ir/binary/baked_offsets.h"
#include "ir/binary/read.h"
#include "ir/binary/renumber.h"
#include "ir/binary/write.h"
#include "link/edits/legalized.h"
#include "link/edits/spec_constants.h"
#include "link/entries/slice.h"
#include "link/match.h"
#include "link/strip_words.h"

bool edits_move_words(const spvlto_options *options)
{
    return options->freeze_spec_constants || options->strip_nonsemantic;
}

static struct ir_module *read_first_entry_point(struct ir_context *context,
                                                const struct ir_binary *binary)
{
    ir_entry_point_array entries = ir_list_entry_points(context, binary);
    for (uint32_t i = 0; i < entries.count; i++)
        if (entries.at[i].stage != SPVLTO_STAGE_ANY)
            return ir_read(context, binary, &entries.at[i], NULL);
    return NULL;
}

/* Reads one slice at a time, so that the cost does not grow with the entry points squared. */
static void check_frozen_locations(struct ir_context *context, const struct ir_binary *binary,
                                   struct ir_arena *arena)
{
    const uint8_t *roles = find_checked_roles(arena, binary);
    struct outline whole =
        outline_module(arena, ir_compact_ids(&context->scratch, binary, roles, arena), roles);
    struct slicer slicer = start_slicing(arena, &whole, false);
    for (uint32_t i = 0; i < slicer.entry_points.count; i++) {
        ir_arena_reset(&context->lasting);
        const uint32_t *words = words_of(&whole, slicer.entry_points.at[i]);
        if (!ir_is_graphics_stage(ir_decode_entry_point(&context->lasting, words).stage))
            continue;
        struct ir_binary slice = slice_entry_point(&slicer, i, &context->lasting);
        check_baked_locations(read_first_entry_point(context, &slice));
    }
}

/* A new default may be the length of an array, for which the compiler has left no room. */
static void check_frozen_lengths(struct ir_context *context, const struct ir_binary *binary,
                                 struct ir_arena *arena)
{
    if (ir_find_unknown(&context->scratch, binary).what)
        return;
    /* Any entry point shows all buffers, but only its own inputs and outputs. */
    struct ir_module *module = read_first_entry_point(context, binary);
    if (!module)
        return;
    ir_check_baked_offsets(module);
    check_frozen_locations(context, binary, arena);
}

static void check_arguments(struct ir_context *context, const spvlto_options *options,
                            const spvlto_stage *given)
{
    const char *fault = NULL;
    if (given->parsed)
        fault = "a parsed module cannot be edited; give its `words`";
    else if (options->spec_default_count && !options->spec_defaults)
        fault = "`spec_defaults` must not be NULL";
    else if (options->no_optimize && gives_constants(given))
        fault = "baking needs the optimizer; use `spec_defaults` and `freeze_spec_constants`";
    if (fault)
        ir_fail(context, SPVLTO_ERROR_INVALID_ARGUMENT, SPVLTO_NO_WORD, "%s", fault);
}

void edit_input(struct linker *linker, spvlto_stage *given, struct ir_arena *arena)
{
    struct ir_context *context = arena->context = &linker->context;
    const spvlto_options *options = &linker->options;
    if (!options->no_optimize && !options->spec_default_count && !edits_move_words(options))
        return;
    check_arguments(context, options, given);

    struct ir_binary binary = ir_open_binary(context, given->words, given->word_count);
    if (options->spec_default_count)
        binary = set_spec_defaults(context, &binary, options->spec_defaults,
                                   options->spec_default_count);
    if (options->freeze_spec_constants)
        binary = freeze_spec_constants(&binary, arena);
    if (options->freeze_spec_constants && options->spec_default_count)
        check_frozen_lengths(context, &binary, arena);

    /* The optimizer strips debug information as it writes, since `keep` may need the names. */
    strip_set stripped = (options->strip_nonsemantic ? STRIP_NONSEMANTIC : 0) |
                         (options->strip_debug && options->no_optimize ? STRIP_DEBUG : 0);
    binary = strip_words(context, &binary, stripped,
                         options->no_optimize ? &linker->output.arena : &context->lasting);
    given->words = binary.words;
    given->word_count = binary.word_count;
    if (options->no_optimize)
        linker->output.stages[linker->output.stage_count++].result =
            (spvlto_result){.entry = "", .words = binary.words, .word_count = binary.word_count};
}

static void renumber(struct linker *linker, const spvlto_stage *given, spvlto_result *result,
                     ir_numbering *number)
{
    struct ir_arena *scratch = &linker->context.scratch;
    struct ir_binary binary = {result->words, result->word_count};
    const uint8_t *roles = ir_find_word_roles(scratch, &binary);
    if (roles)
        result->words = number(scratch, &binary, roles, &linker->output.arena).words;
    else
        add_warning(linker, &(struct stage){.given = *given}, SPVLTO_NO_WORD,
                    "the ids stay as they are, since an instruction is unknown to spvlto");
    ir_arena_reset(scratch);
}

void edit_output(struct linker *linker, const spvlto_stage *given)
{
    struct ir_context *context = &linker->context;
    const spvlto_options *options = &linker->options;
    spvlto_result *result = &linker->output.stages[0].result;
    struct ir_binary binary = {result->words, result->word_count};
    if (!options->no_optimize)
        check_legalized(context, &binary, options->may_be_illegal);
    if (edits_move_words(options))
        for (uint32_t i = 0; i < linker->output.warnings.count; i++)
            linker->output.warnings.at[i].word = SPVLTO_NO_WORD;
    if (options->canonicalize_ids || options->compact_ids)
        renumber(linker, given, result,
                 options->canonicalize_ids ? ir_canonicalize_ids : ir_compact_ids);
}

void edit_pipeline(struct linker *linker)
{
    for (size_t i = 0; i < linker->stage_count && linker->options.canonicalize_ids; i++)
        renumber(linker, &linker->stages[i].given, &linker->output.stages[i].result,
                 ir_canonicalize_ids);
}
