/* Any number of pipelines on one line: how many, and the first few by name. */
#ifndef SPVLTO_CLI_GATES_NAME_LIST_H
#define SPVLTO_CLI_GATES_NAME_LIST_H

#include "support/text.h"

/* Zero is the empty list. */
struct name_list {
    size_t count;
    struct text first;
};

void name_list_add(struct name_list *list, const char *name);

/* Such as "  2 new: sky, sea\n". Adds nothing for an empty list. */
void name_list_describe(struct text *text, const struct name_list *list, const char *label);

void name_list_free(struct name_list *list);

#endif
