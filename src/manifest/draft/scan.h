/* The graphics and compute shaders in a folder and its subfolders. */
#ifndef SPVLTO_MANIFEST_DRAFT_SCAN_H
#define SPVLTO_MANIFEST_DRAFT_SCAN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "manifest/pipeline.h"
#include "spvlto.h"
#include "support/diagnostics.h"
#include "support/file.h"
#include "support/storage.h"

struct draft_module {
    const char *path;      /* from the working directory */
    const char *subfolder; /* from the scanned folder; "" for that one */
    const char *name, *stem;
    const uint32_t *words;
    size_t word_count;
    size_t entry_counts[LAST_STAGE_KIND + 1]; /* by stage */
};

/* An entry point. A module that cannot be used has a single one, of SPVLTO_STAGE_ANY. */
struct draft_shader {
    const struct draft_module *module;
    spvlto_stage_kind kind;
    const char *entry, *entry_stem;
};

struct draft_shaders {
    struct draft_shader *at;
    size_t count;
};

/* Whether spvlto wrote the module at `path`. Such a module is left out of a draft. */
typedef bool draft_output_test(const char *path, const struct file_contents *contents,
                               struct storage *storage);

/* Adds a note for each file that it skips. If memory runs out, there are no shaders. */
struct draft_shaders draft_scan(const char *folder, draft_output_test *is_output,
                                struct storage *storage, struct diagnostics *diagnostics);

#endif
