/* Makes one target of many scenes: the argument after -- names the one that each input meets. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *name;
    void (*play)(const uint8_t *data, size_t size);
    void (*prepare)(void); /* optional */
} Scene;

#define APART __attribute__((noinline))
#define SCENE(name) APART static void name(const uint8_t *data, size_t size)
#define NAMED(name) #name, name

static volatile int sink;
static int *volatile nowhere;
static const char *scene_argument; /* the one after the name */

static inline bool starts_with(const uint8_t *data, size_t size, uint8_t first) {
    return size && data[0] == first;
}

#define GIVEN(first) starts_with(data, size, first)

#define PLAY_ONE_OF(scenes)                                                                        \
    static const Scene *scene = scenes;                                                            \
    int LLVMFuzzerInitialize(const int *argc, char ***argv) {                                      \
        const char *name = *argc > 1 ? (*argv)[1] : "";                                            \
        scene_argument = *argc > 2 ? (*argv)[2] : NULL;                                            \
        while (strcmp(scene->name, name) != 0) {                                                   \
            if (++scene < (scenes) + sizeof(scenes) / sizeof *(scenes)) continue;                  \
            fprintf(stderr, "no scene is named %s\n", name);                                       \
            exit(3);                                                                               \
        }                                                                                          \
        if (scene->prepare) scene->prepare();                                                      \
        return 0;                                                                                  \
    }                                                                                              \
    int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {                                 \
        scene->play(data, size);                                                                   \
        return 0;                                                                                  \
    }
