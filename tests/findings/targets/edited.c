/* A target as a maintainer edits it; VERSION says how far. */
#include <lpcfuzz.h>
#include <stdio.h>
#include <stdlib.h>

#ifndef VERSION
#define VERSION 1
#endif

static int *volatile nowhere;

#if VERSION == 1
#line 40
#else
#line 400
#endif
__attribute__((noinline)) static void parse(const uint8_t *data, size_t size) {
    if (VERSION <= 2 && data[0] == 'p') nowhere[0] = 1;
    if (VERSION == 3 && data[0] == 'p' && size == 1) abort();
    for (size_t pc = 0; pc < size; pc++)
        if (LPC_STEP(1, pc, 0, 0)) return;
    if (VERSION <= 3 && data[0] == 'l' && size > 20) nowhere[1] = 2;
}

#ifdef RELINKS
/* Another build takes this program's place once the campaign has begun. */
int LLVMFuzzerInitialize(void) {
    rename("target.next", "target");
    return 0;
}
#endif

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size && data[0] == 'g') LPC_FINDING(VERSION == 1 ? "no such field" : "not a function");
    if (size && data[0] == '/') return nowhere[100 / (int)(size - 1)];
    if (size) parse(data, size);
    return 0;
}
