/* Gives a harness each file of a folder, and prints: edges reached, edges in all, inputs failed.
 * Each input has a process of its own, so a crash or a hang loses none of the count. */
#include <err.h>
#include <fts.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_EDGES = 1 << 24, TIMEOUT_SECONDS = 2 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
__attribute__((weak)) int LLVMFuzzerInitialize(int *argc, char ***argv);

static bool *reached; /* by edge, from 1; shared with the children */
static uint32_t edge_count;

void __sanitizer_cov_trace_pc_guard_init(uint32_t *start, const uint32_t *stop) {
    if (!reached)
        reached = mmap(NULL, MAX_EDGES, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (reached == MAP_FAILED) err(EXIT_FAILURE, "mmap");
    for (uint32_t *guard = start; guard < stop && !*guard; guard++) *guard = ++edge_count;
    if (edge_count >= MAX_EDGES) errx(EXIT_FAILURE, "%d edges or more", MAX_EDGES);
}

void __sanitizer_cov_trace_pc_guard(const uint32_t *guard) {
    reached[*guard] = true;
}

static uint8_t *read_file(const char *path, size_t size) {
    FILE *file = fopen(path, "rb");
    uint8_t *data = malloc(size ? size : 1);
    if (!file || !data || fread(data, 1, size, file) != size) err(EXIT_FAILURE, "%s", path);
    fclose(file);
    return data;
}

static bool survives(const uint8_t *data, size_t size) {
    pid_t child = fork();
    if (child == 0) {
        alarm(TIMEOUT_SECONDS);
        LLVMFuzzerTestOneInput(data, size);
        _exit(EXIT_SUCCESS);
    }
    int status;
    if (child < 0 || waitpid(child, &status, 0) < 0) err(EXIT_FAILURE, "cannot run an input");
    return status == 0;
}

static unsigned count_failures(char *folder) {
    FTS *tree = fts_open((char *[]){folder, NULL}, FTS_LOGICAL, NULL);
    if (!tree) err(EXIT_FAILURE, "%s", folder);
    unsigned failures = 0;
    for (FTSENT *entry; (entry = fts_read(tree));) {
        if (entry->fts_errno) errx(EXIT_FAILURE, "cannot read %s", entry->fts_path);
        if (entry->fts_info != FTS_F) continue;
        size_t size = (size_t)entry->fts_statp->st_size;
        uint8_t *data = read_file(entry->fts_path, size);
        failures += !survives(data, size);
        free(data);
    }
    fts_close(tree);
    return failures;
}

int main(int argc, char **argv) {
    if (argc != 2) errx(EXIT_FAILURE, "usage: %s FOLDER", argv[0]);
    char *folder = argv[1];
    if (LLVMFuzzerInitialize) LLVMFuzzerInitialize(&argc, &argv);

    unsigned failures = count_failures(folder);
    uint32_t edges = 0;
    for (uint32_t edge = 1; edge <= edge_count; edge++) edges += reached[edge];
    /* The first newline ends whatever the harness printed. */
    printf("\n%u %u %u\n", edges, edge_count, failures);
    return 0;
}
