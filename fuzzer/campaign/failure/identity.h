/* Decides which failures are the same bug, and names it. docs/findings.md has the rules. */
#pragma once

#include "fuzzer/campaign/failure/failure.h"
#include "fuzzer/campaign/failure/labels.h"

enum { MOST_KEYS = 16 };

/* The most bugs at one place. Messages are better evidence of a bug than opcodes are. */
enum { MOST_VARIANTS = 4, MOST_GUEST_VARIANTS = 8 };

static inline size_t most_variants(FailureKind kind) {
    return kind == FAILURE_GUEST ? MOST_GUEST_VARIANTS : MOST_VARIANTS;
}

/* Hashes of what caused a failure. Faults are no part of them, since many lead to one bug. */
typedef struct {
    /* Two failures are at one place if they share a key. A recursion has one for each function of
     * its cycle, and most failures have just one. A finding that e30a8e6 stored has none. */
    uint64_t keys[MOST_KEYS];
    size_t key_count;
    /* What may tell bugs at one place apart, such as the guest's opcode; see intake.h. It is
     * 0 if that is not known, and then matches any. */
    uint64_t variant;
    /* What stays the same when an edit moves the place to another line. */
    uint64_t shape;
} Signature;

typedef struct {
    Signature signature;
    FindingRank rank;
    char id[32];
    char summary[MAP_TEXT + 1024];
    char released_id[32], released_summary[512]; /* only of a hit; see released_id.h */
} Identity;

Identity identify(const Failure *failure);

/* Whether a hit is at the place of a saved finding. */
bool identity_same_place(const Identity *saved, const Identity *hit);

/* Whether it is the same variant too. */
bool identity_matches(const Identity *saved, const Identity *hit);

/* Whether the hit would be at the saved finding's place if an edit had moved that. */
bool identity_may_have_moved(const Identity *saved, const Identity *hit);

/* Whether it is at that place, or may have moved from it. */
bool identity_resembles(const Identity *saved, const Identity *hit);

/* Gives it another id, for when another bug has its own. */
void identity_rename(Identity *identity);
