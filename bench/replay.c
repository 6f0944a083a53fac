/* Gives a harness each input of a pack, in which each follows its size as a native uint64_t.
 * Writes "edges in all, inputs failed", then "edges, guest pcs" reached so far after each input,
 * and then "address in the file, whether reached" for each edge.
 * One child runs inputs until it dies. The counts are shared, so a crash or a hang loses none. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#ifndef LPC_FUZZ
#define LPC_FUZZ /* for the declarations of what is defined here */
#endif

#include <err.h>
#include <link.h>
#include <lpcfuzz.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_EDGES = 1 << 24, PC_SLOTS = 1 << 22, MAX_STEPS = 1000000, TIMEOUT_SECONDS = 2 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
__attribute__((weak)) int LLVMFuzzerInitialize(int *argc, char ***argv);

typedef struct {
    uint32_t edges, pcs;
} Count;

typedef struct {
    uint8_t *data;
    uint64_t size;
} Input;

static struct {
    size_t done; /* inputs */
    Count count;
    bool edges[MAX_EDGES];  /* from 1 */
    lpc_word pcs[PC_SLOTS]; /* a hash set */
} * reached;

/* A row of clang's table, which has one for each guard, in the same order. */
typedef struct {
    uintptr_t address, flags;
} Edge;

static const Edge *edge_table;
static uint32_t edge_count;
static lpc_word steps, state;

static void *shared(size_t size) {
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) err(EXIT_FAILURE, "mmap");
    return memory;
}

void __sanitizer_cov_trace_pc_guard_init(uint32_t *start, const uint32_t *stop) {
    if (!reached) reached = shared(sizeof *reached);
    for (uint32_t *guard = start; guard < stop && !*guard; guard++) *guard = ++edge_count;
    if (edge_count >= MAX_EDGES) errx(EXIT_FAILURE, "%d edges or more", MAX_EDGES);
}

void __sanitizer_cov_pcs_init(const Edge *start, const Edge *stop) {
    if (stop - start != edge_count) errx(EXIT_FAILURE, "the edges are in more than one module");
    edge_table = start;
}

void __sanitizer_cov_trace_pc_guard(const uint32_t *guard) {
    if (reached->edges[*guard]) return;
    reached->edges[*guard] = true;
    reached->count.edges++;
}

lpc_bool lpc_step(lpc_word unit, lpc_word pc, lpc_word opcode, lpc_word height, const char *site) {
    (void)opcode, (void)height, (void)site;
    lpc_word key = lpc_mix_(unit, pc) | 1;
    size_t slot = key / 2 % PC_SLOTS;
    while (reached->pcs[slot] && reached->pcs[slot] != key) slot = (slot + 1) % PC_SLOTS;
    if (!reached->pcs[slot] && reached->count.pcs < PC_SLOTS / 2) {
        reached->pcs[slot] = key;
        reached->count.pcs++;
    }
    return ++steps > MAX_STEPS;
}

lpc_word lpc_unit_id(const void *bytes, size_t size) {
    lpc_word id = size;
    for (size_t i = 0; i < size; i++) id = lpc_mix_(id, ((const uint8_t *)bytes)[i]);
    return id;
}

void lpc_state(lpc_word value, const char *site) {
    (void)site;
    state = value;
}

lpc_word lpc_current_state(void) {
    return state;
}

lpc_bool lpc_fault(const char *name) {
    (void)name;
    return 0;
}

lpc_bool lpc_wants_comparisons(void) {
    return false;
}

/* The other annotations only guide a search. */
// NOLINTBEGIN(misc-unused-parameters)
#pragma clang diagnostic ignored "-Wunused-parameter"
void lpc_describe(lpc_word unit, lpc_word pc, const char *file, unsigned line, int is_branch) {}
void lpc_describe_text(const char *file, const char *text) {}
void lpc_describe_opcode(lpc_word opcode, const char *name) {}
void lpc_types(lpc_word a, lpc_word b, const char *site) {}
void lpc_mute(int muted) {}
void lpc_cmp(lpc_word a, lpc_word b) {}
void lpc_cmp_bytes(const void *a, size_t a_size, const void *b, size_t b_size) {}
void lpc_set(lpc_word value, const char *site) {}
void lpc_inc(lpc_word value, const char *site) {}
void lpc_max(lpc_word key, lpc_word rank, const char *site) {}
void lpc_reject(void) {}
void lpc_error(void) {}
void lpc_finding(const char *text, const char *site) {}
void lpc_finding_at(lpc_word key, const char *text, const char *site) {}
// NOLINTEND(misc-unused-parameters)

static Input *read_pack(const char *path, size_t count) {
    FILE *pack = fopen(path, "rb");
    Input *inputs = calloc(count + 1, sizeof *inputs);
    if (!pack || !inputs) err(EXIT_FAILURE, "%s", path);
    for (Input *input = inputs; input < inputs + count; input++) {
        if (fread(&input->size, sizeof input->size, 1, pack) != 1)
            errx(EXIT_FAILURE, "%s is cut short", path);
        input->data = malloc(input->size ? input->size : 1);
        if (!input->data || fread(input->data, 1, input->size, pack) != input->size)
            errx(EXIT_FAILURE, "cannot read %s", path);
    }
    fclose(pack);
    return inputs;
}

static _Noreturn void run_the_rest(const Input *inputs, size_t count, Count *after) {
    if (!freopen("/dev/null", "w", stdout) || !freopen("/dev/null", "w", stderr)) abort();
    for (; reached->done < count; after[reached->done++] = reached->count) {
        steps = state = 0;
        alarm(TIMEOUT_SECONDS);
        LLVMFuzzerTestOneInput(inputs[reached->done].data, inputs[reached->done].size);
    }
    _exit(EXIT_SUCCESS);
}

static unsigned count_failures(const Input *inputs, size_t count, Count *after) {
    unsigned failures = 0;
    while (reached->done < count) {
        pid_t child = fork();
        if (child == 0) run_the_rest(inputs, count, after);
        if (child < 0 || waitpid(child, NULL, 0) < 0) err(EXIT_FAILURE, "cannot run an input");
        if (reached->done == count) break;
        after[reached->done++] = reached->count;
        failures++;
    }
    return failures;
}

/* The first object is the program itself. */
static int write_edges(struct dl_phdr_info *program, size_t size, void *report) {
    (void)size;
    for (uint32_t i = 0; i < edge_count; i++)
        fprintf(report, "%lu %d\n", edge_table[i].address - program->dlpi_addr,
                reached->edges[i + 1]);
    return 1;
}

int main(int argc, char **argv) {
    if (argc < 4) errx(EXIT_FAILURE, "usage: %s [ARGUMENT...] PACK COUNT REPORT", argv[0]);
    const char *path = argv[--argc];
    size_t count = strtoul(argv[--argc], NULL, 10);
    static const Input *inputs;
    inputs = read_pack(argv[--argc], count);
    argv[argc] = NULL;
    if (!reached) reached = shared(sizeof *reached);
    if (LLVMFuzzerInitialize) LLVMFuzzerInitialize(&argc, &argv);

    Count *after = shared((count + 1) * sizeof *after);
    unsigned failures = count_failures(inputs, count, after);
    FILE *report = fopen(path, "w");
    if (!report) err(EXIT_FAILURE, "%s", path);
    fprintf(report, "%u %u\n", edge_count, failures);
    for (size_t i = 0; i < count; i++) fprintf(report, "%u %u\n", after[i].edges, after[i].pcs);
    dl_iterate_phdr(write_edges, report);
    if (fclose(report)) err(EXIT_FAILURE, "%s", path);
    _exit(EXIT_SUCCESS); /* past a sanitizer's search for leaks */
}
