/* Edits that need nothing but the input, or another entry's. */
#include "fuzzer/engine/mutate/encoding.h"
#include "fuzzer/engine/mutate/mutations.h"
#include "fuzzer/engine/policy/tuning.h"

static size_t bytes_after(const Edit *edit) {
    return edit->input->size - edit->at;
}

/* Room for `width` existing bytes at the edit's place, or just before it. NULL if there is none. */
static uint8_t *field_at(const Edit *edit, size_t width) {
    const Input *input = edit->input;
    return input->size < width ? NULL : input->data + MIN(edit->at, input->size - width);
}

/* From 1 to `limit`, mostly small. */
static size_t part_size(const Edit *edit, size_t limit) {
    return limit ? 1 + rng_small_below(edit->rng, limit) : 0;
}

static unsigned integer_width(const Edit *edit) {
    return (unsigned[]){1, 1, 1, 2, 2, 4, 4, 8}[rng_below(edit->rng, 8)];
}

static size_t open_gap(const Edit *edit, size_t size) {
    size = MIN(size, edit->input->capacity - edit->input->size);
    return input_resize_part(edit->input, edit->at, 0, size);
}

bool edit_write(const Edit *edit, Bytes bytes) {
    if (!bytes.size || edit->at == edit->input->capacity) return false;
    input_replace(edit->input, edit->at, rng_one_in(edit->rng, 2) ? 0 : bytes.size, bytes);
    return true;
}

bool flip_bit(const Edit *edit) {
    uint8_t *byte = field_at(edit, 1);
    if (byte) *byte ^= 1 << rng_below(edit->rng, 8);
    return byte;
}

bool set_byte(const Edit *edit) {
    uint8_t *byte = field_at(edit, 1);
    if (byte) *byte ^= 1 + rng_below(edit->rng, 255);
    return byte;
}

bool add_to_integer(const Edit *edit) {
    unsigned width = integer_width(edit);
    uint8_t *field = field_at(edit, width);
    if (!field) return false;
    bool big_endian = rng_one_in(edit->rng, 2);
    uint64_t step = 1 + rng_log_below(edit->rng, LARGEST_INTEGER_STEP);
    uint64_t value = integer_load(field, width, big_endian);
    integer_store(field, width, big_endian, rng_one_in(edit->rng, 2) ? value + step : value - step);
    return true;
}

/* Limits are powers of two or of ten, give or take one, with either sign. */
static uint64_t interesting_number(Rng *rng, unsigned width) {
    static const uint64_t bases[] = {0, 0, 10, 100, 1000, 10000};
    uint64_t choice = rng_below(rng, 2 * COUNT_OF(bases));
    uint64_t base = choice < COUNT_OF(bases) ? bases[choice]
                    : choice % 2             ? 1ULL << rng_below(rng, 8 * (uint64_t)width)
                                             : 1ULL << (8 * width - 1);
    return (rng_one_in(rng, 4) ? -base : base) + rng_below(rng, 3) - 1;
}

bool set_interesting(const Edit *edit) {
    unsigned width = integer_width(edit);
    Spelling number =
        spell_number(interesting_number(edit->rng, width), width, rng_below(edit->rng, DECIMAL));
    uint8_t *field = field_at(edit, width);
    if (!field || !bytes_after(edit)) return edit_write(edit, spelling_bytes(&number));
    bytes_move(field, number.data, width);
    return true;
}

static uint64_t changed_number(uint64_t value, Rng *rng) {
    switch (rng_below(rng, 7)) {
    case 0: return value + 1;
    case 1: return value - 1;
    case 2: return value * 2;
    case 3: return value / 2;
    case 4: return -value;
    case 5: return rng_log_below(rng, 1U << 20);
    default: return interesting_number(rng, 1U << rng_below(rng, 4));
    }
}

bool change_decimal(const Edit *edit) {
    enum { LOOK_AHEAD = 64 };
    Bytes text = input_bytes(edit->input);
    size_t at = edit->at - (edit->at && !bytes_after(edit)), end = MIN(text.size, at + LOOK_AHEAD);
    while (at < end && !is_digit(text.data[at])) at++;
    Span digits = at < end ? decimal_around(text, at) : (Span){edit->at, edit->at};
    Spelling number =
        spell_number(changed_number(decimal_value(text, digits), edit->rng), 8, DECIMAL);
    input_replace(edit->input, digits.begin, digits.end - digits.begin, spelling_bytes(&number));
    return true;
}

bool insert_byte(const Edit *edit) {
    if (!open_gap(edit, 1)) return false;
    uint64_t random = rng_next(edit->rng);
    edit->input->data[edit->at] = random >> 63 ? random : ' ' + (uint32_t)random % 95;
    return true;
}

bool insert_random(const Edit *edit) {
    size_t size = open_gap(edit, 1 + part_size(edit, edit->input->capacity));
    uint64_t random = 0;
    for (size_t i = 0; i < size; i++, random >>= 8) {
        if (i % 8 == 0) random = rng_next(edit->rng);
        edit->input->data[edit->at + i] = random;
    }
    return size;
}

/* Opcodes, types, counts and lengths are mostly small. */
bool insert_small_bytes(const Edit *edit) {
    size_t size = open_gap(edit, part_size(edit, 8));
    for (size_t i = 0; i < size; i++)
        edit->input->data[edit->at + i] = rng_log_below(edit->rng, 64);
    return size;
}

bool insert_run(const Edit *edit) {
    const uint8_t *neighbour = field_at(edit, 1);
    uint8_t random = rng_next(edit->rng);
    uint8_t byte =
        (uint8_t[]){0, 0xff, random, neighbour ? *neighbour : 0}[rng_below(edit->rng, 4)];
    size_t size = open_gap(edit, 1 + rng_log_below(edit->rng, edit->input->capacity));
    __builtin_memset(edit->input->data + edit->at, byte, size);
    return size;
}

/* The bytes that an input already has are likely its format's alphabet. */
bool reuse_bytes(const Edit *edit) {
    uint8_t drawn[32];
    size_t size = edit->input->size ? part_size(edit, sizeof drawn) : 0;
    for (size_t i = 0; i < size; i++)
        drawn[i] = edit->input->data[rng_below(edit->rng, edit->input->size)];
    return edit_write(edit, (Bytes){drawn, size});
}

bool erase_part(const Edit *edit) {
    size_t size = part_size(edit, edit->input->size);
    if (size) input_resize_part(edit->input, field_at(edit, size) - edit->input->data, size, 0);
    return size;
}

bool cut_tail(const Edit *edit) {
    if (!bytes_after(edit)) return false;
    edit->input->size = edit->at;
    return true;
}

static Bytes some_part(const Edit *edit, Bytes whole, size_t largest) {
    size_t limit = MIN(whole.size, largest);
    size_t size = limit ? 1 + rng_log_below(edit->rng, limit) : 0;
    return bytes_slice(whole, rng_below(edit->rng, whole.size - size + 1), size);
}

bool copy_part(const Edit *edit) {
    uint8_t copy[LONGEST_COPY];
    Bytes part = some_part(edit, input_bytes(edit->input), sizeof copy);
    bytes_move(copy, part.data, part.size);
    return edit_write(edit, (Bytes){copy, part.size});
}

/* Whatever was just accepted (a record, a move, an opening bracket) may be accepted again. */
bool repeat_part(const Edit *edit) {
    size_t period = part_size(edit, edit->at);
    size_t size =
        open_gap(edit, period * (rng_one_in(edit->rng, 16) ? 1 + rng_log_below(edit->rng, 1024)
                                                           : part_size(edit, 64)));
    uint8_t *gap = edit->input->data + edit->at;
    for (size_t done = 0, chunk; done < size; done += chunk) {
        chunk = MIN(period + done, size - done);
        bytes_move(gap + done, gap - period, chunk);
    }
    return size;
}

bool splice_part(const Edit *edit) {
    return edit_write(edit, some_part(edit, edit_donor(edit)->input, SIZE_MAX));
}

/* The bytes in which another entry differs from its parent are often a whole record. */
bool splice_discovery(const Edit *edit) {
    const Entry *donor = edit_donor(edit);
    size_t begin = donor->change.begin;
    if (rng_one_in(edit->rng, 2)) begin -= rng_small_below(edit->rng, begin + 1);
    return edit_write(edit, bytes_slice(donor->input, begin, donor->change.end - begin));
}

/* Takes the donor's tail from the same offset, which suits fixed layouts, or from anywhere. */
bool splice_tail(const Edit *edit) {
    Bytes donor = edit_donor(edit)->input;
    size_t from = rng_one_in(edit->rng, 2) ? edit->at : rng_below(edit->rng, donor.size);
    if (from >= donor.size) return false;
    input_replace(edit->input, edit->at, bytes_after(edit),
                  bytes_slice(donor, from, donor.size - from));
    return true;
}
