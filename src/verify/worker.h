/*
 * A process that opens the device once and then checks pipelines, one at a time. A driver's crash
 * or hang ends only that process.
 */
#ifndef SPVLTO_VERIFY_WORKER_H
#define SPVLTO_VERIFY_WORKER_H

#include "verify/check_pipeline.h"
#include "verify/worklist.h"

/* The memory that a worker shares with its parent, which can still read it after a crash. */
struct mailbox {
    char device_name[256];     /* "" until the device is open */
    char device_failure[2048]; /* why it could not be opened, or "" */
    struct outcome outcome;
};

/*
 * Reads indices into the worklist from `channel`, and answers each with one byte once the outcome
 * is in the mailbox. Exits when the channel closes, and dies of SIGALRM when a pipeline takes too
 * long.
 */
_Noreturn void worker_serve(int channel, struct mailbox *mailbox, const struct worklist *worklist,
                            const struct options *options);

#endif
