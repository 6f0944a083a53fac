/* A harness whose code under test is in a library that it loads by name. */
#include <dlfcn.h>
#include <stdlib.h>

#include "gates.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static __typeof__(pass_gates) *loaded;
    if (!loaded) loaded = dlsym(dlopen(getenv("GATES"), RTLD_NOW), "pass_gates");
    loaded(data, size);
    return 0;
}
