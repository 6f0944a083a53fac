/* What a target can do to its own process. */
#include <pthread.h>
#include <semaphore.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#include "scenes.h"

SCENE(exits) {
    if (GIVEN('!')) exit(0);
}

SCENE(exits_at_once) {
    if (GIVEN('!')) _exit(0);
}

SCENE(is_killed) {
    if (GIVEN('!')) raise(SIGKILL);
}

SCENE(sleeps) {
    if (GIVEN('!')) sleep(1000);
}

static void block_signals(void) {
    sigset_t all;
    sigfillset(&all);
    signal(SIGALRM, SIG_IGN);
    sigprocmask(SIG_BLOCK, &all, NULL);
}

SCENE(spins_deaf) {
    while (GIVEN('!')) sink++;
}

static sigjmp_buf recovery;
static volatile bool guarded;

static void recover(int number) {
    if (guarded) siglongjmp(recovery, 1);
    signal(number, SIG_DFL);
}

static void handle_faults(void) {
    signal(SIGSEGV, recover);
}

SCENE(handles_faults) {
    guarded = !GIVEN('!');
    if (!sigsetjmp(recovery, true)) *nowhere = 1;
}

APART static void *recurse(void *outer) {
    volatile char frame[200] = {0};
    if (!sink) recurse((void *)frame);
    return frame[0] ? outer : NULL;
}

SCENE(overflows) {
    if (GIVEN('!')) recurse(NULL);
}

SCENE(overflows_in_thread) {
    pthread_t thread;
    if (GIVEN('!') && pthread_create(&thread, NULL, recurse, NULL) == 0) pthread_join(thread, NULL);
}

static sem_t asked, answered;
static volatile bool must_fail;

static void *answer(void *unused) {
    for (; sem_wait(&asked) == 0; sem_post(&answered))
        if (must_fail) *nowhere = 1;
    return unused;
}

static void start_thread(void) {
    pthread_t thread;
    sem_init(&asked, false, 0);
    sem_init(&answered, false, 0);
    pthread_create(&thread, NULL, answer, NULL);
}

SCENE(asks_thread) {
    must_fail = GIVEN('!');
    sem_post(&asked);
    sem_wait(&answered);
}

/* One child stays in the process group, one leaves it, and one dies. */
static void fork_children(void) {
    for (int child = 0; child < 3; child++) {
        if (fork() != 0) continue;
        if (child == 1) setsid();
        if (child == 2) abort();
        for (;;) pause();
    }
}

SCENE(forks) {
    if (GIVEN('!')) abort();
}

SCENE(wanders) {
    if (chdir("/") != 0) return;
    for (int file = 0; file < 256; file++) close(file);
    if (GIVEN('!')) abort();
}

SCENE(babbles) {
    do puts("and so on"), fputs("and so forth\n", stderr);
    while (GIVEN('!'));
}

/* Once, from the start of each writable mapping that it shares with the supervisor. */
SCENE(scribbles) {
    if (!GIVEN('!') || mkdir("scribbled", 0700) != 0) return;
    FILE *maps = fopen("/proc/self/maps", "r");
    size_t reach = strtoul(scene_argument, NULL, 10);
    for (char line[512], *rest; maps && fgets(line, sizeof line, maps);) {
        uintptr_t start = strtoul(line, &rest, 16), end = strtoul(rest + 1, &rest, 16);
        if (strncmp(rest, " rw-s", 5) == 0)
            memset((void *)start, 'A', end - start < reach ? end - start : reach);
    }
    if (maps) fclose(maps);
}

static const Scene scenes[] = {
    {NAMED(exits)},
    {NAMED(exits_at_once)},
    {NAMED(is_killed)},
    {NAMED(sleeps)},
    {NAMED(spins_deaf), block_signals},
    {NAMED(handles_faults), handle_faults},
    {NAMED(overflows)},
    {NAMED(overflows_in_thread)},
    {NAMED(asks_thread), start_thread},
    {NAMED(forks), fork_children},
    {NAMED(wanders)},
    {NAMED(babbles)},
    {NAMED(scribbles)},
};
PLAY_ONE_OF(scenes)
