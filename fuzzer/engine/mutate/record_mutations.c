/* Edits for inputs that are sequences of records: what one entry's record does may differ after
 * another's. */
#include "fuzzer/engine/mutate/lines.h"
#include "fuzzer/engine/mutate/mutations.h"

bool splice_line(const Edit *edit) {
    Bytes donor = edit_favored_donor(edit)->input;
    Bytes line = rng_one_in(edit->rng, 4) ? line_around(donor, rng_below(edit->rng, donor.size))
                                          : last_line(donor);
    return insert_line(edit->input, rng_one_in(edit->rng, 3) ? edit->input->size : edit->at, line);
}

/* What two entries share is a header, and the records that lead up to the donor's own. */
bool append_records(const Edit *edit) {
    Bytes donor = edit_favored_donor(edit)->input;
    Input *input = edit->input;
    size_t shared = bytes_common_prefix(input_bytes(input), donor);
    if (rng_one_in(edit->rng, 2)) shared = rng_below(edit->rng, shared + 1);
    if (shared == donor.size || input->size == input->capacity) return false;
    input_replace(input, input->size, 0, bytes_slice(donor, shared, donor.size - shared));
    return true;
}

/* Joins the input and the donor's last line at a delimiter that both have. */
bool merge_at_delimiter(const Edit *edit) {
    Bytes donor = edit_favored_donor(edit)->input, other = edit_favored_donor(edit)->input;
    if (other.size && other.size < donor.size)
        donor = other; /* more of it is what it was kept for */
    Bytes line = last_line(donor);
    size_t cut = rng_below(edit->rng, line.size);
    while (cut < line.size && is_word_byte(line.data[cut])) cut++;
    return merge_line(edit->input, edit->at, line, cut, rng_one_in(edit->rng, 2));
}
