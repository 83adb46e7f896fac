/* Refuses what cannot be a sequence of SPIR-V words, and leaves the rest to the library. */
#include "manifest/module_file.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "manifest/wrong_format.h"

bool module_file_has_magic(const struct file_contents *contents)
{
    return contents->size >= sizeof(uint32_t) &&
           (memcmp(contents->bytes, "\x03\x02\x23\x07", sizeof(uint32_t)) == 0 ||
            memcmp(contents->bytes, "\x07\x23\x02\x03", sizeof(uint32_t)) == 0);
}

bool module_file_check(const char *path, const struct file_contents *contents,
                       struct diagnostics *diagnostics)
{
    if (contents->size == 0) {
        diagnose_error(diagnostics, place_of_word(path, 0),
                       "the file is empty; check the step that compiles it");
        return false;
    }
    if (!module_file_has_magic(contents)) {
        const char *mistake = wrong_format_describe(contents);
        diagnose_error(diagnostics, place_of_word(path, 0), "%s",
                       mistake ? mistake
                               : "not a SPIR-V module: the magic number is missing; "
                                 "compile the shader to binary SPIR-V first");
        return false;
    }
    if (contents->size % sizeof(uint32_t) != 0) {
        diagnose_error(diagnostics, place_of_word(path, contents->size / sizeof(uint32_t)),
                       "the size, %zu bytes, is not a multiple of 4; "
                       "the file was cut short or copied as text, so compile it again",
                       contents->size);
        return false;
    }
    return true;
}

bool module_file_read(const char *path, struct place named_at, struct file_contents *contents,
                      struct diagnostics *diagnostics)
{
    const char *failure = file_read_input(path, contents);
    if (failure) {
        diagnose_error(diagnostics, named_at, "cannot read %s: %s%s", path, failure,
                       named_at.line > 0 ? "; a module's path is relative to its manifest" : "");
        return false;
    }
    if (!module_file_check(path, contents, diagnostics)) {
        free(contents->bytes);
        return false;
    }
    return true;
}
