/* Replays a file on the VM's harness, with no engine: replay FILE [FAULT]. Given the name of a
 * fault, it runs the file once for each point of that name, with the fault there. */
#include <err.h>
#include <stdlib.h>

#include "tests/vm/recorder.h"
#include "vm/harness/harness.h"

int main(int argc, char **argv) {
    static uint8_t data[1 << 16];
    FILE *file = argc > 1 ? fopen(argv[1], "rb") : NULL;
    if (!file) errx(EXIT_BAD_SETUP, "usage: replay FILE [FAULT]");
    size_t size = fread(data, 1, sizeof data, file);
    fclose(file);

    LLVMFuzzerInitialize(&argc, &argv);
    unsigned nth = 0;
    do {
        recording = (Recording){.fault = argv[2], .fault_nth = ++nth};
        LLVMFuzzerTestOneInput(data, size);
    } while (recording.fault_points >= nth);
    return EXIT_SUCCESS;
}
