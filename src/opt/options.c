#include "opt/options.h"

#include <stdlib.h>
#include <string.h>

#include "opt/flags.h"
#include "support/file.h"

/* The arguments that are still to be read. */
struct words {
    char **next, **end;
    const char *config; /* the file that they are from, or NULL */
};

static void parse_words(struct request *request, struct words words);

/* Blanks separate the words, there are no quotes, and a comment runs from # to the line's end. */
static struct words split_config(struct storage *storage, const char *path, const char *text)
{
    static const char blanks[] = " \t\r\n\v\f";
    char **first = (char **)storage_array(storage, strlen(text) / 2 + 1, sizeof *first);
    struct words words = {first, first, path};
    for (size_t length = 0; first && *(text += strspn(text, blanks)); text += length) {
        length = strcspn(text, *text == '#' ? "\n" : blanks);
        if (*text != '#')
            *words.end++ = storage_printf(storage, "%.*s", (int)length, text);
    }
    return words;
}

static void parse_config(struct request *request, const char *path)
{
    struct file_contents contents;
    const char *failure = file_read_input(path, &contents);
    if (failure) {
        diagnose_error(&request->diagnostics, place_of_program(), "cannot read %s: %s", path,
                       failure);
        return;
    }
    if (strlen(contents.bytes) < contents.size)
        diagnose_error(&request->diagnostics, place_of_file(path),
                       "this is no list of flags; if it is UTF-16, save it as UTF-8");
    else
        parse_words(request, split_config(&request->storage, path, file_text(&contents)));
    free(contents.bytes);
}

static void parse_flag(struct request *request, const char *word, struct words *rest)
{
    struct diagnostics *diagnostics = &request->diagnostics;
    int length = (int)strcspn(word, "=");
    const char *name = storage_printf(&request->storage, "%.*s", length, word);
    const struct flag *flag = name ? flags_find(name, diagnostics) : NULL;
    if (!flag)
        return;
    const char *value = word[length] ? word + length + 1 : NULL;
    if (!value && flag->value == VALUE_REQUIRED && rest->next < rest->end)
        value = *rest->next++;

    if (value && flag->value == VALUE_NONE)
        diagnose_error(diagnostics, place_of_program(), "%s takes no value", name);
    else if (flag->value != VALUE_NONE && flag->value != VALUE_OPTIONAL && (!value || !*value))
        diagnose_error(diagnostics, place_of_program(), "%s needs a value%s", name,
                       flag->value == VALUE_JOINED ? ", joined to it by =" : "");
    else if (strcmp(name, CONFIG_FLAG) != 0)
        flags_apply(request, flag, value);
    else if (rest->config)
        diagnose_error(diagnostics, place_of_file(rest->config), "%s cannot be nested", name);
    else
        parse_config(request, value);
}

static bool wants_more(const struct request *request)
{
    return request->action == ACTION_RUN && request->diagnostics.error_count == 0 &&
           !request->storage.out_of_memory;
}

static void parse_words(struct request *request, struct words words)
{
    while (words.next != words.end && wants_more(request)) {
        const char *word = *words.next++;
        if (word[0] == '-' && word[1])
            parse_flag(request, word, &words);
        else if (request->input)
            diagnose_error(&request->diagnostics, place_of_program(),
                           "there is more than one input: %s and %s", request->input, word);
        else
            request->input = word;
    }
}

static void check_whole(struct request *request)
{
    const struct environment *environment = request->environment;
    if (!request->output)
        diagnose_error(&request->diagnostics, place_of_program(),
                       "-o is required; \"-o -\" writes to standard output");
    else if (environment && !environment->can_optimize && !request->options.no_optimize)
        diagnose_error(&request->diagnostics, place_of_program(),
                       "--target-env=%s is not supported: the optimizer keeps Vulkan's rules",
                       environment->name);
}

bool options_parse(struct request *request, int argc, char **argv)
{
    *request = (struct request){.options = {.no_optimize = true, .drop_unused = true}};
    parse_words(request, (struct words){argv + (argc > 0), argv + argc, NULL});
    if (request->storage.out_of_memory)
        diagnose_out_of_memory(&request->diagnostics, place_of_program());
    if (wants_more(request))
        check_whole(request);
    return request->diagnostics.error_count == 0;
}

void options_describe(struct text *help)
{
    text_append_string(
        help,
        "Usage: spvlto-opt [flags] [IN] -o OUT\n\n"
        "Optimizes one SPIR-V module for Vulkan, and takes the flags of spirv-opt. With no pass\n"
        "named, nothing is optimized. \"-\" is standard input or output.\n\n");
    flags_describe(help);
}
