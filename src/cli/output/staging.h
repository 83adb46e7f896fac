/*
 * A short cut for an output folder that starts empty. A pipeline's folder is filled under
 * DIR/.spvlto-new, and then takes its place in one rename: no file needs a draft, and no pipeline's
 * folder a lock.
 *
 * The run that made the staging folder holds its lock. So one that is not locked is what a killed
 * run left, and any run removes it.
 */
#ifndef SPVLTO_CLI_OUTPUT_STAGING_H
#define SPVLTO_CLI_OUTPUT_STAGING_H

#include <stdatomic.h>

#include "cli/output/file_group.h"
#include "support/file_set.h"

/* Zero is a staging folder that takes nothing. */
struct staging {
    struct storage storage;
    const char *folder;
    const struct file_set *input_files;
    struct folder_lock lock;
    atomic_bool is_usable;
};

/* Also clears what a killed run left, unless this run reads it. `output_folder` exists. */
void staging_open(struct staging *staging, const char *output_folder,
                  const struct file_set *input_files);

/*
 * Creates the folder of a group that is not open, with all its files. Returns false, with nothing
 * changed, if the group must be written the long way, which then finds and reports any fault.
 */
bool staging_create_group(struct staging *staging, const struct file_group *group);

/* Call it on the thread that opened it. */
void staging_close(struct staging *staging);

#endif
