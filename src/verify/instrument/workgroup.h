/*
 * Shows which results of a workgroup are undefined, since they change with the poison:
 *
 * - Shared memory starts as poison.
 * - An index beyond an array in shared or private memory becomes the poison's integer.
 * - One poison mirrors the invocations' ids, so that the driver runs them in the opposite order.
 *   The winner of a race then changes, and so does the order of atomics.
 */
#ifndef SPVLTO_VERIFY_INSTRUMENT_WORKGROUP_H
#define SPVLTO_VERIFY_INSTRUMENT_WORKGROUP_H

#include "verify/instrument/poison.h"

/*
 * Emits a call that poisons shared memory and a task's payload, for the start of the entry point.
 * Returns the id to pass to define_shared_poisoner() after the last function, or 0 for no call.
 */
uint32_t call_shared_poisoner(const struct poisoner *poisoner);
void define_shared_poisoner(const struct poisoner *poisoner, uint32_t function);

/* Each emits an edited form of `inst` outside graphics stages, or returns false. */
bool confine_indices(const struct poisoner *poisoner, const uint32_t *inst);
bool mirror_invocation(const struct poisoner *poisoner, const uint32_t *inst);

#endif
