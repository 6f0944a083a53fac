/* Edits for inputs that are sequences of records: what one entry's record does may differ after
 * another's. */
#include "fuzzer/mutate/mutations.h"

static size_t line_start(Bytes text, size_t at) {
    while (at > 0 && text.data[at - 1] != '\n') at--;
    return at;
}

static Bytes line_around(Bytes text, size_t at) {
    size_t begin = line_start(text, at), end = bytes_find(text, begin, bytes_of_text("\n"));
    return bytes_slice(text, begin, MIN(end, text.size) - begin);
}

/* The last line of a trimmed entry is the one that it was kept for. */
bool splice_line(const Edit *edit) {
    Bytes donor = edit_notable_donor(edit)->input, newline = bytes_of_text("\n");
    Input *input = edit->input;
    if (!donor.size) return false;
    Bytes line = line_around(donor, rng_one_in(edit->rng, 4) ? rng_below(edit->rng, donor.size)
                                                             : donor.size - 1);
    if (!line.size || line.size >= input->capacity - input->size) return false;
    bool appends = edit->at == input->size || rng_one_in(edit->rng, 3);
    size_t at = appends ? input->size : line_start(input_bytes(input), edit->at);
    input_replace(input, at, 0, newline);
    input_replace(input, at + (at && input->data[at - 1] != '\n'), 0, line);
    return true;
}

/* What two entries share is a header, and the records that lead up to the donor's own. */
bool append_records(const Edit *edit) {
    Bytes donor = edit_notable_donor(edit)->input;
    Input *input = edit->input;
    size_t shared = bytes_common_prefix(input_bytes(input), donor);
    if (rng_one_in(edit->rng, 2)) shared = rng_below(edit->rng, shared + 1);
    if (shared == donor.size || input->size == input->capacity) return false;
    input_replace(input, input->size, 0, bytes_slice(donor, shared, donor.size - shared));
    return true;
}

/* Joins the input and the donor's last line at a delimiter that both have. */
bool merge_at_delimiter(const Edit *edit) {
    Bytes donor = edit_notable_donor(edit)->input, other = edit_notable_donor(edit)->input;
    if (other.size && other.size < donor.size)
        donor = other; /* more of it is what it was kept for */
    Input *input = edit->input;
    if (!donor.size || !input->size || input->size == input->capacity) return false;
    Bytes line = line_around(donor, donor.size - 1);
    size_t cut = rng_below(edit->rng, line.size), at = MIN(edit->at, input->size - 1);
    while (cut < line.size && is_word_byte(line.data[cut])) cut++;
    if (cut == line.size) return false;
    while (at > 0 && input->data[at] != line.data[cut]) at--;
    bool before = rng_one_in(edit->rng, 2);
    Bytes part =
        before ? bytes_slice(line, 0, cut) : bytes_slice(line, cut + 1, line.size - cut - 1);
    if (input->data[at] != line.data[cut] || !part.size) return false;
    input_replace(input, at + !before, 0, part);
    return true;
}
