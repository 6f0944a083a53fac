/* A thread forks a helper and ends. Each input asks the helper for an echo, and aborts without one.
 */
#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

static int ends[2];

/* The helper leaves the process group, and would never end by itself. */
static void *fork_helper(void *unused) {
    char byte = 0;
    if (fork() != 0) return read(ends[0], &byte, 1) == 1 ? unused : NULL;
    setsid();
    while (write(ends[1], &byte, 1) == 1 && read(ends[1], &byte, 1) == 1) continue;
    for (;;) pause();
}

int LLVMFuzzerInitialize(int *argc, char ***argv) { // NOLINT(readability-non-const-parameter)
    (void)argc, (void)argv;
    pthread_t thread;
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0) abort();
    pthread_create(&thread, NULL, fork_helper, NULL);
    pthread_join(thread, NULL);
    return close(ends[1]);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    (void)data, (void)size;
    char byte = 0;
    if (send(ends[0], &byte, 1, MSG_NOSIGNAL) != 1 || read(ends[0], &byte, 1) != 1) abort();
    return 0;
}
