/* What a Rust target's panic hook says before it aborts; see rust/libfuzzer-sys/src/panics.rs. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
    char file[256];        /* without its folders, which differ between checkouts */
    uint32_t line, column; /* 0 if the place is in the standard library */
    char message[512];     /* on one line */
} Panic;

/* Rust's strings have no terminator. Only a run's first panic is kept. */
void lpc_panic(const char *file, size_t file_size, uint32_t line, uint32_t column,
               const char *message, size_t message_size);
