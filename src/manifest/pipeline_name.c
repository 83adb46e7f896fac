#include "manifest/pipeline_name.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "support/platform.h"

bool pipeline_name_is_device(const char *name)
{
    static const char *const devices[] = {
        "CON",  "PRN",  "AUX",  "NUL",  "CONIN$", "CONOUT$", "COM1", "COM2", "COM3", "COM4",
        "COM5", "COM6", "COM7", "COM8", "COM9",   "COM¹",    "COM²", "COM³", "LPT1", "LPT2",
        "LPT3", "LPT4", "LPT5", "LPT6", "LPT7",   "LPT8",    "LPT9", "LPT¹", "LPT²", "LPT³",
    };
    size_t length = strcspn(name, ".");
    while (length > 0 && name[length - 1] == ' ')
        length--;
    for (size_t i = 0; i < sizeof devices / sizeof *devices; i++)
        if (strlen(devices[i]) == length && strncasecmp(name, devices[i], length) == 0)
            return true;
    return false;
}

static const char *fault_on_windows(const char *name)
{
    if (strpbrk(name, "*?\"<>|"))
        return "Windows allows none of * ? \" < > |";
    if (strchr(". ", name[strlen(name) - 1]))
        return "Windows drops a dot or a space at the end";
    return pipeline_name_is_device(name) ? "Windows reserves it for a device" : NULL;
}

/* NULL if nothing is wrong with the name. */
static const char *fault_of_name(const char *name)
{
    if (name[0] == '\0')
        return "it is empty";
    if (name[strspn(name, ". ")] == '\0')
        return "it has only dots and spaces";
    if (strpbrk(name, "/\\:"))
        return "it contains /, \\ or :";
    if (strcasecmp(name, STAGING_FOLDER) == 0)
        return "spvlto keeps temporary files there";
    for (const char *at = name; *at; at++)
        if (iscntrl((unsigned char)*at))
            return "it contains a control character";
    return PLATFORM_IS_WINDOWS ? fault_on_windows(name) : NULL;
}

bool pipeline_name_check(const struct pipeline *pipeline, struct diagnostics *diagnostics)
{
    const char *fault = fault_of_name(pipeline->name);
    if (fault)
        diagnose_error(diagnostics, pipeline->place,
                       "\"%s\" cannot name a folder of the output: %s; "
                       "give the pipeline another %s",
                       pipeline->name, fault,
                       pipeline->from_manifest ? "\"name\"" : "name with --name");
    return !fault;
}

void pipeline_name_add_identifier(struct text *text, const char *name)
{
    text_append_string(text, "spv_");
    for (const unsigned char *at = (const unsigned char *)name; *at; at++) {
        if (*at > INT8_MAX)
            text_printf(text, "%02x", *at);
        else
            text_printf(text, "%c", isalnum(*at) ? *at : '_');
    }
}
