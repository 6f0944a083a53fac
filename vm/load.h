/* Files into memory. Diagnostics leave out the path, which the caller has. */
#ifndef VM_LOAD_H
#define VM_LOAD_H

#include "vm/program.h"

typedef struct {
    uint8_t *bytes;
    size_t size;
} Contents;

typedef enum { LOAD_OK, LOAD_INVALID, LOAD_UNREADABLE } LoadResult;

/* Reads a file or a pipe of at most MAX_FILE_BYTES. The caller frees `bytes`, even on failure. */
LoadResult load_file(const char *path, Contents *contents, Diagnostic *why);

/* Reads assembly or bytecode, whichever the file holds. */
LoadResult load_program(const char *path, Program *program, Diagnostic *why);

#endif
