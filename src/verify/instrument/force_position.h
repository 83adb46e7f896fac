/*
 * Random inputs seldom put a primitive on the screen. So the last stage gets a switch that moves
 * each vertex near a corner of the view, offset by a bounded function of the position that the
 * shader computed. A wrong position still shows.
 */
#ifndef SPVLTO_VERIFY_INSTRUMENT_FORCE_POSITION_H
#define SPVLTO_VERIFY_INSTRUMENT_FORCE_POSITION_H

#include "verify/instrument/editor.h"
#include "verify/read/interface.h"

struct forcer {
    struct editor *editor;
    struct varying position;
    uint32_t controls;       /* the uniform block that holds a struct controls */
    struct variable counter; /* it tells one vertex from the next */
    uint32_t float_type, vec4_type;
    bool misses_a_store; /* the switch then has to stay off */
};

/* Call this after the module's globals are copied. Returns false if the stage has no position. */
bool start_forcing(struct forcer *forcer, struct editor *editor, uint32_t controls_binding);

/* Emits `inst` with the code that belongs around it. Returns false if there is none. */
bool force_position_at(struct forcer *forcer, const uint32_t *inst, bool in_entry_point);

#endif
