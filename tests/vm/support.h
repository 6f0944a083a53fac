/* What the VM's tests share: cmocka, seeded random values and programs. */
#ifndef TESTS_VM_SUPPORT_H
#define TESTS_VM_SUPPORT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

/* It needs the four headers above. */
#include <cmocka.h>

#include "vm/program.h"

#define TEST(name) static void name(__attribute__((unused)) void **state)
#define COUNT(array) (sizeof(array) / sizeof *(array))

#define assert_word_equal(a, b) assert_string_equal(word_format(a).digits, word_format(b).digits)
#define assert_contains(text, part)                                                                \
    if (!strstr(text, part)) fail_msg("'%s' lacks '%s'", text, part)

/* The state of nrand48. */
typedef struct {
    unsigned short state[3];
} Random;

uint32_t random_below(Random *random, uint32_t limit);

/* Favours the limbs at which carries and borrows go wrong. */
Word random_word(Random *random);

/* Always well formed, and valid about as often as not. */
void random_program(Random *random, uint32_t argument_count, Program *program);

/* The caller frees `bytes`. */
typedef struct {
    char *bytes;
    size_t size;
} Buffer;

Buffer to_bytecode(const Program *program);
Buffer to_assembly(const Program *program);

/* Fails the test if the text does not assemble. */
Program from_assembly(const char *text);

#endif
