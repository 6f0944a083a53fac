#include "vm/mutator/dice.h"

#include "vm/bounds.h"

UNTRACED_BEGIN

/* So few that a read often finds an earlier write. */
enum { COMMON_PLACES = 4 };

static Word nudge(Dice *dice, Word word) {
    return word_sub(word_add(word, word_from(dice_below(dice, 3))), word_from(1));
}

static Word power_of_two(uint32_t bit) {
    Word word = {0};
    word.limb[bit / LIMB_BITS] = 1ULL << bit % LIMB_BITS;
    return word;
}

static Word edgy_limbs(Dice *dice) {
    static const uint64_t edges[] = {0, 0, 1, INT64_MAX, 1ULL << 63, UINT64_MAX, UINT64_MAX};
    Word word = {0};
    for (uint32_t i = 1 + dice_below(dice, WORD_LIMBS); i-- > 0;)
        word.limb[i] = dice_one_in(dice, 5) ? dice_roll(dice) : DICE_PICK(dice, edges);
    return word;
}

Word dice_word(Dice *dice) {
    static const uint64_t limits[] = {0, WORD_BITS, STACK_WORDS, MEMORY_WORDS, UINT32_MAX};
    switch (dice_below(dice, 8)) {
    case 0: return nudge(dice, word_from(DICE_PICK(dice, limits)));
    case 1: return nudge(dice, power_of_two(dice_below(dice, WORD_BITS)));
    case 2: return nudge(dice, power_of_two(LIMB_BITS * dice_below(dice, WORD_LIMBS)));
    case 3:
    case 4: return edgy_limbs(dice);
    default: return word_from(dice_size(dice, 8) - 1);
    }
}

Word dice_key(Dice *dice) {
    return dice_one_in(dice, 4) ? dice_word(dice) : word_from(dice_below(dice, COMMON_PLACES));
}

Word dice_address(Dice *dice) {
    switch (dice_below(dice, 8)) {
    case 0: return nudge(dice, word_from(MEMORY_WORDS - 1));
    case 1: return word_from(dice_below(dice, MEMORY_WORDS));
    default: return word_from(dice_below(dice, COMMON_PLACES));
    }
}

Word dice_shift(Dice *dice) {
    if (dice_one_in(dice, 2)) return word_from(dice_below(dice, WORD_BITS));
    return nudge(dice, word_from(LIMB_BITS * dice_below(dice, WORD_LIMBS + 1)));
}

UNTRACED_END
