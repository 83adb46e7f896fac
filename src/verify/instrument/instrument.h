/*
 * The edits that make a module drawable with random inputs. Both sides get the same ones: bindings
 * are moved to set 0, descriptor indices wrap, what is undefined is poisoned, and the position can
 * be forced into view.
 */
#ifndef SPVLTO_VERIFY_INSTRUMENT_INSTRUMENT_H
#define SPVLTO_VERIFY_INSTRUMENT_INSTRUMENT_H

#include "verify/instrument/poison.h"
#include "verify/read/bindings.h"

struct instrumented {
    word_list words;
    bool can_force_position;
};

struct instrumented instrument(const struct module *module, const binding_list *bindings,
                               const struct poison *poison, bool feeds_rasterizer);

#endif
