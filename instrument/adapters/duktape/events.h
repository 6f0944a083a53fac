/* What the annotated Duktape tells the harnesses, in terms that need none of its internals. */
#pragma once

#include <duktape.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* For code whose branches are not Duktape's. */
#define UNTRACED __attribute__((no_sanitize("coverage")))

/* Opcodes of regular expressions come after those of JavaScript. */
enum { FIRST_REGEXP_OPCODE = 256 };

/* A fixed guest's functions are numbered from 1 as they are compiled, and that number is their
 * unit. A program's function has the number of instructions that were compiled before it. */
typedef struct {
    uint32_t unit, pc;
} Place;

/* sandbox.c has these. The last four do not return once a budget is spent. */
uint32_t on_function(const char *name, size_t instructions);
void on_instruction(Place place, unsigned line, bool is_branch);
void on_throw(duk_context *ctx); /* the value is on top of the stack */
void on_step(uint32_t unit, uint32_t pc, unsigned opcode, size_t depth);
void on_program_step(bool is_spent, uint32_t unit, uint32_t pc);
void on_regexp_step(size_t pc, unsigned opcode);
void on_work(size_t amount);

/* Work is time in native code, where one property lookup is 1. */
enum { BYTES_PER_WORK = 32, WORK_PER_COLLECTION = 5000 };

/* comparisons.c has these. Strings are in Duktape's encoding. */
bool wants_comparisons(void);
void on_numbers(double a, double b);
void on_strings(const uint8_t *a, size_t a_size, const uint8_t *b, size_t b_size);

/* probes.h has these. */
void probe_describe_opcodes(void);

/* Where the innermost guest calls stand. Returns how many it stored. */
size_t probe_callers(duk_context *ctx, Place *places, size_t most);
