#include "fuzzer/base/bytes.h"

size_t input_resize_part(Input *input, size_t at, size_t old_size, size_t new_size) {
    old_size = MIN(old_size, input->size - at);
    new_size = MIN(new_size, input->capacity - at);
    size_t tail = MIN(input->size - at - old_size, input->capacity - at - new_size);
    if (tail && new_size != old_size)
        bytes_move(input->data + at + new_size, input->data + at + old_size, tail);
    input->size = at + new_size + tail;
    return new_size;
}

void input_replace(Input *input, size_t at, size_t old_size, Bytes with) {
    bytes_move(input->data + at, with.data, input_resize_part(input, at, old_size, with.size));
}

size_t bytes_common_prefix(Bytes a, Bytes b) {
    size_t length = 0, limit = MIN(a.size, b.size);
    while (length < limit && a.data[length] == b.data[length]) length++;
    return length;
}

bool bytes_equal(Bytes a, Bytes b) {
    return a.size == b.size && bytes_common_prefix(a, b) == a.size;
}

Span bytes_difference(Bytes original, Bytes changed) {
    size_t prefix = bytes_common_prefix(original, changed), suffix = 0;
    while (prefix + suffix < MIN(original.size, changed.size) &&
           original.data[original.size - 1 - suffix] == changed.data[changed.size - 1 - suffix])
        suffix++;
    return (Span){prefix, changed.size - suffix};
}

/* Not memmem: in a target, that is a traced or a checked function. */
size_t bytes_find(Bytes text, size_t from, Bytes word) {
    for (size_t at = from; word.size && at + word.size <= text.size; at++)
        if (text.data[at] == word.data[0] && bytes_equal(bytes_slice(text, at, word.size), word))
            return at;
    return SIZE_MAX;
}

uint64_t integer_load(const uint8_t *from, unsigned width, bool big_endian) {
    uint64_t value = 0;
    for (unsigned i = 0; i < width; i++) value = value << 8 | from[big_endian ? i : width - 1 - i];
    return value;
}

void integer_store(uint8_t *to, unsigned width, bool big_endian, uint64_t value) {
    for (unsigned i = 0; i < width; i++, value >>= 8) to[big_endian ? width - 1 - i : i] = value;
}
