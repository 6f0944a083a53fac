/* Gets an input to a program that has its own main: on standard input, in the file that @@ names,
 * or in the buffer of __AFL_FUZZ_TESTCASE_BUF. A process has one of each. */
#pragma once

#include "fuzzer/base/files.h"

/* Call before main. `path` is where to put inputs if the program's arguments name it with @@. */
bool program_input_open(const char *path, Error *error);

/* The input must last until the run ends. `is_in_loop` says that this process has read earlier
 * ones. Fails with errno. */
bool program_input_deliver(Bytes input, bool is_in_loop);

/* The buffer never moves. If no input has been delivered, the size is that of all of standard
 * input, which is then read into the buffer. */
uint8_t *program_input_buffer(void);
size_t program_input_size(void);
