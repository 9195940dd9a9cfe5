/* Feeds a harness each file, and then the file with each byte in turn changed or cut off. */
#include <stdio.h>
#include <stdlib.h>

#include "base/file.h"
#include "input.h"

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        struct ccc_report report = {};
        size_t size;
        uint8_t *data = (uint8_t *)ccc_read_whole_file(argv[i], 1 << 20, &size, &report);

        if (!data) {
            fprintf(stderr, "%s\n", report.error);
            return 1;
        }
        for (size_t at = 0; at < size; at++) {
            LLVMFuzzerTestOneInput(data, at + 1);
            data[at] ^= 1;
            LLVMFuzzerTestOneInput(data, size);
            data[at] ^= 1;
        }
        free(data);
    }
    return argc < 2;
}
