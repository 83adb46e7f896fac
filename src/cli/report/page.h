/* The report for people: one HTML file, made of the sources in web/ and the JSON report. */
#ifndef SPVLTO_CLI_REPORT_PAGE_H
#define SPVLTO_CLI_REPORT_PAGE_H

#include "support/text.h"

/* Whether `path` ends in .html, in any case. */
bool page_is_named_by(const char *path);

/* `report` is the whole JSON report. It is copied as it is, since it has no '<'. */
void page_write(struct text *page, const struct text *report);

#endif
