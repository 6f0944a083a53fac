#include "vm/mutator/mutator.h"

#include <string.h>

#include "vm/bytecode.h"
#include "vm/mutator/edit.h"

UNTRACED_BEGIN

enum {
    FLAW_ODDS = 10,
    MOST_ATTEMPTS = 8,
    MOST_MENDS = 8,
    QUICK_LENGTH = 64, /* in instructions; a longer parent may give way to an excerpt */
};

typedef struct {
    Draft draft;
    Survey survey;
} Version;

/* Global, because libFuzzer's interface passes no context. */
static struct {
    bool uses_bytes;
    Program parsed;
    Version versions[3];
    Version *donor;
    Version *current, *spare; /* an edit is tried on the spare, which takes over if it is good */
    Snippet snippet;
    FILE *stream;
    char *encoded;
    size_t encoded_size;
} shop;

/* Stops the program short of each fault, which keeps what is valid of an almost valid parent. */
static bool mend(Version *version) {
    for (int mends = 0; mends < MOST_MENDS; mends++) {
        if (survey_take(&version->survey, &version->draft)) return true;
        version->draft.code[version->survey.fault].opcode = OP_STOP;
    }
    return false;
}

static void clear(Version *version) {
    draft_clear(&version->draft);
    survey_take(&version->survey, &version->draft);
}

/* What cannot be read or mended counts as the empty program. */
static void load(Version *version, const uint8_t *data, size_t size) {
    if (!bytecode_read(data, size, &shop.parsed, NULL) ||
        !draft_assign(&version->draft, &shop.parsed) || !mend(version))
        clear(version);
}

static bool is_valid(Version *version) {
    return program_finish(&version->draft.program, NULL) &&
           survey_take(&version->survey, &version->draft);
}

/* Repeats the edit until it gives a program that is valid, or invalid, as wanted. */
static bool apply(Edit *edit, Dice *dice, bool wants_valid) {
    Version *before = shop.current, *after = shop.spare;
    Editor editor = {
        .dice = dice,
        .draft = &after->draft,
        .survey = &before->survey,
        .snippet = &shop.snippet,
        .donor = &shop.donor->draft,
        .donor_survey = &shop.donor->survey,
    };
    for (int attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
        draft_assign(&after->draft, &before->draft.program);
        if (!edit(&editor) || is_valid(after) != wants_valid) continue;
        shop.current = after;
        shop.spare = before;
        return true;
    }
    return false;
}

static bool splice(Dice *dice) {
    if (!apply(edit_splice, dice, true)) return false;
    if (shop.current->draft.program.function_count > 1) apply(edit_prune, dice, true);
    return true;
}

static void keep_excerpt(Dice *dice) {
    Version *whole = shop.current;
    shop.current = shop.donor;
    shop.donor = whole;
    clear(shop.current);
    splice(dice);
}

/* Long programs reach new pcs, so they fill the corpus, but they are slow. The longer the parent,
 * the more rarely it is kept whole, which bounds the mean cost of a mutant and still allows growth.
 */
static void begin(Dice *dice, const uint8_t *data, size_t size) {
    shop.current = &shop.versions[0];
    shop.spare = &shop.versions[1];
    shop.donor = &shop.versions[2];
    load(shop.current, data, size);
    if (dice_below(dice, shop.current->draft.program.length) >= QUICK_LENGTH) keep_excerpt(dice);
}

static size_t finish(Dice *dice, unsigned seed, uint8_t *out, size_t max_size) {
    if (mutator_means_flaw(seed)) apply(edit_flaw, dice, false);

    if (!shop.stream) shop.stream = open_memstream(&shop.encoded, &shop.encoded_size);
    if (!shop.stream || fseek(shop.stream, 0, SEEK_SET)) return 0;
    bytecode_write(&shop.current->draft.program, shop.stream);
    if (fflush(shop.stream) || shop.encoded_size > max_size) return 0;
    memcpy(out, shop.encoded, shop.encoded_size);
    return shop.encoded_size;
}

void mutator_choose_bytes(void) {
    shop.uses_bytes = true;
}

bool mutator_means_flaw(unsigned seed) {
    return dice_one_in(&(Dice){~(uint64_t)seed}, FLAW_ODDS);
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
    if (shop.uses_bytes) return LLVMFuzzerMutate ? LLVMFuzzerMutate(data, size, max_size) : 0;
    Dice dice = {seed};
    begin(&dice, data, size);
    for (uint32_t edits = dice_size(&dice, 2); edits > 0; edits--) apply(edit_any, &dice, true);
    return finish(&dice, seed, data, max_size);
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t *data, size_t size, const uint8_t *other,
                                 size_t other_size, uint8_t *out, size_t max_size, unsigned seed) {
    if (shop.uses_bytes) return 0;
    Dice dice = {seed};
    begin(&dice, data, size);
    load(shop.donor, other, other_size);
    if (!splice(&dice)) apply(edit_any, &dice, true);
    return finish(&dice, seed, out, max_size);
}

UNTRACED_END
