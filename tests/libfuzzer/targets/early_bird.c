/* Does much before its first input: a constructor starts the thread that answers inputs, and every
 * stage leaks. Each run keeps a block, so that leaks are checked, but only "leak" loses one. */
#include <pthread.h>
#include <semaphore.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerRunDriver(int *argc, char ***argv, int (*callback)(const uint8_t *, size_t));

static sem_t asked, answered;
static void *volatile hoard, *volatile lost;

static void leak(void) {
    for (int i = 0; i < 9; i++) lost = malloc(77);
    lost = NULL;
}

static void *answer(void *unused) {
    for (leak(); sem_post(&answered) == 0;)
        while (sem_wait(&asked) != 0) continue;
    return unused;
}

static void await_answer(void) {
    while (sem_wait(&answered) != 0) continue;
}

__attribute__((constructor)) static void start_thread(void) {
    pthread_t thread;
    sem_init(&asked, 0, 0);
    sem_init(&answered, 0, 0);
    pthread_create(&thread, NULL, answer, NULL);
    await_answer();
    leak();
}

static int ask(const uint8_t *data, size_t size) {
    void **block = malloc(sizeof *block);
    *block = hoard;
    hoard = block;
    if (size == 4 && memcmp(data, "leak", 4) == 0) leak();
    sem_post(&asked);
    await_answer();
    return 0;
}

int main(int argc, char **argv) {
    leak();
    return LLVMFuzzerRunDriver(&argc, &argv, ask);
}
