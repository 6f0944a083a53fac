/* Loads and unloads a library for each input. */
#include <dlfcn.h>

#include "scenes.h"

SCENE(loads) {
    void *library = dlopen(scene_argument, RTLD_NOW);
    void (*parse)(const uint8_t *, size_t) = dlsym(library, "plugin_parse");
    parse(data, size);
    dlclose(library);
}

static const Scene scenes[] = {{NAMED(loads)}};
PLAY_ONE_OF(scenes)
