/* One race, whose accesses come in the order that the input picks. */
#include <pthread.h>
#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

static volatile int total;
static atomic_int turn;

static void *collect(void *when) {
    while (atomic_load_explicit(&turn, memory_order_relaxed) != *(const uint8_t *)when) continue;
    total = 1;
    atomic_fetch_add_explicit(&turn, 1, memory_order_relaxed);
    return NULL;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    pthread_t thread;
    if (size != 1 || data[0] > 1) return 0;
    turn = 0;
    pthread_create(&thread, NULL, collect, (void *)data);
    while (atomic_load_explicit(&turn, memory_order_relaxed) != 1 - data[0]) continue;
    total = 2;
    atomic_fetch_add_explicit(&turn, 1, memory_order_relaxed);
    return pthread_join(thread, NULL);
}
