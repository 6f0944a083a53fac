/* Makes a plain program of a harness, with no fuzzer in it: PROGRAM INPUT [NAME:NTH...]
 *
 * It runs one input. LPC_FAULT(NAME) is true the NTH time that the run reaches it, and the other
 * annotations do nothing. */
#include <err.h>
#include <lpcfuzz.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* MOST_STEPS is the default of --max-steps, for a harness that has no budget of its own. */
enum { MOST_FAULTS = 16, MOST_STEPS = 1000000, MOST_SECONDS = 4 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
__attribute__((weak)) int LLVMFuzzerInitialize(int *argc, char ***argv);

static struct {
    const char *name;
    long left;
} faults[MOST_FAULTS];
static int fault_count;
static long steps;

lpc_bool lpc_fault(const char *name) {
    bool is_due = false;
    for (int i = 0; i < fault_count; i++)
        if (strcmp(faults[i].name, name) == 0 && --faults[i].left == 0) is_due = true;
    return is_due;
}

/* NOLINTBEGIN(misc-unused-parameters) */
/* clang-format off */
lpc_bool lpc_step(lpc_word unit, lpc_word pc, lpc_word opcode, lpc_word height, const char *site) {
    return ++steps > MOST_STEPS;
}
lpc_word lpc_unit_id(const void *bytes, size_t size) { return 1; }
lpc_word lpc_current_state(void) { return 0; }
lpc_bool lpc_wants_comparisons(void) { return false; }
void lpc_describe(lpc_word unit, lpc_word pc, const char *file, unsigned line, int is_branch) {}
void lpc_describe_text(const char *file, const char *text) {}
void lpc_describe_opcode(lpc_word opcode, const char *name) {}
void lpc_mute(int muted) {}
void lpc_types(lpc_word a, lpc_word b, const char *site) {}
void lpc_cmp(lpc_word a, lpc_word b) {}
void lpc_cmp_bytes(const void *a, size_t a_size, const void *b, size_t b_size) {}
void lpc_set(lpc_word value, const char *site) {}
void lpc_inc(lpc_word value, const char *site) {}
void lpc_max(lpc_word key, lpc_word rank, const char *site) {}
void lpc_state(lpc_word state, const char *site) {}
void lpc_reject(void) {}
void lpc_error(void) {}
void lpc_finding(const char *text, const char *site) {}
void lpc_finding_at(lpc_word key, const char *text, const char *site) {}
/* clang-format on */
/* NOLINTEND(misc-unused-parameters) */

/* Into a block of just its size, so that the sanitizer sees a read past the end. */
static uint8_t *read_input(const char *path, size_t *size) {
    struct stat status;
    FILE *file = fopen(path, "rb");
    if (!file || fstat(fileno(file), &status)) err(2, "%s", path);
    *size = status.st_size;
    uint8_t *data = malloc(*size);
    if (!data || fread(data, 1, *size, file) != *size) errx(2, "cannot read %s", path);
    (void)fclose(file);
    return data;
}

static void plan_fault(char *word) {
    char *colon = strchr(word, ':');
    if (!colon) errx(2, "'%s' is not a fault; write NAME:NTH, such as alloc:12", word);
    *colon = '\0';
    faults[fault_count].name = word;
    faults[fault_count++].left = strtol(colon + 1, NULL, 10);
}

int main(int argc, char **argv) {
    if (argc < 2 || argc > 2 + MOST_FAULTS) errx(2, "usage: %s INPUT [NAME:NTH...]", argv[0]);
    size_t size;
    uint8_t *data = read_input(argv[1], &size);
    alarm(MOST_SECONDS);
    if (LLVMFuzzerInitialize) LLVMFuzzerInitialize(&(int){1}, &(char **){(char *[]){argv[0], 0}});

    /* The points and steps of the harness's start-up do not count. */
    for (int i = 2; i < argc; i++) plan_fault(argv[i]);
    steps = 0;
    LLVMFuzzerTestOneInput(data, size);
    free(data);
    return 0;
}
