/* Every flag of spirv-opt, and what it means here. */
#ifndef SPVLTO_OPT_FLAGS_H
#define SPVLTO_OPT_FLAGS_H

#include "opt/request.h"

enum flag_kind {
    FLAG_IMPLEMENTED,
    FLAG_SUBSUMED,  /* a pass that keeps the module's meaning; it runs the optimizer */
    FLAG_NO_EFFECT, /* on the result */
    FLAG_REFUSED
};

enum flag_value {
    VALUE_NONE,
    VALUE_OPTIONAL, /* --flag or --flag=VALUE */
    VALUE_JOINED,   /* --flag=VALUE */
    VALUE_REQUIRED  /* --flag=VALUE or --flag VALUE */
};

struct flag {
    const char *name;
    enum flag_kind kind;
    enum flag_value value;
    /* Optional. `value` is NULL where there is none. */
    void (*apply)(struct request *request, const struct flag *flag, const char *value);
    size_t field;           /* the offset of what `apply` sets in the request */
    const char *value_name; /* for the help */
    const char *help;
};

/* It stands for the flags in a file, so the parser applies it. */
#define CONFIG_FLAG "-Oconfig"

/* Reports a name that is unknown or refused, and then returns NULL. */
const struct flag *flags_find(const char *name, struct diagnostics *diagnostics);

void flags_apply(struct request *request, const struct flag *flag, const char *value);

void flags_describe(struct text *help);

#endif
