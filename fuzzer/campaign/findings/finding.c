#include "fuzzer/campaign/findings/finding.h"

#include <sys/stat.h>

#define AS_SENTENCE(id, status, sentence) sentence,
const char *const reproduction_sentences[] = {REPRODUCTIONS(AS_SENTENCE)};

Conditions conditions_now(const Settings *settings) {
    struct stat target = {0};
    stat("/proc/self/exe", &target);
    return (Conditions){settings->max_steps, settings->max_rss_mb, settings->timeout,
                        target.st_mtim.tv_sec * UINT64_C(1000000000) + target.st_mtim.tv_nsec};
}

void finding_set_failure(Finding *finding, const Failure *failure) {
    finding->failure = failure;
    finding->record.kind = failure->kind;
    finding->record.identity.rank = labels_rank(failure);
    finding->record.faults = failure_faults_by_name(failure);
    finding->record.is_null_at_fault = failure_is_null_at_fault(failure);
}

Path finding_path(const FindingFolder *folder, const char *id, const char *name) {
    return path_format("%s/%s/%s", folder->root.text, id, name);
}
