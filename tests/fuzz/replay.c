/* Runs a target on each file that is named, with no need of libFuzzer. */
#include "support/file.h"
#include "target.h"

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        struct file_contents contents;
        (void)fprintf(stderr, "%s\n", argv[i]);
        const char *failure = file_read(argv[i], &contents);
        if (failure)
            report_finding(failure);
        LLVMFuzzerTestOneInput(contents.bytes, contents.size);
        free(contents.bytes);
    }
    return EXIT_SUCCESS;
}
