#include "cli/gates/name_list.h"

#include "support/escape.h"

enum {
    MOST_NAMES = 5
};

void name_list_add(struct name_list *list, const char *name)
{
    if (list->count < MOST_NAMES) {
        text_append_string(&list->first, list->count > 0 ? ", " : "");
        escape_for_terminal(&list->first, name);
    }
    list->count++;
}

void name_list_describe(struct text *text, const struct name_list *list, const char *label)
{
    if (list->count == 0)
        return;
    text_printf(text, "  %zu %s: ", list->count, label);
    text_append_text(text, &list->first);
    text_append_string(text, list->count > MOST_NAMES ? ", ...\n" : "\n");
}

void name_list_free(struct name_list *list)
{
    text_free(&list->first);
}
