#include "cli/transformations.h"

#include <string.h>

#include "spvlto.h"

static void check_name(const char *name, size_t length, bool is_skipped,
                       struct diagnostics *diagnostics)
{
    struct text choices = {0};
    bool is_known = false;
    const spvlto_transformation *known = NULL;
    for (size_t i = 0; (known = spvlto_transformation_at(i)) != NULL; i++) {
        if (is_skipped && !known->can_skip)
            continue;
        is_known |= strncmp(known->name, name, length) == 0 && !known->name[length];
        text_printf(&choices, "%s%s", choices.length ? ", " : "", known->name);
    }
    if (choices.out_of_memory)
        diagnose_out_of_memory(diagnostics, place_of_program());
    else if (!is_known)
        diagnose_error(diagnostics, place_of_program(), "%s does not take \"%.*s\"; choose from %s",
                       is_skipped ? "--skip" : "--print-after", (int)length, name, choices.bytes);
    text_free(&choices);
}

const char *transformations_add(struct text *list, const char *names, bool are_skipped,
                                struct diagnostics *diagnostics)
{
    static const char separators[] = ", ";
    text_printf(list, "%s,", names);
    if (list->out_of_memory)
        diagnose_out_of_memory(diagnostics, place_of_program());
    for (size_t length = 0; *(names += strspn(names, separators)); names += length) {
        length = strcspn(names, separators);
        check_name(names, length, are_skipped, diagnostics);
    }
    return list->bytes;
}
