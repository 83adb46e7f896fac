/* Which limit holds for a pipeline never depends on the order of the keys. */
#include "cli/gates/budget.h"

#include <string.h>

#include "cli/gates/gates.h"
#include "support/json/document.h"
#include "support/nearest_word.h"

const char *const budget_figure_words[] = {"locations", "instructions", "bytes", NULL};

static const struct document_kind budget_kind = {
    .noun = "budget",
    .expected = "a budget",
    .if_not_json = "this is not a budget, which is JSON and starts with {",
};

enum root_key {
    KEY_VERSION,
    KEY_ALL,
    KEY_PIPELINES,
    KEY_SCHEMA
};
static const char *const root_keys[] = {"version", "all", "pipelines", "$schema", NULL};

/* One object of limits. */
struct rule {
    const struct limit *limits[BUDGET_FIGURE_COUNT];
};

static struct rule read_rule(struct reader *reader, const struct node *object,
                             enum limit_scope scope)
{
    struct rule rule = {0};
    if (!reader_expect(reader, object, json_is_object(object->value), "an object of limits"))
        return rule;
    for (struct node member = node_first(object); member.value; node_next(&member)) {
        int figure = reader_key(reader, &member, budget_figure_words);
        json_int_t most = json_is_integer(member.value) ? json_integer_value(member.value) : -1;
        if (figure < 0 || !reader_expect(reader, &member, most >= 0, "a whole number from 0 up"))
            continue;
        struct limit *limit = storage_array(reader->storage, 1, sizeof *limit);
        if (limit)
            *limit = (struct limit){(uint64_t)most, scope, member.start.place};
        rule.limits[figure] = limit;
    }
    return rule;
}

static bool overrides(const struct limit *limit, const struct limit *other)
{
    return limit->scope == other->scope ? limit->most < other->most : limit->scope > other->scope;
}

static void apply(const struct rule *rule, struct job *job)
{
    const struct limit **held = job->gate->limits;
    for (size_t i = 0; i < BUDGET_FIGURE_COUNT; i++)
        if (rule->limits[i] && (!held[i] || overrides(rule->limits[i], held[i])))
            held[i] = rule->limits[i];
}

/* Matches a pattern with '*'. After a mismatch, it backtracks only to the latest '*'. */
static bool matches(const char *pattern, const char *name)
{
    const char *after_star = NULL;
    const char *retry = NULL;
    while (*name) {
        if (*pattern == '*') {
            after_star = ++pattern;
            retry = name;
        } else if (*pattern == *name) {
            pattern++;
            name++;
        } else if (after_star) {
            pattern = after_star;
            name = ++retry;
        } else {
            return false;
        }
    }
    return pattern[strspn(pattern, "*")] == '\0';
}

/* Returns false if none matches. */
static bool apply_to_matches(const struct rule *rule, const char *pattern,
                             const struct job_index *jobs)
{
    bool has_match = false;
    for (size_t i = 0; i < jobs->count; i++) {
        struct job *job = jobs->entries[i].item;
        if (matches(pattern, job->pipeline->name)) {
            apply(rule, job);
            has_match = true;
        }
    }
    return has_match;
}

static const char *nearest_name(const char *name, const struct job_index *jobs,
                                struct storage *storage)
{
    const char **names = storage_array(storage, jobs->count + 1, sizeof *names);
    if (!names || jobs->count == 0)
        return NULL;
    for (size_t i = 0; i < jobs->count; i++)
        names[i] = ((const struct job *)jobs->entries[i].item)->pipeline->name;
    return nearest_word(name, names);
}

static void refuse_name(struct reader *reader, const struct node *member,
                        const struct job_index *jobs)
{
    /*
     * Suggesting a name means searching every pipeline, so only the first few mistakes get a
     * suggestion.
     */
    enum {
        MOST_SUGGESTIONS = 5
    };
    const char *nearest = NULL;
    if (!strchr(member->key, '*') && reader->diagnostics->error_count < MOST_SUGGESTIONS)
        nearest = nearest_name(member->key, jobs, reader->storage);
    if (nearest)
        diagnose_error(reader->diagnostics, member->key_place,
                       "\"%s\" matches no pipeline; did you mean \"%s\"?", member->key, nearest);
    else
        diagnose_error(reader->diagnostics, member->key_place,
                       "\"%s\" matches no pipeline; correct it or remove it", member->key);
}

/* Returns false if the member's key matches no job. */
static bool read_named_rule(struct reader *reader, const struct node *member,
                            const struct job_index *jobs)
{
    bool is_pattern = strchr(member->key, '*') != NULL;
    struct rule rule = read_rule(reader, member, is_pattern ? SCOPE_PATTERN : SCOPE_NAME);
    if (is_pattern)
        return apply_to_matches(&rule, member->key, jobs);
    struct job *job = job_index_find(jobs, member->key);
    if (job)
        apply(&rule, job);
    return job != NULL;
}

static void read_member(struct reader *reader, const struct node *member,
                        const struct job_index *jobs, bool has_every_job)
{
    int key = reader_key(reader, member, root_keys);
    if (key == KEY_VERSION) {
        reader_version(reader, member, budget_kind.noun);
    } else if (key == KEY_SCHEMA) {
        reader_expect(reader, member, json_is_string(member->value), "a string");
    } else if (key == KEY_ALL) {
        struct rule rule = read_rule(reader, member, SCOPE_ALL);
        apply_to_matches(&rule, "*", jobs);
    } else if (key == KEY_PIPELINES && reader_expect(reader, member, json_is_object(member->value),
                                                     "an object with limits for each name")) {
        for (struct node named = node_first(member); named.value; node_next(&named))
            if (!read_named_rule(reader, &named, jobs) && has_every_job)
                refuse_name(reader, &named, jobs);
    }
}

void budget_read(struct reader *reader, const struct file_contents *contents,
                 const struct job_index *jobs, bool has_every_job)
{
    struct node root = document_parse(&budget_kind, reader->path, contents, reader->diagnostics);
    if (root.value && reader_expect(reader, &root, json_is_object(root.value), "an object")) {
        for (struct node member = node_first(&root); member.value; node_next(&member))
            read_member(reader, &member, jobs, has_every_job);
        if (!json_object_get(root.value, "version"))
            diagnose_error(reader->diagnostics, root.start.place,
                           "this budget has no version; add \"version\": 1");
    }
    json_decref(root.value);
}
