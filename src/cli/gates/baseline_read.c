/*
 * A JSON tree takes many times the memory of its text. So this file scans the two outer levels of a
 * report itself, and has jansson parse one pipeline at a time.
 */
#include "cli/gates/baseline.h"

#include <string.h>

#include "cli/gates/baseline_entry.h"
#include "cli/gates/gates.h"
#include "support/json/document.h"

#define REMEDY "; give --baseline a JSON file that --report wrote"

static const struct document_kind report_kind = {
    .noun = "report",
    .expected = "a JSON report",
    .if_not_json = "this is not a JSON report" REMEDY,
};

struct walk {
    struct document document;
    struct reader *reader;
    const struct job_index *jobs;
    struct baseline_rest *missing;
    bool has_version, has_pipelines;
    /* The first fault. It is reported at the end, since a newer format version may be its cause. */
    const char *fault;
    struct place fault_place;
};

static void note_fault(struct walk *walk, struct place place, const char *fault)
{
    if (!walk->fault) {
        walk->fault = fault;
        walk->fault_place = place;
    }
}

static bool refuse_syntax(struct walk *walk, const char *expected)
{
    struct document *document = &walk->document;
    diagnose_error(document->diagnostics, document->cursor.place, "invalid JSON: expected %s%s",
                   expected, document_is_at_end(document) ? ", but the file ends here" : "");
    return false;
}

static const char *hand_to_job(struct walk *walk, const struct node *node, bool is_last_good)
{
    const json_t *entry = node->value;
    struct baseline_text text = {node->start.at, walk->document.cursor.at};
    const struct baseline_pipeline *pipeline = NULL;
    const char *fault = baseline_entry_read(entry, &pipeline, walk->reader->storage);
    const char *name = json_string_value(json_object_get(entry, "name"));
    if (fault || !name)
        return fault ? fault : "this pipeline has no \"name\"";

    struct job *job = job_index_find(walk->jobs, name);
    if (!job) {
        name_list_add(&walk->missing->names, name);
        if (walk->missing->keeps_entries)
            baseline_entry_copy(&walk->missing->entries, text);
    } else if (!job->gate->baseline) {
        job->gate->baseline = pipeline;
        job->gate->baseline_text = text;
    } else if (!is_last_good) { /* a pipeline may have failed for having another's name */
        return "this pipeline has the name of an earlier one";
    }
    return NULL;
}

/* This and the functions below return false after an error. */
static bool take_pipelines(struct walk *walk, bool are_last_good)
{
    struct document *document = &walk->document;
    walk->has_pipelines |= !are_last_good;
    if (document_take_sign(document, ']'))
        return true;
    do {
        struct node entry = document_take_value(document);
        if (!entry.value)
            return false;
        note_fault(walk, entry.start.place, hand_to_job(walk, &entry, are_last_good));
        json_decref(entry.value);
    } while (document_take_sign(document, ','));
    return document_take_sign(document, ']') || refuse_syntax(walk, "',' or ']'");
}

static bool take_value_of(struct walk *walk, const char *key)
{
    bool is_last_good = strcmp(key, "last_good") == 0;
    if ((is_last_good || strcmp(key, "pipelines") == 0) && document_take_sign(&walk->document, '['))
        return take_pipelines(walk, is_last_good);

    size_t earlier_errors = walk->reader->diagnostics->error_count;
    struct node member = document_take_value(&walk->document);
    member.key = key;
    if (member.value && strcmp(key, "version") == 0) {
        walk->has_version = true;
        reader_version(walk->reader, &member, report_kind.noun);
    }
    json_decref(member.value);
    return walk->reader->diagnostics->error_count == earlier_errors;
}

static bool take_member(struct walk *walk)
{
    struct document *document = &walk->document;
    if (*document->cursor.at != '"')
        return refuse_syntax(walk, "a key");
    json_t *key = document_take_value(document).value;
    bool is_valid = key && (document_take_sign(document, ':') || refuse_syntax(walk, "':'")) &&
                    take_value_of(walk, json_string_value(key));
    json_decref(key);
    return is_valid;
}

/* From after the opening brace. */
static bool take_root(struct walk *walk)
{
    struct document *document = &walk->document;
    if (!document_take_sign(document, '}')) {
        do {
            if (!take_member(walk))
                return false;
        } while (document_take_sign(document, ','));
        if (!document_take_sign(document, '}'))
            return refuse_syntax(walk, "',' or '}'");
    }
    return document_is_at_end(document) || refuse_syntax(walk, "the end of the file");
}

void baseline_read(struct reader *reader, const struct file_contents *contents,
                   const struct job_index *jobs, struct baseline_rest *missing)
{
    struct walk walk = {.reader = reader, .jobs = jobs, .missing = missing};
    if (!document_open(&walk.document, &report_kind, reader->path, contents, reader->diagnostics))
        return;
    struct place start = walk.document.cursor.place;
    if (!document_take_sign(&walk.document, '{'))
        note_fault(&walk, start, "it does not start with {");
    else if (!take_root(&walk))
        return;

    if (!walk.has_pipelines)
        note_fault(&walk, start, "it has no list of \"pipelines\"");
    if (!walk.has_version)
        note_fault(&walk, start, "it has no \"version\"");
    if (walk.fault)
        diagnose_error(reader->diagnostics, walk.fault_place, "this is not a report: %s" REMEDY,
                       walk.fault);
}
