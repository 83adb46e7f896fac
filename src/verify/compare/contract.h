/* What an optimized pipeline owes its application, as far as declarations show it. */
#ifndef SPVLTO_VERIFY_COMPARE_CONTRACT_H
#define SPVLTO_VERIFY_COMPARE_CONTRACT_H

#include "verify/read/module.h"

/* Concludes with VERDICT_INVALID unless `optimized` can be used wherever `original` can. */
void check_contract(struct trial *trial, const struct side *original, const struct side *optimized);

#endif
