/* The escapes walk a name one UTF-8 character at a time, and copy what is harmless. */
#include "support/escape.h"

/* The well-formed sequences of several bytes, from table 3-7 of the Unicode standard. */
static const struct sequence {
    unsigned char first_min, first_max, second_min, second_max, length;
} sequences[] = {
    {0xC2, 0xDF, 0x80, 0xBF, 2}, {0xE0, 0xE0, 0xA0, 0xBF, 3}, {0xE1, 0xEC, 0x80, 0xBF, 3},
    {0xED, 0xED, 0x80, 0x9F, 3}, {0xEE, 0xEF, 0x80, 0xBF, 3}, {0xF0, 0xF0, 0x90, 0xBF, 4},
    {0xF1, 0xF3, 0x80, 0xBF, 4}, {0xF4, 0xF4, 0x80, 0x8F, 4},
};

static bool matches(const struct sequence *sequence, const unsigned char *bytes)
{
    if (bytes[0] < sequence->first_min || bytes[0] > sequence->first_max ||
        bytes[1] < sequence->second_min || bytes[1] > sequence->second_max)
        return false;
    for (size_t i = 2; i < sequence->length; i++)
        if (bytes[i] < 0x80 || bytes[i] > 0xBF)
            return false;
    return true;
}

/* The length of the character that starts `string`, or 0 if that is not UTF-8. */
static size_t character_length(const char *string)
{
    const unsigned char *bytes = (const unsigned char *)string;
    if (bytes[0] < 0x80)
        return 1;
    for (size_t i = 0; i < sizeof sequences / sizeof *sequences; i++)
        if (matches(&sequences[i], bytes))
            return sequences[i].length;
    return 0;
}

/* Below U+0020, and U+007F to U+009F. */
static bool is_control(const char *character)
{
    const unsigned char *bytes = (const unsigned char *)character;
    return bytes[0] < 0x20 || bytes[0] == 0x7F || (bytes[0] == 0xC2 && bytes[1] < 0xA0);
}

void escape_for_terminal(struct text *text, const char *name)
{
    while (*name) {
        size_t length = character_length(name);
        if (length == 0 || is_control(name)) {
            text_printf(text, "\\x%02x", (unsigned)(unsigned char)*name);
            name++;
        } else {
            text_append(text, name, length);
            name += length;
        }
    }
}

void escape_padded(struct text *text, const char *name, size_t width)
{
    size_t start = text->length;
    size_t count = 0;
    escape_for_terminal(text, name);
    for (size_t i = start; i < text->length; i++)
        count += (text->bytes[i] & 0xC0) != 0x80;
    text_printf(text, "%*s", count < width ? (int)(width - count) : 0, "");
}

static unsigned code_point(const char *character, size_t length)
{
    const unsigned char *bytes = (const unsigned char *)character;
    unsigned code = length == 1 ? bytes[0] : bytes[0] & 0x7FU >> length;
    for (size_t i = 1; i < length; i++)
        code = code << 6 | (bytes[i] & 0x3FU);
    return length == 0 ? 0xFFFD : code;
}

static bool is_plain_in_json(char letter)
{
    return letter >= ' ' && letter <= '~' && letter != '"' && letter != '\\' && letter != '<';
}

bool is_plain_json(const char *name)
{
    while (is_plain_in_json(*name))
        name++;
    return *name == '\0';
}

void escape_as_json(struct text *text, const char *name)
{
    text_append(text, "\"", 1);
    while (*name) {
        size_t length = 0;
        while (is_plain_in_json(name[length]))
            length++;
        text_append(text, name, length);
        name += length;
        if (!*name)
            break;
        length = character_length(name);
        unsigned code = code_point(name, length);
        if (code > 0xFFFF)
            text_printf(text, "\\u%04x\\u%04x", 0xD7C0 + (code >> 10), 0xDC00 + (code & 0x3FF));
        else
            text_printf(text, "\\u%04x", code);
        name += length ? length : 1;
    }
    text_append(text, "\"", 1);
}

void escape_as_utf8(struct text *text, const char *name)
{
    text_append_string(text, "");
    while (*name) {
        size_t length = character_length(name);
        if (length == 0) {
            text_append_string(text, "\xEF\xBF\xBD");
            name++;
        } else {
            text_append(text, name, length);
            name += length;
        }
    }
}

bool is_utf8(const char *name)
{
    while (*name && character_length(name) > 0)
        name += character_length(name);
    return *name == '\0';
}
