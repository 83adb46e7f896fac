#include "opt/streams.h"

#include <errno.h>
#include <string.h>

#include "manifest/module_file.h"

static bool is_standard(const char *path)
{
    return !path || strcmp(path, "-") == 0;
}

/* Even a named input may be a pipe, whose size is not known beforehand. */
static const char *read_to_end(FILE *stream, struct text *bytes)
{
    char piece[1 << 16];
    for (size_t count = sizeof piece; count == sizeof piece;) {
        count = fread(piece, 1, sizeof piece, stream);
        if (ferror(stream))
            return strerror(errno);
        if (bytes->length + count > MAX_INPUT_BYTES)
            return INPUT_TOO_LARGE;
        text_append(bytes, piece, count);
        if (bytes->out_of_memory)
            return "out of memory";
    }
    return NULL;
}

static const char *read_path(const char *path, struct text *bytes)
{
    FILE *stream = fopen(path, "rb");
    if (!stream)
        return strerror(errno);
    const char *failure = read_to_end(stream, bytes);
    (void)fclose(stream);
    return failure;
}

bool streams_read(const char *path, spvlto_stage *module, struct text *bytes,
                  struct diagnostics *diagnostics)
{
    const char *name = is_standard(path) ? "standard input" : path;
    const char *failure = is_standard(path) ? read_to_end(stdin, bytes) : read_path(path, bytes);
    if (failure) {
        diagnose_error(diagnostics, place_of_program(), "cannot read %s: %s", name, failure);
        return false;
    }
    struct file_contents contents = {bytes->bytes, .size = bytes->length};
    *module = (spvlto_stage){name, contents.bytes, .word_count = contents.size / sizeof(uint32_t)};
    return module_file_check(name, &contents, diagnostics);
}

void streams_write(const char *path, const spvlto_result *result, struct diagnostics *diagnostics)
{
    size_t size = result->word_count * sizeof *result->words;
    const char *failure = NULL;
    if (!is_standard(path))
        failure = file_replace(path, result->words, size);
    else if (fwrite(result->words, 1, size, stdout) < size || fflush(stdout) == EOF)
        failure = strerror(errno);
    if (failure)
        diagnose_error(diagnostics, place_of_program(), "cannot write %s: %s",
                       is_standard(path) ? "standard output" : path, failure);
}
