/* The place by which release e30a8e6 told failures apart. Its ids are in users' folders and in
 * their --ignore options, so a failure still answers to that id. Do not improve this rule. */
#pragma once

#include "fuzzer/campaign/failure/failure.h"
#include "fuzzer/campaign/failure/stack.h"

typedef struct {
    uint64_t key;
    const Frame *frame; /* that its summary named, or NULL */
} ReleasedPlace;

ReleasedPlace released_place(const Failure *failure, const Stack *stack);
