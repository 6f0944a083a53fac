/* Random choices, all determined by the seed that `state` starts from. */
#ifndef VM_MUTATOR_DICE_H
#define VM_MUTATOR_DICE_H

#include "vm/mutator/untraced.h"
#include "vm/word.h"

typedef struct {
    uint64_t state;
} Dice;

UNTRACED_BEGIN

/* SplitMix64, which needs no warming up after a small seed. */
static inline uint64_t dice_roll(Dice *dice) {
    uint64_t bits = dice->state += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

/* Gives 0 if the limit is 0. */
static inline uint32_t dice_below(Dice *dice, uint32_t limit) {
    return (uint32_t)((dice_roll(dice) >> 32) * limit >> 32);
}

static inline bool dice_one_in(Dice *dice, uint32_t odds) {
    return dice_below(dice, odds) == 0;
}

/* From 1 to 2^bits, and usually small. */
static inline uint32_t dice_size(Dice *dice, uint32_t bits) {
    return 1 + dice_below(dice, 2U << dice_below(dice, bits));
}

UNTRACED_END

#define DICE_PICK(dice, array) ((array)[dice_below(dice, sizeof(array) / sizeof *(array))])

/* These favour the values at which an implementation is likely to go wrong. */
Word dice_word(Dice *dice);
Word dice_key(Dice *dice);
Word dice_address(Dice *dice);
Word dice_shift(Dice *dice);

#endif
