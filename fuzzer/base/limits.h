/* The limits that a user can reach. docs/formats.md lists them, and each has its own error
 * message. */
#pragma once

#include <stddef.h>

#define MEBIBYTE ((size_t)1 << 20)

/* Every execution copies its input, so far below this fuzzing has already slowed to a crawl. */
#define LIMIT_INPUT_BYTES (64 * MEBIBYTE)

/* Each worker holds its corpus in memory. */
#define LIMIT_CORPUS_FILES ((size_t)2000000)
#define LIMIT_CORPUS_BYTES (8192 * MEBIBYTE)

/* Past these, any one token would hardly ever be drawn. */
#define LIMIT_DICTIONARY_BYTES (16 * MEBIBYTE)
#define LIMIT_DICTIONARY_TOKENS ((size_t)100000)
#define LIMIT_TOKEN_BYTES ((size_t)1024)

/* A worker's memory for what one annotation finds, and for what all of them do. The first holds a
 * guest of a million instructions, and the second leaves room for others beside one that is full.
 */
#define LIMIT_SITE_MEMORY (96 * MEBIBYTE)
#define LIMIT_ANNOTATION_MEMORY (128 * MEBIBYTE)

/* The pcs are remembered only to count them. These fit in 16 MiB. */
#define LIMIT_COUNTED_PCS ((size_t)1500000)

/* A harness may put a part of each input in its warning. */
#define LIMIT_WARNINGS ((size_t)100)

/* One supervisor polls every worker. */
#define LIMIT_JOBS 256

/* More than this is one fault under many names, and would fill the disk. */
#define LIMIT_FINDINGS ((size_t)1000)

/* Each writer reads every other, so with this many a find takes most of a minute to spread. */
#define LIMIT_NODES 1000
