/* The bar has no newline, so each one is drawn over the last. */
#include "support/progress.h"

#include <stdio.h>

#include "support/platform.h"

#define CLEAR_LINE "\r\033[K"

static const char full_bar[] = "########################################";

void progress_show(size_t done, size_t total)
{
    size_t width = sizeof full_bar - 1;
    if (platform_prepare_terminal())
        (void)fprintf(stderr, CLEAR_LINE "[%-*.*s] %zu/%zu", (int)width,
                      (int)(width * done / total), full_bar, done, total);
}

void progress_hide(void)
{
    if (platform_prepare_terminal())
        (void)fputs(CLEAR_LINE, stderr);
}
