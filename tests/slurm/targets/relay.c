/* Task 0 can solve its way to a password. Task 1 knows only its hash, and fails on it, so it gets
 * there only through task 0's corpus. Both can find the trap, and each leaves a note when it does.
 */
#include <lpcfuzz.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *task;
static char password[] = "Pass, friend";
static uint64_t password_hash;

static void leave_note(const char *what) {
    char name[64];
    snprintf(name, sizeof name, "%s-%s", what, task);
    FILE *note = getenv("LPCFUZZ_REPLAY") ? NULL : fopen(name, "w");
    if (note) fclose(note);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (!task) {
        task = getenv("SLURM_ARRAY_TASK_ID");
        password_hash = lpc_unit_id(password, strlen(password));
    }
    if (size == 1 && *data == '!') {
        leave_note("trapped");
        LPC_FINDING("the trap");
    }
    if (size < strlen(password)) return 0;
    if (*task == '0' && memcmp(data, password, strlen(password)) == 0) LPC_SET(1);
    if (*task == '1' && lpc_unit_id(data, strlen(password)) == password_hash)
        LPC_FINDING("the relay");
    return 0;
}
