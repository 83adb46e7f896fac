/* Each key of "state" fills one field of spvlto_state. */
#include "manifest/manifest_state.h"

#include <ctype.h>
#include <string.h>

#include "manifest/spelling.h"

enum state_key {
    KEY_TOPOLOGY,
    KEY_POLYGON_MODE,
    KEY_COLOR_WRITE_MASKS,
    KEY_BLEND,
    KEY_ALPHA_TO_COVERAGE,
    KEY_RASTERIZER_DISCARD
};

static const char *const state_keys[] = {
    [KEY_TOPOLOGY] = "topology",
    [KEY_POLYGON_MODE] = "polygon_mode",
    [KEY_COLOR_WRITE_MASKS] = "color_write_masks",
    [KEY_BLEND] = "blend",
    [KEY_ALPHA_TO_COVERAGE] = "alpha_to_coverage",
    [KEY_RASTERIZER_DISCARD] = "rasterizer_discard",
    NULL,
};

static uint8_t read_mask(struct reader *reader, const struct node *node)
{
    if (!reader_expect(reader, node, json_is_string(node->value), "a mask such as \"rgba\""))
        return 0;

    static const char channels[] = COLOR_CHANNELS;
    const char *letters = json_string_value(node->value);
    unsigned mask = 0;
    for (const char *letter = letters; *letter; letter++) {
        const char *channel = strchr(channels, tolower((unsigned char)*letter));
        unsigned bit = channel ? 1U << (unsigned)(channel - channels) : 0;
        if (bit == 0 || (mask & bit)) {
            diagnose_error(reader->diagnostics, node->start.place,
                           "\"%s\" is not a write mask; use each of r, g, b and a at most once, "
                           "or \"\" for none",
                           letters);
            return 0;
        }
        mask |= bit;
    }
    return (uint8_t)mask;
}

static void read_masks(struct reader *reader, const struct node *list, spvlto_state *state)
{
    uint8_t *masks = reader_list(reader, list, sizeof *masks, "a list with a mask per attachment");
    if (!masks)
        return;
    for (struct node item = node_first(list); item.value; node_next(&item))
        masks[item.index] = read_mask(reader, &item);
    state->color_write_masks = masks;
    state->color_write_mask_count = json_array_size(list->value);
}

static void read_blend(struct reader *reader, const struct node *list, spvlto_state *state)
{
    bool *blend = reader_list(reader, list, sizeof *blend, "a list with a boolean per attachment");
    if (!blend)
        return;
    for (struct node item = node_first(list); item.value; node_next(&item))
        blend[item.index] = reader_boolean(reader, &item);
    state->blend = blend;
    state->blend_count = json_array_size(list->value);
}

static spvlto_toggle read_toggle(struct reader *reader, const struct node *node)
{
    return reader_boolean(reader, node) ? SPVLTO_TOGGLE_ON : SPVLTO_TOGGLE_OFF;
}

void manifest_read_state(struct reader *reader, const struct node *object, spvlto_state *state)
{
    if (!reader_expect(reader, object, json_is_object(object->value), "an object"))
        return;
    for (struct node member = node_first(object); member.value; node_next(&member)) {
        switch (reader_key(reader, &member, state_keys)) {
        case KEY_TOPOLOGY:
            state->topology = (spvlto_topology)spelling_read(reader, &member, &topology_vocabulary);
            break;
        case KEY_POLYGON_MODE:
            state->polygon_mode =
                (spvlto_polygon_mode)spelling_read(reader, &member, &polygon_mode_vocabulary);
            break;
        case KEY_COLOR_WRITE_MASKS:
            read_masks(reader, &member, state);
            break;
        case KEY_BLEND:
            read_blend(reader, &member, state);
            break;
        case KEY_ALPHA_TO_COVERAGE:
            state->alpha_to_coverage = read_toggle(reader, &member);
            break;
        case KEY_RASTERIZER_DISCARD:
            state->rasterizer_discard = read_toggle(reader, &member);
            break;
        default:
            break;
        }
    }
}
