/* spvlto_optimize_module() for a module with several entry points. */
#ifndef SPVLTO_API_ENTRY_POINTS_H
#define SPVLTO_API_ENTRY_POINTS_H

#include "link/entries/slice.h"
#include "link/linker.h"

/* What outlasts the IR of each entry point. Zero is a job that has not started. */
struct entry_point_job {
    struct ir_arena arena;
    struct outline whole;
    struct slicer slicer;
    bool is_in_slice;
};

/* Whether the module has several entry points, and the caller has selected none. */
bool asks_for_all_entry_points(struct ir_context *context, const spvlto_stage *given);

/* Optimizes each entry point by itself, and makes one result of them all. */
void optimize_entry_points(struct linker *linker, const spvlto_stage *given,
                           struct entry_point_job *job);

/* Releases the job. `error` is what stopped it, or NULL; its offset is made the whole module's. */
void end_entry_point_job(struct entry_point_job *job, const spvlto_allocator *allocator,
                         spvlto_error *error);

#endif
