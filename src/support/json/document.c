/* jansson does the parsing. Its errors point just past the token at fault, and name no remedy. */
#include "support/json/document.h"

#include <ctype.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

/*
 * When an allocation fails, jansson's lexer may drop a character and go on. So failures are
 * recorded here.
 */
static _Thread_local bool allocation_failed;

static void *watched_malloc(size_t size)
{
    void *memory = malloc(size);
    if (!memory)
        allocation_failed = true;
    return memory;
}

static void watch_allocations(void)
{
    json_set_alloc_funcs(watched_malloc, free);
}

static struct place place_at(struct cursor start, size_t offset)
{
    cursor_advance(&start, offset);
    return start.place;
}

/* The offset of the quote that opens the key whose closing quote is at `end`. A quote within a key
 * follows a backslash, and the opening one never does. */
static size_t start_of_key(const char *text, size_t end)
{
    size_t offset = end - 1;
    while (text[offset] != '"' || text[offset - 1] == '\\')
        offset--;
    return offset;
}

/* The offset of the last byte before `offset` that is not white space. */
static size_t previous_token(const char *text, size_t offset)
{
    while (offset > 0 && isspace((unsigned char)text[offset - 1]))
        offset--;
    return offset > 0 ? offset - 1 : 0;
}

static void explain_syntax_error(const struct document *document, const json_error_t *error)
{
    struct diagnostics *diagnostics = document->diagnostics;
    struct cursor start = document->cursor;
    const char *text = start.at;
    size_t last = error->position > 0 ? (size_t)error->position - 1 : 0;
    size_t previous = previous_token(text, last);
    enum json_error_code code = json_error_code(error);

    if (code == json_error_duplicate_key) {
        size_t key = start_of_key(text, last);
        diagnose_error(diagnostics, place_at(start, key), "duplicate key %.*s; remove one of them",
                       (int)(last - key + 1), text + key);
    } else if (code == json_error_invalid_utf8) {
        diagnose_error(diagnostics, place_at(start, last + 1),
                       "this is not UTF-8; save the %s as UTF-8", document->kind->noun);
    } else if (code == json_error_null_character) {
        diagnose_error(diagnostics, place_at(start, last), "this string holds \\u0000; remove it");
    } else if (last > 0 && text[last - 1] == '\\') {
        diagnose_error(diagnostics, place_at(start, last - 1),
                       "a backslash starts an escape in JSON; write paths with /");
    } else if (text[last] == '/' || text[last] == '#') {
        diagnose_error(diagnostics, place_at(start, last),
                       "JSON has no comments; remove this comment");
    } else if ((text[last] == '}' || text[last] == ']') && text[previous] == ',') {
        diagnose_error(diagnostics, place_at(start, previous),
                       "JSON allows no trailing comma; remove this comma");
    } else {
        diagnose_error(diagnostics, place_at(start, last), "invalid JSON: %s", error->text);
    }
}

static bool is_utf16(const char *text, size_t size)
{
    return size >= 2 && (memcmp(text, "\xFF\xFE", 2) == 0 || memcmp(text, "\xFE\xFF", 2) == 0 ||
                         memcmp(text, "{\0", 2) == 0 || memcmp(text, "\0{", 2) == 0);
}

static void skip_space(struct document *document)
{
    cursor_advance(&document->cursor, strspn(document->cursor.at, " \t\r\n"));
}

bool document_open(struct document *document, const struct document_kind *kind, const char *path,
                   const struct file_contents *contents, struct diagnostics *diagnostics)
{
    const char *text = file_text(contents);
    const char *end = (const char *)contents->bytes + contents->size;
    *document = (struct document){kind, cursor_at_start(path, text), end, diagnostics};
    struct place start = document->cursor.place;
    skip_space(document);
    char first = *document->cursor.at;
    /*
     * jansson overlooks a NUL after a number, and a node's cursor would then lose step with the
     * tree.
     */
    const char *nul = memchr(text, '\0', (size_t)(end - text));

    if (document_is_at_end(document))
        diagnose_error(diagnostics, start, "the file is empty; expected %s", kind->expected);
    else if (is_utf16(text, (size_t)(end - text)))
        diagnose_error(diagnostics, start, "this is UTF-16; save the %s as UTF-8", kind->noun);
    else if (first != '{' && first != '[' && first != '/')
        diagnose_error(diagnostics, start, "%s", kind->if_not_json);
    else if (nul)
        diagnose_error(diagnostics, place_at(document->cursor, (size_t)(nul - document->cursor.at)),
                       "there is a NUL byte here; remove it");
    else
        return true;
    return false;
}

static struct node load(struct document *document, size_t flags)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_allocations);
    allocation_failed = false;

    struct cursor start = document->cursor;
    json_error_t error;
    json_t *value = json_loadb(start.at, (size_t)(document->end - start.at),
                               flags | JSON_REJECT_DUPLICATES, &error);
    if (allocation_failed) {
        diagnose_out_of_memory(document->diagnostics, place_of_file(start.place.file));
        json_decref(value);
        return (struct node){0};
    }
    if (!value) {
        explain_syntax_error(document, &error);
    } else if (flags & JSON_DISABLE_EOF_CHECK) {
        cursor_advance(&document->cursor, (size_t)error.position);
        skip_space(document);
    }
    return node_root(value, start);
}

struct node document_take_value(struct document *document)
{
    return load(document, JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK);
}

bool document_take_sign(struct document *document, char sign)
{
    if (*document->cursor.at != sign)
        return false;
    cursor_advance(&document->cursor, 1);
    skip_space(document);
    return true;
}

struct node document_parse(const struct document_kind *kind, const char *path,
                           const struct file_contents *contents, struct diagnostics *diagnostics)
{
    struct document document;
    if (!document_open(&document, kind, path, contents, diagnostics))
        return (struct node){0};
    return load(&document, 0);
}
