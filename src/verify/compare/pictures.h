/* Pictures of a difference, for a person to look at. */
#ifndef SPVLTO_VERIFY_COMPARE_PICTURES_H
#define SPVLTO_VERIFY_COMPARE_PICTURES_H

#include "verify/compare/comparison.h"

#define PICTURE_NAMES "{before,after,difference}.png"

/* Writes PICTURE_NAMES into `folder`/`name`. Returns NULL on success, and else the cause. */
const char *pictures_write(struct storage *storage, const char *folder, const char *name,
                           const struct difference *difference);

#endif
