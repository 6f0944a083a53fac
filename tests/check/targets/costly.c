/* Spends its time in the way that the variable COST names. With -DWITH_MAIN it is a program. */
#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

static volatile unsigned sink;
static volatile sig_atomic_t own_ticks;
static char block[1 << 22];

/* It has no comparison in its loop's body, so little of its time goes to callbacks. */
#define STIR sink = sink * 31 + 7;
#define TIMES_8(code) code code code code code code code code
#define SPIN(rounds)                                                                               \
    for (volatile int round = 0; round < (rounds); round++) {                                      \
        TIMES_8(TIMES_8(STIR STIR))                                                                \
    }

__attribute__((noinline)) static void build_tables(void) {
    SPIN(1000)
}

__attribute__((noinline)) static void set_up(void) {
    build_tables();
    sink++;
}

__attribute__((noinline)) static void clear_block(void) {
    static void *(*volatile fill)(void *, int, size_t) = memset;
    for (int i = 0; i < 4; i++) sink += fill(block, i, sizeof block) != NULL;
}

/* It computes first, so that a sampler's timer has reason to fire. */
static void nap(void) {
    SPIN(50)
    if (usleep(500) != 0) abort();
}

static void count_tick(int number) {
    (void)number;
    own_ticks++;
}

static void *idle(void *unused) {
    pause();
    return unused;
}

static int has_cost(const char *name) {
    return strcmp(getenv("COST"), name) == 0;
}

/* A profiler and a thread of the target's own. */
int LLVMFuzzerInitialize(void) {
    if (!has_cost("input")) return 0;
    pthread_t thread;
    pthread_create(&thread, NULL, idle, NULL);
    signal(SIGPROF, count_tick);
    return setitimer(ITIMER_PROF, &(struct itimerval){{0, 1000}, {0, 1000}}, NULL);
}

#ifdef WITH_MAIN
int main(void) {
    set_up();
    return 0;
}
#else
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (has_cost("set-up") && size) set_up();
    if (has_cost("sleep")) nap();
    if (has_cost("input") && size && data[0] == 'G') clear_block();
    return 0;
}
#endif
