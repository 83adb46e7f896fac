/* The graphics shaders in a folder and its subfolders. */
#ifndef SPVLTO_CLI_INIT_INIT_SCAN_H
#define SPVLTO_CLI_INIT_INIT_SCAN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "cli/base/diagnostics.h"
#include "cli/base/storage.h"
#include "spvlto.h"

struct init_module {
    const char *path;      /* from the working directory */
    const char *subfolder; /* from the scanned folder; "" for that one */
    const char *name, *stem;
    const uint32_t *words;
    size_t word_count;
    size_t entry_counts[SPVLTO_STAGE_FRAGMENT + 1]; /* by stage */
};

/* An entry point. A module that cannot be used has a single one, of SPVLTO_STAGE_ANY. */
struct init_shader {
    const struct init_module *module;
    spvlto_stage_kind kind;
    const char *entry, *entry_stem;
};

struct init_shaders {
    struct init_shader *at;
    size_t count;
};

/* Says what it skips. If memory runs out, there are no shaders. */
struct init_shaders init_scan(const char *folder, struct storage *storage,
                              struct diagnostics *diagnostics);

#endif
