#include "opt/spec_defaults.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char blanks[] = " \t\r\n\v\f";

static bool is_word(const char *text, const char *end, const char *word)
{
    return (size_t)(end - text) == strlen(word) && strncmp(text, word, strlen(word)) == 0;
}

/* Numbers are spelled as in C. A whole number stays an integer, which a float can take too. */
static bool parse_value(const char *text, const char *end, spvlto_constant *constant)
{
    if (is_word(text, end, "true") || is_word(text, end, "false")) {
        constant->type = SPVLTO_CONSTANT_BOOLEAN;
        constant->value.boolean = text[0] == 't';
        return true;
    }
    char *stop = NULL;
    errno = 0;
    constant->type = SPVLTO_CONSTANT_INTEGER;
    constant->value.integer = strtoll(text, &stop, 0);
    if (stop == end && errno == 0 && !is_word(text, end, "-0"))
        return true;
    constant->type = SPVLTO_CONSTANT_REAL;
    constant->value.real = strtod(text, &stop);
    return stop == end && isfinite(constant->value.real);
}

static bool parse_pair(const char *text, const char *end, spvlto_constant *constant)
{
    char *colon = NULL;
    long long id = strtoll(text, &colon, 0);
    constant->id = (uint32_t)id;
    return colon != text && *colon == ':' && colon + 1 < end && id == constant->id &&
           parse_value(colon + 1, end, constant);
}

static bool has_id(const spvlto_constant *first, const spvlto_constant *end, uint32_t id)
{
    for (; first < end; first++)
        if (first->id == id)
            return true;
    return false;
}

void spec_defaults_add(struct request *request, const char *pairs)
{
    spvlto_options *options = &request->options;
    size_t earlier = options->spec_default_count;
    spvlto_constant *all = storage_array(&request->storage, earlier + strlen(pairs), sizeof *all);
    if (!all)
        return;
    if (earlier)
        memcpy(all, options->spec_defaults, earlier * sizeof *all);

    spvlto_constant *next = all + earlier;
    for (size_t length = 0; *(pairs += strspn(pairs, blanks)); pairs += length, next++) {
        length = strcspn(pairs, blanks);
        if (!parse_pair(pairs, pairs + length, next))
            diagnose_error(&request->diagnostics, place_of_program(),
                           "--set-spec-const-default-value takes pairs such as \"1:100 2:true\", "
                           "not \"%.*s\"",
                           (int)length, pairs);
        else if (has_id(all + earlier, next, next->id))
            diagnose_error(&request->diagnostics, place_of_program(),
                           "--set-spec-const-default-value gives constant %u twice", next->id);
    }
    if (options->freeze_spec_constants) {
        diagnose_warning(&request->diagnostics, place_of_program(),
                         "--set-spec-const-default-value has no effect after --freeze-spec-const");
        return;
    }
    options->spec_defaults = all;
    options->spec_default_count = (size_t)(next - all);
}
