/* A capture holds specialization values as raw bytes. The module says what type each one has. */
#ifndef SPVLTO_MANIFEST_CAPTURE_CONSTANTS_H
#define SPVLTO_MANIFEST_CAPTURE_CONSTANTS_H

#include "manifest/capture/records.h"

/*
 * The "specialize" object of a stage, or NULL if memory runs out. Values that the module has no
 * constant for are skipped. Those that a manifest cannot hold, such as a NaN, are skipped and
 * counted in `open_count`.
 */
json_t *constants_encode(const struct captured_stage *stage, struct captured_module *module,
                         struct storage *storage, size_t *open_count);

#endif
