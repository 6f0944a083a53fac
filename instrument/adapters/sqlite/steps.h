/* What the annotation inside SQLite shares with the harness. */
#pragma once

#include <stdint.h>

typedef enum { SQL_SETUP, SQL_FIXED_GUEST, SQL_PROGRAM } SqlJob;

typedef struct {
    SqlJob job;
    uint64_t left; /* at 0, every statement is interrupted */
    int pc;        /* of the last step */
} SqlSteps;

extern SqlSteps sql_steps;

void vdbe_describe_opcodes(void);
