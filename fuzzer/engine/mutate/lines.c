#include "fuzzer/engine/mutate/lines.h"

#include "fuzzer/engine/syntax/outline.h"

static size_t line_start(Bytes text, size_t at) {
    while (at > 0 && text.data[at - 1] != '\n') at--;
    return at;
}

Bytes line_around(Bytes text, size_t at) {
    size_t begin = line_start(text, at), end = bytes_find(text, begin, bytes_of_text("\n"));
    return bytes_slice(text, begin, MIN(end, text.size) - begin);
}

bool insert_line(Input *input, size_t at, Bytes line) {
    if (!line.size || line.size >= input->capacity - input->size) return false;
    if (at < input->size) at = line_start(input_bytes(input), at);
    input_replace(input, at, 0, bytes_of_text("\n"));
    input_replace(input, at + (at && input->data[at - 1] != '\n'), 0, line);
    return true;
}

bool merge_line(Input *input, size_t at, Bytes line, size_t cut, bool before) {
    if (cut >= line.size || is_word_byte(line.data[cut]) || !input->size) return false;
    Bytes part =
        before ? bytes_slice(line, 0, cut) : bytes_slice(line, cut + 1, line.size - cut - 1);
    if (!part.size || part.size > input->capacity - input->size) return false;
    for (at = MIN(at + 1, input->size); at-- > 0;) {
        if (input->data[at] != line.data[cut]) continue;
        input_replace(input, at + !before, 0, part);
        return true;
    }
    return false;
}
