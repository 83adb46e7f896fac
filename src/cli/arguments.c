#include "cli/arguments.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "support/file.h"
#include "support/json/node.h"

static bool is_space(char letter)
{
    return isspace((unsigned char)letter);
}

static bool is_quote(char letter)
{
    return letter == '"' || letter == '\'';
}

/* A byte beyond ASCII counts as part of a letter. */
static bool is_letter_or_digit(char letter)
{
    return isalnum((unsigned char)letter) || (unsigned char)letter > SCHAR_MAX;
}

/*
 * Whether the quote is an apostrophe, as in bob's. In --report='a b' and -o'a b' it opens a
 * quotation. `word` is where the argument starts.
 */
static bool is_apostrophe(const char *word, const char *at)
{
    bool follows_short_option = word[0] == '-' && at == word + 2;
    return *at == '\'' && at > word && is_letter_or_digit(at[-1]) && !follows_short_option;
}

static bool has_partner_on_its_line(const char *quote)
{
    return quote[1 + strcspn(quote + 1, "'\n")] == '\'';
}

/* Appends one argument and a NUL, and moves `cursor` past it. On failure, returns the cause and
 * leaves `cursor` at the quote that is at fault. */
static const char *split_off(struct text *words, const char **cursor)
{
    static const char ambiguous[] =
        "this ' may be an apostrophe or a quote; put the whole argument in double quotes";
    const char *word = *cursor;
    const char *at = word;
    char quote = '\0';
    for (; *at && (quote || !is_space(*at)); at++) {
        if (*at == '\\' && quote != '\'' && (is_quote(at[1]) || at[1] == ' ')) {
            text_append(words, ++at, 1);
        } else if (*at == quote) {
            if (quote == '\'' && is_letter_or_digit(at[1]))
                return ambiguous;
            quote = '\0';
        } else if (quote || !is_quote(*at)) {
            text_append(words, at, 1);
        } else {
            *cursor = at;
            if (!is_apostrophe(word, at))
                quote = *at;
            else if (has_partner_on_its_line(at))
                return ambiguous;
            else
                text_append(words, at, 1);
        }
    }
    if (quote)
        return "this quote is not closed; put a path with an apostrophe in double quotes";
    text_append(words, "", 1);
    *cursor = at;
    return NULL;
}

/*
 * Returns NULL on success. Otherwise returns the cause, and sets `place` to where the mistake is.
 */
static const char *split(struct text *words, const struct file_contents *contents,
                         struct place *place)
{
    if (strlen(contents->bytes) != contents->size)
        return "it is not UTF-8 text; if it is UTF-16, save it as UTF-8";
    const char *at = file_text(contents);
    struct cursor start = cursor_at_start(place->file, at);
    const char *failure = NULL;
    while (*at && !failure) {
        if (is_space(*at))
            at++;
        else
            failure = split_off(words, &at);
    }
    if (failure) {
        cursor_advance(&start, (size_t)(at - start.at));
        *place = start.place;
    }
    return failure;
}

static bool append_file(struct text *words, const char *path, struct diagnostics *diagnostics)
{
    if (path[0] == '\0') {
        diagnose_error(diagnostics, place_of_program(), "@ needs a file, with no space before it");
        return false;
    }
    struct file_contents contents = {0};
    struct place place = place_of_file(path);
    const char *failure = file_read(path, &contents);
    if (!failure)
        failure = split(words, &contents, &place);
    if (failure)
        diagnose_error(diagnostics, place, "cannot read arguments from it: %s", failure);
    free(contents.bytes);
    return !failure;
}

/* `words` holds the arguments one after another, each ended by a NUL. */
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
    bool is_valid = true;
    for (int i = 0; i < argc && is_valid && arguments->files; i++) {
        may_expand &= strcmp(argv[i], "--") != 0;
        if (may_expand && i > 0 && argv[i][0] == '@') {
            arguments->files[arguments->file_count++] = argv[i] + 1;
            is_valid = append_file(&words, argv[i] + 1, diagnostics);
        } else {
            text_append(&words, argv[i], strlen(argv[i]) + 1);
        }
    }
    if (is_valid && !index_words(arguments, &words)) {
        diagnose_out_of_memory(diagnostics, place_of_program());
        is_valid = false;
    }
    text_free(&words);
    return is_valid;
}

void arguments_free(struct arguments *arguments)
{
    storage_free(&arguments->storage);
}
