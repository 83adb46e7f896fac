#include "cli/output/file_kind.h"

#include <stdlib.h>
#include <string.h>

#include "cli/output/c_header.h"
#include "support/json/document.h"

static bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* Takes the members of an object, up to the bracket that opens its list of "pipelines". */
static bool find_pipelines(struct document *document)
{
    bool is_valid = document_take_sign(document, '{');
    while (is_valid) {
        json_t *key = document_take_value(document).value;
        is_valid = json_is_string(key) && document_take_sign(document, ':');
        bool is_found = is_valid && strcmp(json_string_value(key), "pipelines") == 0;
        is_valid = is_valid && strcmp(json_string_value(key), "defaults") != 0;
        json_decref(key);
        if (is_found)
            return document_take_sign(document, '[');
        json_t *value = is_valid ? document_take_value(document).value : NULL;
        is_valid = value && document_take_sign(document, ',');
        json_decref(value);
    }
    return false;
}

/* A manifest has a list of "pipelines" too, but their stages have no figures. */
static bool starts_with_figures(struct document *pipelines)
{
    json_t *first = document_take_value(pipelines).value;
    const json_t *stage = json_array_get(json_object_get(first, "stages"), 0);
    bool has_figures = json_is_object(json_object_get(stage, "before"));
    json_decref(first);
    return has_figures;
}

bool file_is_json_report(const struct file_contents *contents)
{
    static const struct document_kind kind = {"report", "a report", "this is not a report"};
    struct diagnostics unheard = {0};
    struct document document;
    bool is_report = document_open(&document, &kind, "", contents, &unheard) &&
                     find_pipelines(&document) &&
                     (document_take_sign(&document, ']') || starts_with_figures(&document));
    text_free(&unheard.text);
    return is_report;
}

bool file_is_page(const struct file_contents *contents)
{
    return starts_with(contents->bytes, "<!doctype html>") &&
           strstr(contents->bytes, "<title>spvlto report</title>");
}

/*
 * A depfile has one rule with a prerequisite on each line, and then only empty rules. A makefile
 * has more than that.
 */
bool file_is_depfile(const struct file_contents *contents)
{
    const char *text = contents->bytes;
    const char *end = strchr(text, '\n');
    while (end && end != text && end[-1] == '\\' && starts_with(end, "\n  "))
        end = strchr(end + 1, '\n');
    const char *colon = strstr(text, ": \\\n  ");
    if (!end || !colon || colon > end)
        return false;
    for (const char *next = strchr(end + 1, '\n'); next; next = strchr(next + 1, '\n')) {
        if (next != end + 1 && next[-1] != ':')
            return false;
        end = next;
    }
    return end + 1 == text + contents->size;
}

bool file_is_stamp(const struct file_contents *contents)
{
    return contents->size == 0;
}

bool file_is_c_header(const struct file_contents *contents)
{
    return starts_with(contents->bytes, C_HEADER_BANNER);
}

bool file_kind_may_replace(file_kind *is_of_kind, const char *path)
{
    struct file_status status;
    if (platform_inspect(path, &status) || !status.is_regular || status.size == 0)
        return true;
    struct file_contents contents = {0};
    bool may_replace = !file_read(path, &contents) && is_of_kind(&contents);
    free(contents.bytes);
    return may_replace;
}
