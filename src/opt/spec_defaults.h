/* The value of --set-spec-const-default-value, such as "1:100 2:0.5 7:true". */
#ifndef SPVLTO_OPT_SPEC_DEFAULTS_H
#define SPVLTO_OPT_SPEC_DEFAULTS_H

#include "opt/request.h"

/* Appends to the request's defaults, unless an earlier flag has frozen the constants. */
void spec_defaults_add(struct request *request, const char *pairs);

#endif
