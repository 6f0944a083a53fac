#include "fuzzer/campaign/failure/labels.h"

#include <string.h>

#include "fuzzer/base/files.h"
#include "fuzzer/base/hash.h"
#include "fuzzer/base/text.h"

#define PREFIX "lpcfuzz "

const char *const rank_names[] = {
    [RANK_LIKELY] = "likely", [RANK_DOUBTFUL] = "doubtful", [RANK_SET_APART] = "set-apart"};

static const char *lines_of(const Failure *failure) {
    if (failure->kind == FAILURE_GUEST) return failure->guest.variant ? "" : failure->guest.details;
    const char *test = failure->reproducer.text;
    bool is_exhausted = failure->kind == FAILURE_TIMEOUT || failure->kind == FAILURE_OOM;
    return is_exhausted ? test + strspn(test, "#/ ") : "";
}

static const char *labelled_line(const Failure *failure, const char *label) {
    for (const char *line = lines_of(failure); starts_with(line, PREFIX);) {
        const char *name = line + strlen(PREFIX);
        if (starts_with(name, label) && name[strlen(label)] == ':') return line;
        line += strcspn(line, "\n");
        line += *line != '\0';
    }
    return NULL;
}

FindingRank labels_rank(const Failure *failure) {
    for (FindingRank rank = 0; rank < RANK_COUNT; rank++)
        if (labelled_line(failure, rank_names[rank])) return rank;
    return RANK_LIKELY;
}

uint64_t labels_place_key(const Failure *failure) {
    return failure->guest.key - labels_rank(failure);
}

uint64_t labels_cause_key(const Failure *failure) {
    const char *line = labelled_line(failure, "cause");
    return line ? hash_text(path_format("%.*s", (int)strcspn(line, "\n"), line).text) : 0;
}
