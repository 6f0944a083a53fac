#include "sandbox.h"

#include "faults.h"

#include <lpcfuzz.h>
#include <lpcfuzz/heap.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_LINES = 1 << 14 };

/* Duktape's events carry no context of ours. */
static struct {
    duk_context *ctx;
    SandboxSettings settings;
    bool is_saved;
    uint32_t functions, saved_functions;
    Place last;
    Budget left;
    jmp_buf cut_off; /* past every catch, finally and finalizer */
} sandbox;

/* The line of each instruction that this run's program has compiled, while there is room. */
static struct {
    uint32_t count;
    unsigned at[MOST_LINES];
} lines;

UNTRACED uint32_t on_function(const char *name, size_t instructions) {
    if (sandbox.settings.input_is_program) return lines.count;
    if (!sandbox.is_saved && sandbox.settings.watch.function)
        sandbox.settings.watch.function(name, instructions);
    return ++sandbox.functions;
}

UNTRACED void on_instruction(Place place, unsigned line, bool is_branch) {
    if (sandbox.settings.input_is_program && lines.count < MOST_LINES)
        lines.at[lines.count++] = line;
    if (!sandbox.is_saved && sandbox.settings.watch.instruction)
        sandbox.settings.watch.instruction(place, line, is_branch);
}

UNTRACED void on_throw(duk_context *ctx) {
    if (sandbox.settings.watch.thrown) sandbox.settings.watch.thrown(ctx);
}

UNTRACED static void step(uint64_t unit, uint64_t pc, unsigned opcode, size_t depth) {
    if (!sandbox.left.steps-- || (sandbox.is_saved && LPC_STEP(unit, pc, opcode, depth)))
        longjmp(sandbox.cut_off, 1);
}

UNTRACED void on_step(uint32_t unit, uint32_t pc, unsigned opcode, size_t depth) {
    sandbox.last = (Place){unit, pc};
    step(unit, pc, opcode, depth);
}

UNTRACED void on_program_step(bool is_spent, uint32_t unit, uint32_t pc) {
    sandbox.last = (Place){unit, pc};
    if (!sandbox.left.steps-- || is_spent) longjmp(sandbox.cut_off, 1);
}

UNTRACED void describe_fault(void) {
    uint32_t index = sandbox.last.unit + sandbox.last.pc;
    if (index < lines.count) lpc_describe(0, sandbox.last.pc, "input", lines.at[index], false);
}

/* The unit is the place that uses the pattern, since the pattern may come from the input. */
UNTRACED void on_regexp_step(size_t pc, unsigned opcode) {
    uint64_t user = (uint64_t)(sandbox.last.pc + 1) << 32 | sandbox.last.unit;
    step(sandbox.settings.input_is_program ? 1 : user, pc, FIRST_REGEXP_OPCODE + opcode, 0);
}

UNTRACED void on_work(size_t amount) {
    if (amount > sandbox.left.work) longjmp(sandbox.cut_off, 1);
    sandbox.left.work -= amount;
}

UNTRACED static void *resize(void *unused, void *block, size_t size) {
    (void)unused;
    void *resized = lpc_heap_resize_no_fault(block, size);
    if (resized) on_work(1 + size / (4 * BYTES_PER_WORK));
    return resized;
}

UNTRACED static void *allocate(void *unused, size_t size) {
    return resize(unused, NULL, size);
}

UNTRACED static void release(void *unused, void *block) {
    if (block) resize(unused, block, 0);
}

/* All guest code runs in a safe call, so this is a bug in Duktape. */
static void fail(void *unused, const char *message) {
    (void)unused;
    fprintf(stderr, "Duktape's fatal error: %s\n", message);
    abort();
}

static duk_ret_t stay_silent(duk_context *ctx) {
    (void)ctx;
    return 0;
}

static void put_silent_function(duk_context *ctx, const char *name) {
    duk_push_c_function(ctx, stay_silent, DUK_VARARGS);
    duk_put_prop_string(ctx, -2, name);
}

static void prepare_globals(duk_context *ctx) {
    static const char *const methods[] = {"log", "debug", "info", "warn", "error", "trace"};
    duk_push_global_object(ctx);
    put_silent_function(ctx, "print");
    duk_push_object(ctx);
    for (size_t i = 0; i < sizeof methods / sizeof *methods; i++)
        put_silent_function(ctx, methods[i]);
    duk_put_prop_string(ctx, -2, "console");

    /* These two show addresses, which differ between runs. */
    duk_get_prop_string(ctx, -1, "Duktape");
    duk_del_prop_string(ctx, -1, "info");
    duk_del_prop_string(ctx, -1, "Pointer");
    duk_pop_2(ctx);
}

duk_context *sandbox_open(SandboxSettings settings) {
    sandbox.left = (Budget){UINT64_MAX, UINT64_MAX};
    sandbox.ctx = duk_create_heap(allocate, resize, release, NULL, fail);
    if (!sandbox.ctx) fail(NULL, "cannot create a heap");
    prepare_globals(sandbox.ctx);
    probe_describe_opcodes();
    sandbox.settings = settings;
    return sandbox.ctx;
}

void sandbox_save(size_t memory) {
    lpc_heap_save(memory);
    sandbox.saved_functions = sandbox.functions;
    sandbox.is_saved = true;
}

UNTRACED static bool call_until_cut_off(duk_safe_call_function job, void *argument) {
    if (setjmp(sandbox.cut_off)) return false;
    return duk_safe_call(sandbox.ctx, job, argument, 0, 0) == DUK_EXEC_SUCCESS;
}

UNTRACED bool sandbox_run(duk_safe_call_function job, void *argument, Budget budget) {
    sandbox.last = (Place){0};
    sandbox.left = budget;
    lines.count = 0;
    bool ended = call_until_cut_off(job, argument);
    if (sandbox.is_saved) {
        lpc_heap_restore();
        sandbox.functions = sandbox.saved_functions;
    }
    return ended;
}
