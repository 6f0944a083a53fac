#include "tests/vm/recorder.h"

#include <lpcfuzz.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "vm/mutator/mutator.h"

Recording recording;

lpc_bool lpc_step(uint64_t unit, uint64_t pc, uint64_t opcode, uint64_t height, const char *site) {
    (void)site;
    recording.unit = unit;
    recording.pc = pc;
    recording.opcode = opcode;
    recording.height = height;
    return ++recording.steps == recording.step_budget;
}

lpc_bool lpc_fault(const char *name) {
    return recording.fault && strcmp(name, recording.fault) == 0 &&
           ++recording.fault_points == recording.fault_nth;
}

void lpc_mute(int muted) {
    (void)muted;
}

void lpc_types(uint64_t a, uint64_t b, const char *site) {
    (void)a, (void)b, (void)site;
}

void lpc_describe_opcode(uint64_t opcode, const char *name) {
    (void)opcode, (void)name;
}

void lpc_cmp(uint64_t a, uint64_t b) {
    recording.compared[0] = a;
    recording.compared[1] = b;
}

void lpc_cmp_bytes(const void *a, size_t a_size, const void *b, size_t b_size) {
    memcpy(recording.compared_bytes[0], a, a_size);
    memcpy(recording.compared_bytes[1], b, b_size);
}

/* The mutator needs it to link, and no test here mutates. */
/* NOLINTNEXTLINE(readability-non-const-parameter): libFuzzer fixes the signature. */
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size) {
    (void)data, (void)size, (void)max_size;
    abort();
}

void lpc_error(void) {
    recording.errors++;
}

void lpc_reject(void) {
    recording.rejections++;
}

void lpc_finding(const char *text, const char *site) {
    (void)site;
    recording.findings++;
    snprintf(recording.finding, sizeof recording.finding, "%s", text);
}

uint64_t lpc_unit_id(const void *bytes, size_t size) {
    return XXH3_64bits(bytes, size);
}

void lpc_describe_text(const char *file, const char *text) {
    (void)file, (void)text;
}

void lpc_describe(uint64_t unit, uint64_t pc, const char *file, unsigned line, int is_branch) {
    (void)unit;
    (void)pc;
    recording.described += file && line;
    recording.branches += is_branch;
}
