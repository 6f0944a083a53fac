/* Owns main, as SPDK's fuzzers do: a second thread calls LLVMFuzzerRunDriver with arguments of its
 * own, and the callback hands each input to the first.
 *
 * Usage: reactor FOLDER WORD...   It enters the folder, and the words are the driver's arguments.
 */
#include <pthread.h>
#include <semaphore.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int LLVMFuzzerRunDriver(int *argc, char ***argv, int (*callback)(const uint8_t *, size_t));

static sem_t asked, answered;
static const uint8_t *request;
static size_t request_size;
static char *words[16] = {"reactor"};
static int word_count = 1;

static int submit(const uint8_t *data, size_t size) {
    request = data, request_size = size;
    sem_post(&asked);
    while (sem_wait(&answered) != 0) continue;
    return 0;
}

static void *drive(void *unused) {
    (void)unused;
    char **arguments = words;
    exit(LLVMFuzzerRunDriver(&word_count, &arguments, submit));
}

int main(int argc, char **argv) {
    if (argc < 2) return 5;
    if (strcmp(argv[1], "abort") == 0) abort();
    /* A file in place of the folder is a configuration, which sets the number of runs. */
    if (chdir(argv[1]) != 0) words[word_count++] = "-runs=9";
    for (int i = 2; i < argc && word_count < 15; i++) words[word_count++] = argv[i];
    puts("reactor started");
    fflush(stdout);

    pthread_t driver;
    sem_init(&asked, 0, 0);
    sem_init(&answered, 0, 0);
    pthread_create(&driver, NULL, drive, NULL);
    for (;;) {
        if (sem_wait(&asked) != 0) continue;
        if (request_size && request[0] == '!' && getenv("MOOD")) abort();
        sem_post(&answered);
    }
}
