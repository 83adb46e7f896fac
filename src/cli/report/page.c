#include "cli/report/page.h"

#include <assert.h>
#include <string.h>
#include <strings.h>

/* web/index.html with its style and script inside, ended by a NUL. web/page.mk generates it. */
extern const unsigned char page_template[];

bool page_is_named_by(const char *path)
{
    const char *extension = strrchr(path, '.');
    return extension && strcasecmp(extension, ".html") == 0;
}

void page_write(struct text *page, const struct text *report)
{
    static const char placeholder[] = "{ \"pipelines\": [] }";
    const char *start = (const char *)page_template;
    const char *gap = strstr(start, placeholder);
    assert(gap);
    text_append(page, start, (size_t)(gap - start));
    text_append_text(page, report);
    text_append_string(page, gap + strlen(placeholder));
}
