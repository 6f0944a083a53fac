#include "traceback.h"

#include <lpcfuzz.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* While one value is on its way out, `finally` blocks may throw and catch a few others. */
enum { THROWS_KEPT = 16, CALLS_KEPT = 12 };

typedef struct {
    char *name;
    unsigned *lines; /* by pc */
} Function;

typedef struct {
    const void *value; /* NULL for numbers and the like, which have no address */
    Place calls[CALLS_KEPT];
    size_t call_count;
} Throw;

static const char *file;
static Function *functions; /* by unit, from 1 */
static size_t function_count;
static Throw throws[THROWS_KEPT];
static size_t throw_count;
static void *thrown_values; /* an array that keeps their addresses from being used again */

static void *checked(void *block) {
    if (!block) abort();
    return block;
}

void traceback_open(duk_context *ctx, const char *path) {
    file = path;
    duk_push_heap_stash(ctx);
    duk_push_bare_array(ctx);
    /* Filled now, so that a throw needs no memory. */
    for (duk_uarridx_t i = 0; i < THROWS_KEPT; i++) {
        duk_push_null(ctx);
        duk_put_prop_index(ctx, -2, i);
    }
    thrown_values = duk_get_heapptr(ctx, -1);
    duk_put_prop_string(ctx, -2, "thrown");
    duk_pop(ctx);
}

void traceback_add_function(const char *name, size_t instructions) {
    functions = checked(realloc(functions, (function_count + 1) * sizeof *functions));
    functions[function_count++] = (Function){checked(strdup(*name ? name : "<anonymous>")),
                                             checked(calloc(instructions, sizeof(unsigned)))};
}

void traceback_add_instruction(Place place, unsigned line, bool is_branch) {
    functions[place.unit - 1].lines[place.pc] = line;
    lpc_describe(place.unit, place.pc, file, line, is_branch);
}

void traceback_forget_throws(void) {
    throw_count = 0;
}

UNTRACED static const Throw *last_throw_of(const void *value) {
    for (size_t age = 1; age <= throw_count && age <= THROWS_KEPT; age++) {
        const Throw *throw = &throws[(throw_count - age) % THROWS_KEPT];
        if (throw->value == value) return throw;
    }
    return NULL;
}

UNTRACED void traceback_note_throw(duk_context *ctx) {
    const void *value = duk_get_heapptr(ctx, -1);
    /* An object that is caught and thrown again is still the fault of its first line. */
    if (duk_is_object(ctx, -1) && last_throw_of(value)) return;

    size_t slot = throw_count++ % THROWS_KEPT;
    throws[slot].value = value;
    throws[slot].call_count = probe_callers(ctx, throws[slot].calls, CALLS_KEPT);
    duk_push_heapptr(ctx, thrown_values);
    duk_dup(ctx, -2);
    duk_put_prop_index(ctx, -2, slot);
    duk_pop(ctx);
}

UNTRACED unsigned traceback_write(duk_context *ctx, char *text, size_t size) {
    const Throw *throw = last_throw_of(duk_get_heapptr(ctx, -1));
    unsigned innermost = 0;
    size_t used = 0;
    *text = '\0';
    for (size_t i = 0; throw &&i < throw->call_count && used < size; i++) {
        Place call = throw->calls[i];
        if (call.unit > function_count) continue; /* code from eval has no line in FILE */
        const Function *function = &functions[call.unit - 1];
        unsigned line = function->lines[call.pc];
        if (!innermost) innermost = line;
        used +=
            snprintf(text + used, size - used, "\n    at %s (%s:%u)", function->name, file, line);
    }
    return innermost;
}
