#include "instrument/advice.h"

#include <bsd/string.h>
#include <stdlib.h>

#include "instrument/map.h"
#include "lpcfuzz/harness.h"

/* A harness's calls take no argument of ours. */
static struct { Advice *first, *last; } queues[ADVICE_KINDS];

static void enqueue(AdviceKind kind, const void *bytes, size_t size) {
    Advice *advice = malloc(sizeof *advice + size);
    if (!advice) return;
    *advice = (Advice){.size = size};
    if (size) memcpy(advice->bytes, bytes, size);
    *(queues[kind].first ? &queues[kind].last->next : &queues[kind].first) = advice;
    queues[kind].last = advice;
}

Advice *advice_take(AdviceKind kind) {
    Advice *advice = queues[kind].first;
    if (advice) queues[kind].first = advice->next;
    return advice;
}

void lpc_seed(const void *bytes, size_t size) {
    enqueue(ADVICE_SEED, bytes, size);
}

void lpc_token(const void *bytes, size_t size) {
    enqueue(ADVICE_TOKEN, bytes, size);
}

void lpc_warn(const char *text) {
    enqueue(ADVICE_WARNING, text, strlen(text));
}

/* Cleared at a run's first use, so that other harnesses pay nothing. */
static RunAdvice *run_advice(void) {
    RunAdvice *advice = &coverage_map.advice;
    if (coverage_map.run.has_advice) return advice;
    coverage_map.run.has_advice = true;
    advice->complete_size = advice->edit_count = 0;
    advice->reproducer.text[0] = '\0';
    return advice;
}

void lpc_complete(const void *bytes, size_t size) {
    RunAdvice *advice = run_advice();
    if (size > sizeof advice->complete) map_reach_limit(MAP_LIMIT_COMPLETION);
    advice->complete_size = size <= sizeof advice->complete ? size : 0;
    if (advice->complete_size) memcpy(advice->complete, bytes, size);
}

void lpc_reproducer(const char *suffix, const char *text) {
    Reproducer *reproducer = &run_advice()->reproducer;
    strlcpy(reproducer->suffix, strchr(suffix, '/') ? "" : suffix, sizeof reproducer->suffix);
    if (strlcpy(reproducer->text, text, sizeof reproducer->text) < sizeof reproducer->text) return;
    reproducer->text[0] = '\0';
    map_reach_limit(MAP_LIMIT_REPRODUCER);
}

void lpc_simplification(size_t at, size_t old_size, const void *bytes, size_t size) {
    RunAdvice *advice = run_advice();
    if (advice->edit_count == MAP_SIMPLIFICATIONS || size > sizeof advice->edits->bytes) return;
    Simplification *edit = &advice->edits[advice->edit_count++];
    *edit = (Simplification){.at = at, .old_size = old_size, .size = size};
    if (size) memcpy(edit->bytes, bytes, size);
}
