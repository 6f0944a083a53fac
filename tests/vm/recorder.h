/* Stands where the fuzzer's runtime would, and records what a harness tells it. */
#ifndef TESTS_VM_RECORDER_H
#define TESTS_VM_RECORDER_H

#include <stdint.h>
#include <stdio.h>

typedef struct {
    unsigned step_budget; /* 0 for none */
    const char *fault;    /* the name of the one fault to inject, or NULL */
    unsigned fault_nth, fault_points;
    unsigned steps, rejections, errors, findings;
    uint64_t unit, pc, opcode, height; /* of the last step */
    char finding[FILENAME_MAX];
    uint64_t compared[2];
    uint8_t compared_bytes[2][32];
    unsigned described, branches;
} Recording;

extern Recording recording;

#endif
