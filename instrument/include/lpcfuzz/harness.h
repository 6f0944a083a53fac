/* lpcfuzz/harness.h: what a harness can tell lpcfuzz about its inputs, above all one that decodes
 * them into values. Unlike the annotations, these exist only in a target that is linked with
 * lpcfuzz, and do nothing in a program with its own main. Each copies what it is given. */
#ifndef LPCFUZZ_HARNESS_H
#define LPCFUZZ_HARNESS_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* An input to start from. Give these while initializing, in the same order each time. One that
 * is given during a run is tried once, after the current entry's turn. */
void lpc_seed(const void *bytes, size_t size);

/* Adds a token to the dictionary, at any time. */
void lpc_token(const void *bytes, size_t size);

/* A sentence for the user, who sees it once however often it is given. */
void lpc_warn(const char *text);

/* This run's input lacks fields, and means the same as these bytes, which have them all. They are
 * kept in its place, so that the search has the fields to work on. */
void lpc_complete(const void *bytes, size_t size);

/* The other two are of use only when LPCFUZZ_REPLAY is set. Call them before what may fail. */

/* A test that repeats this run. If the run is a finding, it is saved as test_ID and the suffix. */
void lpc_reproducer(const char *suffix, const char *text);

/* An edit for the minimizer to try: the input would be simpler with the `old_size` bytes at `at`
 * replaced by these, which are at most 8. No series of such edits may lead in a circle. */
void lpc_simplification(size_t at, size_t old_size, const void *bytes, size_t size);

#ifdef __cplusplus
}
#endif

#endif
