/* A harness that gives LPC_FINDING_AT a key may say more about the failure, in labelled lines that
 * directly follow the first line of its text: "lpcfuzz LABEL: WORDS". The label is a rank's name,
 * or "cause". A call that exhausts time or memory gives no text, so the first line of its
 * reproducer may be such a line, as a comment. */
#pragma once

#include "fuzzer/campaign/failure/failure.h"

/* How likely a failure is to be a bug. One that is set apart does not count as a finding. */
typedef enum { RANK_LIKELY, RANK_DOUBTFUL, RANK_SET_APART, RANK_COUNT } FindingRank;

extern const char *const rank_names[RANK_COUNT];

FindingRank labels_rank(const Failure *failure);

/* The key of a guest error's place. The harness adds the rank to it, because a worker tells of ever
 * fewer of one key's hits, and must not drop the first of a better rank. */
uint64_t labels_place_key(const Failure *failure);

/* Failures with the same cause are one finding, wherever they show. It is 0 if none is named. */
uint64_t labels_cause_key(const Failure *failure);
