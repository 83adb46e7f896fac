/* A stage is a path, or an object of which only "module" is required, or a list of those. */
#include "manifest/manifest_stages.h"

#include <stdlib.h>
#include <string.h>

#include "manifest/spelling.h"
#include "support/path.h"

enum stage_key {
    KEY_MODULE,
    KEY_STAGE,
    KEY_ENTRY,
    KEY_KEEP,
    KEY_SPECIALIZE,
    KEY_MAY_READ
};

static const char *const stage_keys[] = {
    [KEY_MODULE] = "module",
    [KEY_STAGE] = "stage",
    [KEY_ENTRY] = "entry",
    [KEY_KEEP] = "keep",
    [KEY_SPECIALIZE] = "specialize",
    [KEY_MAY_READ] = "may_read",
    NULL,
};

static const char *const buffer_keys[] = {"set", "binding", NULL};
static const char *const resource_words[] = {PUSH_CONSTANTS_WORD, NULL};

static bool is_uint32(const json_t *value)
{
    return json_is_integer(value) && json_integer_value(value) >= 0 &&
           json_integer_value(value) <= UINT32_MAX;
}

static void read_module(struct reader *reader, const struct node *node, struct stage *stage)
{
    if (!reader_expect(reader, node, json_string_length(node->value) > 0, "a module's path"))
        return;
    stage->place = node->start.place;
    stage->module = path_beside(reader->storage, reader->path, json_string_value(node->value));
}

static spvlto_output read_output(struct reader *reader, const struct node *node)
{
    if (is_uint32(node->value))
        return (spvlto_output){.location = (uint32_t)json_integer_value(node->value)};
    return (spvlto_output){
        .name = reader_string(reader, node, "a name, a builtin or a 32-bit location"),
    };
}

static void read_keep(struct reader *reader, const struct node *list, struct stage *stage)
{
    spvlto_output *keep = reader_list(reader, list, sizeof *keep, "a list of outputs");
    if (!keep)
        return;
    for (struct node item = node_first(list); item.value; node_next(&item))
        keep[item.index] = read_output(reader, &item);
    stage->keep = keep;
    stage->keep_count = json_array_size(list->value);
}

/* A key of digits is a SpecId, and any other is a name. */
static void read_constant_key(struct reader *reader, const struct node *member,
                              spvlto_constant *constant)
{
    const char *key = member->key;
    if (key[strspn(key, "0123456789")] != '\0') {
        constant->name = storage_copy(reader->storage, key);
        return;
    }
    unsigned long long id = strtoull(key, NULL, 10);
    if (key[0] == '\0' || id > UINT32_MAX)
        diagnose_error(reader->diagnostics, member->key_place,
                       "\"%s\" selects no constant; give its name or its 32-bit SpecId", key);
    constant->id = (uint32_t)id;
}

static spvlto_constant read_specialization(struct reader *reader, const struct node *member)
{
    spvlto_constant constant = {0};
    read_constant_key(reader, member, &constant);

    const json_t *value = member->value;
    if (json_is_boolean(value)) {
        constant.type = SPVLTO_CONSTANT_BOOLEAN;
        constant.value.boolean = json_is_true(value);
    } else if (json_is_integer(value)) {
        constant.type = SPVLTO_CONSTANT_INTEGER;
        constant.value.integer = json_integer_value(value);
    } else if (reader_expect(reader, member, json_is_real(value), "true, false or a number")) {
        constant.type = SPVLTO_CONSTANT_REAL;
        constant.value.real = json_real_value(value);
    }
    return constant;
}

static void read_specialize(struct reader *reader, const struct node *object, struct stage *stage)
{
    if (!reader_expect(reader, object, json_is_object(object->value),
                       "an object such as {\"3\": false}"))
        return;
    size_t count = json_object_size(object->value);
    spvlto_constant *constants = storage_array(reader->storage, count, sizeof *constants);
    if (!constants)
        return;
    for (struct node member = node_first(object); member.value; node_next(&member))
        constants[member.index] = read_specialization(reader, &member);
    stage->specializations = constants;
    stage->specialization_count = count;
}

static spvlto_resource read_uniform_buffer(struct reader *reader, const struct node *object)
{
    spvlto_resource buffer = {0};
    uint32_t *fields[] = {&buffer.set, &buffer.binding};
    size_t earlier_errors = reader->diagnostics->error_count;
    for (struct node member = node_first(object); member.value; node_next(&member)) {
        int key = reader_key(reader, &member, buffer_keys);
        if (key >= 0 && reader_expect(reader, &member, is_uint32(member.value),
                                      "a whole number from 0 to 4294967295"))
            *fields[key] = (uint32_t)json_integer_value(member.value);
    }
    /* A misspelt key has been reported already. */
    for (size_t i = 0; buffer_keys[i] && reader->diagnostics->error_count == earlier_errors; i++)
        if (!json_object_get(object->value, buffer_keys[i]))
            diagnose_error(reader->diagnostics, object->start.place,
                           "this uniform buffer has no \"%s\"; give both its set and its binding",
                           buffer_keys[i]);
    return buffer;
}

static spvlto_resource read_resource(struct reader *reader, const struct node *node)
{
    if (json_is_object(node->value))
        return read_uniform_buffer(reader, node);
    if (reader_expect(reader, node, json_is_string(node->value),
                      "\"" PUSH_CONSTANTS_WORD "\" or an object with \"set\" and \"binding\""))
        reader_choice(reader, node, resource_words);
    return (spvlto_resource){.push_constants = true};
}

static void read_may_read(struct reader *reader, const struct node *list, struct stage *stage)
{
    spvlto_resource *resources =
        reader_list(reader, list, sizeof *resources, "a list of resources");
    if (!resources)
        return;
    for (struct node item = node_first(list); item.value; node_next(&item))
        resources[item.index] = read_resource(reader, &item);
    stage->may_read = resources;
    stage->may_read_count = json_array_size(list->value);
}

static void read_stage_object(struct reader *reader, const struct node *object, struct stage *stage)
{
    size_t earlier_errors = reader->diagnostics->error_count;
    for (struct node member = node_first(object); member.value; node_next(&member)) {
        switch (reader_key(reader, &member, stage_keys)) {
        case KEY_MODULE:
            read_module(reader, &member, stage);
            break;
        case KEY_STAGE:
            stage->kind = (spvlto_stage_kind)spelling_read(reader, &member, &stage_vocabulary);
            break;
        case KEY_ENTRY:
            stage->entry = reader_string(reader, &member, "an entry point's name");
            break;
        case KEY_KEEP:
            read_keep(reader, &member, stage);
            break;
        case KEY_SPECIALIZE:
            read_specialize(reader, &member, stage);
            break;
        case KEY_MAY_READ:
            read_may_read(reader, &member, stage);
            break;
        default:
            break;
        }
    }
    /* A misspelt "module" has been reported already. */
    if (reader->diagnostics->error_count == earlier_errors &&
        !json_object_get(object->value, "module"))
        diagnose_error(reader->diagnostics, object->start.place,
                       "this stage has no \"module\"; add the path of its SPIR-V file");
}

static void read_stage(struct reader *reader, const struct node *node, struct stage *stage)
{
    if (json_is_object(node->value))
        read_stage_object(reader, node, stage);
    else
        read_module(reader, node, stage);
}

/* Returns the end of the stages that it filled. */
static struct stage *read_alternatives(struct reader *reader, const struct node *list,
                                       struct stage *stage)
{
    reader_expect(reader, list, json_array_size(list->value) > 0, "one or more alternatives");
    for (struct node item = node_first(list); item.value; node_next(&item), stage++) {
        stage->alternative = item.index + 1;
        read_stage(reader, &item, stage);
    }
    return stage;
}

void manifest_read_stages(struct reader *reader, const struct node *list, struct pipeline *pipeline)
{
    size_t count = json_array_size(list->value);
    if (!reader_expect(reader, list, count > 0, "a list of one or more stages"))
        return;
    size_t room = count;
    for (size_t i = 0; i < count; i++)
        room += json_array_size(json_array_get(list->value, i));
    struct stage *stages = storage_array(reader->storage, room, sizeof *stages);
    if (!stages)
        return;
    struct stage *end = stages;
    for (struct node item = node_first(list); item.value; node_next(&item)) {
        if (json_is_array(item.value))
            end = read_alternatives(reader, &item, end);
        else
            read_stage(reader, &item, end++);
    }
    pipeline->stages = stages;
    pipeline->stage_count = (size_t)(end - stages);
    pipeline->has_alternatives = room > count;
}
