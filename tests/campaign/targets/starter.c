/* Misbehaves once, as START says, in the place that PLACE names. -DPROGRAM gives it a main. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { HOARD = 96 << 20 };

static char *volatile hoard;

static void act_in(const char *place) {
    const char *start = getenv("START"), *chosen = getenv("PLACE");
    if (!start || !chosen || strcmp(place, chosen) != 0) return;
    if (strstr(start, "hoard") && (hoard = malloc(HOARD))) memset(hoard, 'h', HOARD);
    if (strstr(start, "dawdle")) usleep(300000);
    if (strstr(start, "wait")) {
        FILE *note = fopen("waiting", "w");
        if (note) fprintf(note, "%d\n", getpid()), fclose(note);
        while (access("released", F_OK) != 0) usleep(1000);
    }
}

__attribute__((constructor)) static void construct(void) {
    act_in("constructor");
}

#ifdef PROGRAM
int main(void) {
    act_in("input");
    return 0;
}
#else
int LLVMFuzzerInitialize(const int *argc, char ***argv) {
    (void)argc, (void)argv;
    act_in("initializer");
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    (void)data, (void)size;
    act_in("input");
    return 0;
}
#endif
