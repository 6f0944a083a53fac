/* Byte strings: a view of someone else's, and an input that can be edited in place. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/param.h>

#define COUNT_OF(array) (sizeof(array) / sizeof(array)[0])

typedef struct {
    const uint8_t *data;
    size_t size;
} Bytes;

typedef struct {
    uint8_t *data;
    size_t size, capacity;
} Input;

/* The part of a string from `begin` up to `end`. */
typedef struct {
    uint32_t begin, end;
} Span;

/* memmove under a name that sanitizers do not intercept. Their checks of the engine's own buffers
 * would cost more than the copies do. */
void *unchecked_memmove(void *to, const void *from, size_t size,
                        size_t room) __asm__("__memmove_chk");

static inline void bytes_move(void *to, const void *from, size_t size) {
    unchecked_memmove(to, from, size, size);
}

enum { COPY_SLACK = 64 };

/* Copies between buffers that both have COPY_SLACK spare bytes after them. Most inputs are short,
 * and memmove's branches on their size cannot be predicted. */
static inline void bytes_copy_with_slack(uint8_t *to, Bytes from) {
    if (from.size - 1 < COPY_SLACK)
        __builtin_memcpy(to, from.data, COPY_SLACK);
    else
        bytes_move(to, from.data, from.size);
}

static inline Bytes input_bytes(const Input *input) {
    return (Bytes){input->data, input->size};
}

#define BYTES_OF(object) ((Bytes){(const uint8_t *)&(object), sizeof(object)})

static inline Bytes bytes_of_text(const char *text) {
    return (Bytes){(const uint8_t *)text, __builtin_strlen(text)};
}

static inline Bytes bytes_slice(Bytes bytes, size_t begin, size_t size) {
    return (Bytes){bytes.data + begin, size};
}

/* Like every edit here, cuts off what does not fit. */
static inline void input_assign(Input *input, Bytes bytes) {
    input->size = MIN(bytes.size, input->capacity);
    bytes_move(input->data, bytes.data, input->size);
}

/* Turns the `old_size` bytes at `at` into `new_size` unspecified ones; returns how many fit. */
size_t input_resize_part(Input *input, size_t at, size_t old_size, size_t new_size);

/* `with` must not point into the input. */
void input_replace(Input *input, size_t at, size_t old_size, Bytes with);

bool bytes_equal(Bytes a, Bytes b);
size_t bytes_common_prefix(Bytes a, Bytes b);

/* The part of `changed` that is left when what it shares with `original` at both ends is cut. */
Span bytes_difference(Bytes original, Bytes changed);

/* The first place at or after `from` where `word` stands, or SIZE_MAX. */
size_t bytes_find(Bytes text, size_t from, Bytes word);

/* Integers of 1 to 8 bytes. */
uint64_t integer_load(const uint8_t *from, unsigned width, bool big_endian);
void integer_store(uint8_t *to, unsigned width, bool big_endian, uint64_t value);

static inline uint64_t integer_mask(unsigned width) {
    return width >= 8 ? UINT64_MAX : (1ULL << 8 * width) - 1;
}

static inline int64_t integer_signed(uint64_t value, unsigned width) {
    uint64_t sign = integer_mask(width) / 2 + 1;
    return (int64_t)(((value & integer_mask(width)) ^ sign) - sign);
}
