/* Tries each favored entry once with the last line of each favored entry, its own included.
 *
 * What a line does may depend on the lines before it, and no feature shows that it would. A fixed
 * guest has few favored entries, so going through the pairs costs far less than meeting them by
 * chance. */
#include <string.h>

#include "fuzzer/engine/stages/stage.h"

static size_t line_start(Bytes text, size_t at) {
    while (at > 0 && text.data[at - 1] != '\n') at--;
    return at;
}

/* The last line of a trimmed entry is the one that it was kept for. */
static Bytes last_line(const Entry *entry) {
    Bytes text = entry->input;
    text.size -= text.size && text.data[text.size - 1] == '\n';
    size_t begin = line_start(text, text.size);
    return bytes_slice(text, begin, text.size - begin);
}

/* Puts the line after the input's last one, or before it. */
static bool insert_line(Input *input, Bytes line, bool after) {
    if (!line.size || !input->size || line.size >= input->capacity - input->size) return false;
    size_t at = after ? input->size : line_start(input_bytes(input), input->size - 1);
    input_replace(input, at, 0, bytes_of_text("\n"));
    input_replace(input, at + (at && input->data[at - 1] != '\n'), 0, line);
    return true;
}

/* If the line has a delimiter at `cut`, what it has on one side of that goes on the same side of
 * the input's last such delimiter. So "A;x=1" and the line "B;y=2" make "A;y=2x=1" or "AB;x=1". */
static bool merge_line(Input *input, Bytes line, size_t cut, bool before) {
    Bytes part =
        before ? bytes_slice(line, 0, cut) : bytes_slice(line, cut + 1, line.size - cut - 1);
    if (is_word_byte(line.data[cut]) || !part.size || part.size > input->capacity - input->size)
        return false;
    const uint8_t *delimiter = memrchr(input->data, line.data[cut], input->size);
    if (delimiter) input_replace(input, delimiter - input->data + !before, 0, part);
    return delimiter;
}

/* Any run may retire either entry, so their inputs are looked up anew each time. */
static void pair(StageContext *context, const Entry *entry, const Entry *partner) {
    for (int after = 1; after >= 0 && turn_goes_on(context); after--)
        if (insert_line(draft_from(context, entry->input), last_line(partner), after))
            evaluate_draft(context);
    for (size_t way = 0, merges = 0; merges < MOST_MERGES && turn_goes_on(context) &&
                                     way < 2 * MIN(last_line(partner).size, LONGEST_MERGED_LINE);
         way++) {
        if (!merge_line(draft_from(context, entry->input), last_line(partner), way / 2, way % 2))
            continue;
        evaluate_draft(context);
        merges++;
    }
}

static void run(void *state, StageContext *context, Entry *entry) {
    (void)state;
    if (!context->policy->joins_lines || !policy_favors(context->policy, entry->queue)) return;
    const Corpus *corpus = context->evaluator->corpus;
    size_t end = MIN(entry->partners + PARTNERS_PER_TURN, corpus->favored.count);
    while (entry->partners < end && turn_goes_on(context))
        pair(context, entry, corpus->favored.items[entry->partners++]);
}

const Stage pair_stage = {.run = run};
