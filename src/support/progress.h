/* A progress bar on standard error. It is drawn only where that is a terminal. */
#ifndef SPVLTO_SUPPORT_PROGRESS_H
#define SPVLTO_SUPPORT_PROGRESS_H

#include <stddef.h>

/* `total` is not 0. */
void progress_show(size_t done, size_t total);

/* Call it before anything else is printed. */
void progress_hide(void);

#endif
