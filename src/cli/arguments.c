#include "cli/arguments.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "cli/base/file.h"

static bool is_space(char letter)
{
    return isspace((unsigned char)letter);
}

static bool is_quote(char letter)
{
    return letter == '"' || letter == '\'';
}

/* Appends one argument and a NUL. Returns where it ends, or NULL if a quote is left open. */
static const char *split_off(struct text *words, const char *at)
{
    char quote = '\0';
    for (; *at && (quote || !is_space(*at)); at++) {
        if (*at == '\\' && quote != '\'' && (is_quote(at[1]) || at[1] == ' '))
            text_append(words, ++at, 1);
        else if (*at == quote)
            quote = '\0';
        else if (!quote && is_quote(*at))
            quote = *at;
        else
            text_append(words, at, 1);
    }
    text_append(words, "", 1);
    return quote ? NULL : at;
}

/* Returns NULL on success, and else the cause as text. */
static const char *split(struct text *words, const struct file_contents *contents)
{
    const char *at = contents->bytes;
    if (strlen(at) != contents->size)
        return "it is not UTF-8 text; if it is UTF-16, save it as UTF-8";
    at = file_text(contents);
    while (at && *at)
        at = is_space(*at) ? at + 1 : split_off(words, at);
    return at ? NULL : "a quote is not closed; put a path with an apostrophe in double quotes";
}

static bool append_file(struct text *words, const char *path, struct diagnostics *diagnostics)
{
    if (path[0] == '\0') {
        diagnose_error(diagnostics, place_of_program(), "@ needs a file, with no space before it");
        return false;
    }
    struct file_contents contents = {0};
    const char *failure = file_read(path, &contents);
    if (!failure)
        failure = split(words, &contents);
    if (failure)
        diagnose_error(diagnostics, place_of_file(path), "cannot read arguments from it: %s",
                       failure);
    free(contents.bytes);
    return !failure;
}

/* `words` holds them one after another, each with its NUL. */
static bool index_words(struct arguments *arguments, const struct text *words)
{
    size_t count = 0;
    for (size_t i = 0; i < words->length; i++)
        count += words->bytes[i] == '\0';
    char *copy = storage_array(&arguments->storage, words->length, 1);
    arguments->words = storage_array(&arguments->storage, count + 1, sizeof *arguments->words);
    if (!copy || !arguments->words || !words->bytes || words->out_of_memory || count > INT_MAX)
        return false;
    memcpy(copy, words->bytes, words->length);
    for (; (size_t)arguments->count < count; copy += strlen(copy) + 1)
        arguments->words[arguments->count++] = copy;
    return true;
}

bool arguments_expand(struct arguments *arguments, int argc, char **argv,
                      struct diagnostics *diagnostics)
{
    *arguments = (struct arguments){0};
    arguments->files = storage_array(&arguments->storage, (size_t)argc, sizeof *arguments->files);
    struct text words = {0};
    bool may_expand = true;
    bool is_sound = true;
    for (int i = 0; i < argc && is_sound && arguments->files; i++) {
        may_expand &= strcmp(argv[i], "--") != 0;
        if (may_expand && i > 0 && argv[i][0] == '@') {
            arguments->files[arguments->file_count++] = argv[i] + 1;
            is_sound = append_file(&words, argv[i] + 1, diagnostics);
        } else {
            text_append(&words, argv[i], strlen(argv[i]) + 1);
        }
    }
    if (is_sound && !index_words(arguments, &words)) {
        diagnose_out_of_memory(diagnostics, place_of_program());
        is_sound = false;
    }
    text_free(&words);
    return is_sound;
}

void arguments_free(struct arguments *arguments)
{
    storage_free(&arguments->storage);
}
