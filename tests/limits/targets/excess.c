/* A target that has too much of something. The first argument says of what. */
#include <lpcfuzz.h>
#include <lpcfuzz/harness.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void __sanitizer_cov_8bit_counters_init(uint8_t *begin, uint8_t *end);

static void (*scene)(void);
static const uint8_t *data; /* the input */
static size_t size;
static volatile unsigned sink;
static unsigned amount;

/* A thousand functions of a thousand instructions, and then a handler that the input picks. */
LPC_UNTRACED void large_guest(void) {
    for (unsigned step = 0; step < 1000000; step++) LPC_STEP(step / 1000, step % 1000, step % 9, 0);
    if (size) LPC_STEP(5000, data[0], 1, 0);
}

LPC_UNTRACED void new_unit_each_run(void) {
    static uint64_t compiled;
    compiled++;
    for (unsigned pc = 0; pc < 50000; pc++) LPC_STEP(compiled, pc, 0, 1 + pc % 3);
}

LPC_UNTRACED void all_too_many(void) {
    static char text[5 << 20], sites[4200][8];
    if (*text) return;
    memset(text, 'x', sizeof text - 1);
    lpc_describe_text("listing", text);
    lpc_describe_opcode(1024, "wide");
    lpc_complete(text, 70000);
    lpc_reproducer(".txt", text);
    for (unsigned pc = 0; pc < 270000; pc++) lpc_describe(1, pc, "guest", pc, 0);
    lpc_mute(1);
    for (unsigned value = 0; value < 1320000; value++) LPC_SET(value);
    for (unsigned i = 0; i < 4200; i++) {
        snprintf(sites[i], sizeof sites[i], "s%u", i);
        lpc_describe(2, 0, sites[i], 1, 0);
        lpc_set(0, sites[i]);
    }
}

LPC_UNTRACED void many_warnings(void) {
    char text[32];
    snprintf(text, sizeof text, "warning %u", amount++);
    lpc_warn(text);
}

/* Modules are told apart by their path and size, so these all count as different ones. */
static uint8_t counters[3 << 20], *last_module = counters;

LPC_UNTRACED void add_modules(void) {
    for (unsigned size = 1; size <= amount; last_module += size < amount ? size : 0, size++)
        __sanitizer_cov_8bit_counters_init(last_module, last_module + size);
}

LPC_UNTRACED void last_module_runs(void) {
    LPC_STATE(1);
    if (size) last_module[data[0] % 8]++;
}

__attribute__((noinline)) static void sweep_heap(unsigned age) {
    for (unsigned i = 0; i < age % 7; i++) sink += i;
    if (age % 3 == 0) sink++;
    if (age * 2654435761U == 0x5eed1e55) sink--;
}

static void *collect(void *unused) {
    (void)unused;
    for (unsigned age = 0;; age++) {
        sweep_heap(age);
        if (age % 64 == 0) usleep(50);
    }
}

/* A thread that checks each input for the harness, which waits for it. */
static sem_t asked, answered;

static void *answer_requests(void *unused) {
    (void)unused;
    for (;; sem_post(&answered)) {
        while (sem_wait(&asked)) continue;
        const volatile uint8_t *word = data;
        if (word[0] == 'j' && word[1] == 'o' && word[2] == 'b' && word[3] == '!') abort();
    }
}

static void ask_thread(void) {
    if (size < 4) return;
    sem_post(&asked);
    while (sem_wait(&answered)) continue;
}

/* The thread is started by the first input, as a runtime's helpers often are. */
LPC_UNTRACED void start_collector(void) {
    static pthread_t thread;
    if (!thread) pthread_create(&thread, NULL, collect, NULL);
}

LPC_UNTRACED void both_threads(void) {
    start_collector();
    ask_thread();
}

int LLVMFuzzerInitialize(const int *argc, char ***argv) {
    static const struct {
        const char *name;
        __typeof__(scene) run;
    } scenes[] = {{"large", large_guest},        {"units", new_unit_each_run},
                  {"all", all_too_many},         {"warnings", many_warnings},
                  {"modules", last_module_runs}, {"collector", start_collector},
                  {"helper", ask_thread},        {"both", both_threads}};

    for (size_t i = 0; i < sizeof scenes / sizeof *scenes; i++)
        if (strcmp((*argv)[1], scenes[i].name) == 0) scene = scenes[i].run;
    amount = *argc > 2 ? atoi((*argv)[2]) : 0;
    add_modules();
    pthread_t thread;
    sem_init(&asked, 0, 0);
    sem_init(&answered, 0, 0);
    if (scene == ask_thread || scene == both_threads)
        pthread_create(&thread, NULL, answer_requests, NULL);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *input, size_t input_size) {
    data = input;
    size = input_size;
    scene();
    return 0;
}
