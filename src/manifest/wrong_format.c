#include "manifest/wrong_format.h"

#include <string.h>

#define NOT_A_MODULE "not a SPIR-V module: "

enum {
    MAX_MARKS = 4
};

struct wrong_format {
    const char *marks[MAX_MARKS]; /* any one of them tells */
    const char *message;
};

static const struct wrong_format by_first_bytes[] = {
    {{"DXBC", "DXIL", "BC\xC0\xDE"},
     NOT_A_MODULE "this is DXIL or DXBC; compile it with dxc -spirv"},
    {{"version https://git-lfs"}, NOT_A_MODULE "this is a Git LFS pointer; run git lfs pull"},
    {{NULL}, NULL},
};

/* Assembly and hex come first, since they may quote the source. */
static const struct wrong_format by_words[] = {
    {{"OpCapability", "OpMemoryModel"},
     NOT_A_MODULE "this is SPIR-V assembly text; assemble it with spirv-as"},
    {{"0x07230203"},
     NOT_A_MODULE "this is SPIR-V as hexadecimal text; compile it to a binary file"},
    {{"#version", "gl_Position", "layout(", "layout ("},
     NOT_A_MODULE "this is GLSL source; compile it with glslc or glslang -V"},
    {{"SV_", "float4", "cbuffer", "[[vk::"},
     NOT_A_MODULE "this is HLSL or Slang source; compile it with dxc -spirv or slangc"},
    {{NULL}, NULL},
};

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static bool contains(const char *text, const char *word)
{
    return strstr(text, word) != NULL;
}

static const char *find(const struct wrong_format *table, const char *text,
                        bool (*matches)(const char *text, const char *mark))
{
    for (; table->message; table++)
        for (size_t i = 0; i < MAX_MARKS && table->marks[i]; i++)
            if (matches(text, table->marks[i]))
                return table->message;
    return NULL;
}

/* Comments are passed over, so that a manifest that starts with one is told about that. */
static bool opens_an_object(const char *text)
{
    for (;;) {
        text += strspn(text, "\xEF\xBB\xBF \t\r\n");
        const char *comment_end = starts_with(text, "/*") ? strstr(text + 2, "*/") : NULL;
        if (comment_end)
            text = comment_end + 2;
        else if (starts_with(text, "//"))
            text += strcspn(text, "\n");
        else
            return *text == '{' && !starts_with(text, "{0x");
    }
}

const char *wrong_format_describe(const struct file_contents *contents)
{
    const char *text = contents->bytes;
    if (contents->size > 0 && contents->size < 4 &&
        memcmp(text, "\x03\x02\x23", contents->size) == 0)
        return "the module is truncated: it ends inside its magic number";
    const char *message = find(by_first_bytes, text, starts_with);
    return message || opens_an_object(text) ? message : find(by_words, text, contains);
}
