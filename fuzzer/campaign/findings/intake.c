#include "fuzzer/campaign/findings/intake.h"

#include <bsd/string.h>

#include "fuzzer/base/clock.h"
#include "fuzzer/base/limits.h"
#include "fuzzer/campaign/findings/ignore.h"

enum { MOST_HELD = 256 }; /* each keeps its recent inputs */

static const double seconds_to_hold = 20;

static const Identity *identity_of(const KnownFinding *known) {
    return &known->finding.record.identity;
}

/* Puts those findings first in line, too. One without a signature may be any bug of its kind. */
static bool awaits_rechecks(const Registry *registry, const FindingRecord *hit) {
    bool awaits = false;
    FOR_EACH_FINDING (known, registry) {
        if (!known->awaits_recheck) continue;
        const Identity *saved = identity_of(known);
        bool resembles = identity_resembles(saved, &hit->identity) ||
                         (!saved->signature.key_count && known->finding.record.kind == hit->kind);
        if (resembles) awaits = known->is_urgent = true;
    }
    return awaits;
}

static size_t count_variants(const Registry *registry, const Identity *hit) {
    size_t count = 1;
    FOR_EACH_FINDING (known, registry)
        count += registry_counts(known) && identity_same_place(identity_of(known), hit);
    for (size_t i = 0; i < registry->held.count; i++) {
        const Identity *held = &registry->held.items[i].finding.record.identity;
        count += identity_same_place(held, hit) && !identity_matches(held, hit);
    }
    return count;
}

static void merge_variants(KnownFinding *known) {
    FindingRecord *record = &known->finding.record;
    known->merges_variants = true;
    if (record->kind == FAILURE_GUEST)
        notice("warning: guest errors with over %d different messages end at one pc, so %s stands "
               "for most of them; tell them apart with LPC_FINDING_AT",
               MOST_GUEST_VARIANTS, record->identity.id);
    else
        notice("%s comes about in over %d ways, which are taken to be one bug; fuzz again when it "
               "is fixed",
               record->identity.id, MOST_VARIANTS);
}

/* The finding that takes the hit; NULL if it needs its own. Then `*is_variant` says whether its
 * place has one already. */
static KnownFinding *owner_of(const Registry *registry, const FindingRecord *hit,
                              bool *is_variant) {
    KnownFinding *neighbour = NULL;
    bool is_ignored = ignore_matches(registry->plan.folder.settings->ignored, &hit->identity);
    FOR_EACH_FINDING (known, registry)
        if (!finding_is_closed(&known->finding.record) &&
            identity_matches(identity_of(known), &hit->identity))
            return known;
    FOR_EACH_FINDING (known, registry) {
        if (!identity_same_place(identity_of(known), &hit->identity)) continue;
        if (identity_matches(identity_of(known), &hit->identity) || known->merges_variants ||
            (known->ignored && is_ignored))
            return known;
        if (!neighbour && registry_counts(known)) neighbour = known;
    }
    *is_variant = neighbour && !is_ignored;
    if (!*is_variant || count_variants(registry, &hit->identity) <= most_variants(hit->kind))
        return NULL;
    merge_variants(neighbour);
    return neighbour;
}

/* Sets `*is_decided` unless the hit should wait on. */
static bool decide(Registry *registry, Finding hit, const Worker *worker, Patience patience,
                   bool *is_decided, Error *error) {
    bool is_variant = false;
    *is_decided = false;
    if (patience >= WAIT_FOR_RECHECKS && awaits_rechecks(registry, &hit.record)) return true;
    KnownFinding *owner = owner_of(registry, &hit.record, &is_variant);
    if (!owner && is_variant && patience == WAIT_FOR_VARIANTS_TOO) return true;
    *is_decided = true;
    return owner ? registry_add_hit(registry, owner, hit, worker, error)
                 : registry_add_finding(registry, hit, worker, error);
}

bool intake_add(Registry *registry, Finding finding, const Worker *worker, Error *error) {
    FindingRecord *record = &finding.record;
    record->identity = identify(finding.failure);
    finding_set_failure(&finding, finding.failure);
    record->first_size = finding.input.size;
    strlcpy(record->writer, registry->writer, sizeof record->writer);
    registry->has_timeout |= record->kind == FAILURE_TIMEOUT;

    for (size_t i = 0; i < registry->held.count; i++) {
        FindingRecord *held = &registry->held.items[i].finding.record;
        /* A hit that needs no fault, or ranks higher, makes the better report, so it is held too.
         */
        if (!identity_matches(&held->identity, &record->identity) ||
            (held->faults.count && !record->faults.count) ||
            record->identity.rank < held->identity.rank)
            continue;
        held->hits += record->hits;
        return true;
    }
    bool is_decided;
    Patience patience = registry->held.count < MOST_HELD ? WAIT_FOR_VARIANTS_TOO : WAIT_FOR_NOTHING;
    if (!decide(registry, finding, worker, patience, &is_decided, error)) return false;
    if (is_decided) return true;
    registry_keep_evidence(registry, &finding, worker);
    ARRAY_PUSH(registry->arena, &registry->held, ((HeldHit){finding, clock_now()}));
    return true;
}

static bool add_other_failure(Registry *registry, const FindingRecord *changed, Error *error) {
    OtherFailure *other = registry->plan.other;
    Input input = arena_input(registry->arena, LIMIT_INPUT_BYTES);
    Finding finding = {
        .failure = &other->failure,
        .record = {.seconds = changed->seconds, .executions = changed->executions, .hits = 1}};
    bool added = file_read(other->input.text, &input, error);
    finding.input = input_bytes(&input);
    added = added && intake_add(registry, finding, NULL, error);
    arena_free(registry->arena, input.data, input.capacity + COPY_SLACK);
    return added;
}

bool intake_tend(Registry *registry, Patience patience, Error *error) {
    const KnownFinding *checked = registry_collect_triage(registry, patience == WAIT_FOR_NOTHING);
    if (checked && *registry->plan.other->input.text &&
        !add_other_failure(registry, &checked->finding.record, error))
        return false;
    for (size_t i = 0; i < registry->held.count;) {
        HeldHit *held = &registry->held.items[i];
        bool is_decided;
        Patience left = clock_now() < held->since + seconds_to_hold ? patience : WAIT_FOR_NOTHING;
        if (!decide(registry, held->finding, NULL, left, &is_decided, error)) return false;
        if (is_decided) memmove(held, held + 1, (--registry->held.count - i) * sizeof *held);
        i += !is_decided;
    }
    return true;
}
