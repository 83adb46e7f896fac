/* The reader of Fossilize captures. The manifest that it writes must be one that spvlto reads. */
#include "manifest/capture/catalogue.h"
#include "manifest/manifest.h"
#include "target.h"

static void list_pipelines(struct capture *capture, struct diagnostics *diagnostics)
{
    struct text text = {0};
    size_t count = catalogue_write(&text, capture, true, diagnostics);
    if (count > 0) {
        struct file_contents contents = {.bytes = text.bytes, .size = text.length};
        struct manifest manifest = manifest_parse("pipelines.json", &contents, diagnostics);
        if (manifest.pipeline_count != count)
            report_finding("the manifest of a capture is not valid");
        manifest_free(&manifest);
    }
    text_free(&text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct capture capture = {0};
    struct diagnostics diagnostics = {0};
    if (capture_read(&capture, "input.foz", data, size, &diagnostics))
        list_pipelines(&capture, &diagnostics);
    text_free(&diagnostics.text);
    capture_free(&capture);
    return 0;
}
