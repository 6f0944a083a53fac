/* The oracles that judge a finished run. */
#include <inttypes.h>
#include <stdio.h>

#include "vm/harness/oracle.h"

ORACLE oracle_no_stack_fault(const Program *program, const RunResult *result) {
    if (result->status != RUN_STACK_UNDERFLOW && result->status != RUN_STACK_OVERFLOW) return;
    ORACLE_FAIL(program, "verified code ends in %s at pc %u", machine_status_name(result->status),
                result->pc);
}

ORACLE oracle_within_proved_depth(const Program *program, uint32_t deepest, uint32_t proved) {
    if (deepest <= proved) return;
    ORACLE_FAIL(program, "the stack passes its proved depth: %u words, not %u", deepest, proved);
}

static bool same_storage(const Storage *a, const Storage *b) {
    if (a->count != b->count) return false;
    for (uint32_t i = 0; i < a->count; i++) {
        const Slot *slot = storage_find(b, a->slots[i].key);
        if (!slot || !word_equal(slot->value, a->slots[i].value)) return false;
    }
    return true;
}

ORACLE oracle_failure_leaves_storage(const Run *run, const RunResult *result,
                                     const Storage *before) {
    if (result->status == RUN_OK) return;
    if (result->writes->count == 0 && same_storage(run->storage, before)) return;
    ORACLE_FAIL(run->program, "a failed run changes storage: %s at pc %u",
                machine_status_name(result->status), result->pc);
}

static bool same_stack(const RunResult *a, const RunResult *b) {
    if (a->height != b->height) return false;
    for (uint32_t i = 0; i < a->height; i++)
        if (!word_equal(a->stack[i], b->stack[i])) return false;
    return true;
}

/* NULL if there is none. */
static const char *first_difference(const RunResult *a, const RunResult *b) {
    if (a->status != b->status) return "status";
    if (a->gas_used != b->gas_used) return "gas";
    if (a->pc != b->pc) return "pc";
    if (!same_stack(a, b)) return "stack";
    return same_storage(a->writes, b->writes) ? NULL : "storage";
}

static void print_result(const char *name, const RunResult *result) {
    fprintf(stderr, "%s: %s at pc %u, gas %" PRIu64 ", stack", name,
            machine_status_name(result->status), result->pc, result->gas_used);
    for (uint32_t i = 0; i < result->height; i++)
        fprintf(stderr, " %s", word_format(result->stack[i]).digits);
    for (uint32_t i = 0; i < result->writes->count; i++) {
        const Slot *slot = &result->writes->slots[i];
        fprintf(stderr, ", [%s] = %s", word_format(slot->key).digits,
                word_format(slot->value).digits);
    }
    fputc('\n', stderr);
}

ORACLE oracle_interpreters_agree(const Program *program, const RunResult *reference,
                                 const RunResult *other, const char *other_name) {
    const char *difference = first_difference(reference, other);
    if (!difference) return;
    print_result("checking", reference);
    print_result(other_name, other);
    ORACLE_FAIL(program, "the interpreters disagree on %s: checking and %s", difference,
                other_name);
}
