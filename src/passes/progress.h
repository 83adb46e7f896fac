/* What a pass did, so that the others run again only where they may find something. */
#ifndef SPVLTO_PASSES_PROGRESS_H
#define SPVLTO_PASSES_PROGRESS_H

enum progress {
    PROGRESS_NONE,
    PROGRESS_SETTLED, /* code changed, but left nothing new for this pass or for simplify() */
    PROGRESS_MADE
};

static inline void note_progress(enum progress *total, enum progress step)
{
    if (step > *total)
        *total = step;
}

#endif
