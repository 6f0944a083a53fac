#include "fuzzer/campaign/findings/registry.h"

#include <bsd/string.h>
#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "fuzzer/base/limits.h"
#include "fuzzer/campaign/findings/ignore.h"
#include "fuzzer/campaign/workers/children.h"

enum { MOST_SAVES = 3, MOST_ANNOUNCED_NULLS = 3 };

static bool is_ignored(const Registry *registry, const Identity *identity) {
    return ignore_matches(registry->plan.folder.settings->ignored, identity);
}

static bool is_set_apart(const KnownFinding *known) {
    return known->finding.record.identity.rank == RANK_SET_APART;
}

static KnownFinding *find(const Registry *registry, const char *id) {
    FOR_EACH_FINDING (known, registry)
        if (strcmp(known->finding.record.identity.id, id) == 0) return known;
    return NULL;
}

bool registry_knows(const Registry *registry, const Identity *identity) {
    FOR_EACH_FINDING (known, registry) {
        const FindingRecord *record = &known->finding.record;
        if (!finding_is_closed(record) && identity_same_place(&record->identity, identity))
            return true;
    }
    return false;
}

static void set_record(Registry *registry, KnownFinding *known, const FindingRecord *record) {
    registry->count -= registry_counts(known);
    known->finding.record = *record;
    known->merges_variants |= record->merges_variants;
    registry->count += registry_counts(known);
}

static KnownFinding *enter(Registry *registry, const FindingRecord *record) {
    KnownFinding *known = ARENA_NEW(registry->arena, KnownFinding, 1);
    known->ignored = is_ignored(registry, &record->identity);
    registry->count += registry_counts(known);
    set_record(registry, known, record);
    ARRAY_PUSH(registry->arena, &registry->known, known);
    return known;
}

static void reload(Registry *registry, KnownFinding *known) {
    FindingRecord record;
    if (finding_load_record(&registry->plan.folder, known->finding.record.identity.id, &record,
                            &(Error){{0}}))
        set_record(registry, known, &record);
}

bool registry_load(Registry *registry, bool recheck, Error *error) {
    const FindingFolder *folder = &registry->plan.folder;
    struct dirent **names;
    int count = -1;
    FOR_EACH_TRY
        if ((count = scandir(folder->root.text, &names, NULL, alphasort)) >= 0) break;
    /* Archives and git leave out an empty folder. */
    if (count < 0) return errno == ENOENT || fail(error, "cannot read %s: %m", folder->root.text);
    bool loaded = true;
    for (int i = 0; i < count; free(names[i++])) {
        const char *id = names[i]->d_name;
        FindingRecord record;
        if (!loaded || find(registry, id) || !finding_exists(folder, id)) continue;
        if (!(loaded = finding_load_record(folder, id, &record, error))) continue;
        KnownFinding *known = enter(registry, &record);
        known->is_foreign = registry->has_company && strcmp(record.writer, registry->writer) != 0;
        known->awaits_triage = known->awaits_recheck = recheck && !known->is_foreign;
    }
    free(names);
    return loaded;
}

static void announce(Registry *registry, KnownFinding *known) {
    const Identity *identity = &known->finding.record.identity;
    known->is_new = true;
    if (is_set_apart(known)) return;
    registry->new_count++;
    bool is_null = known->finding.record.is_null_at_fault;
    registry->new_nulls += is_null;
    if (is_null && registry->new_nulls == MOST_ANNOUNCED_NULLS + 1)
        notice("more null pointers are used right after faults; the summary will group them");
    if (is_null && registry->new_nulls > MOST_ANNOUNCED_NULLS) return;
    notice("new finding %s: %s%s", identity->id, identity->summary,
           known->is_foreign ? " (from another writer)" : "");
}

void registry_take_up(Registry *registry, const char *id) {
    FindingRecord record;
    if (find(registry, id) || registry->count >= LIMIT_FINDINGS ||
        !finding_load_record(&registry->plan.folder, id, &record, &(Error){{0}}))
        return;
    KnownFinding *known = enter(registry, &record);
    known->is_foreign = true;
    if (registry_counts(known)) announce(registry, known);
}

void registry_keep_evidence(Registry *registry, Finding *finding, const Worker *worker) {
    if (finding->is_kept) return;
    finding->is_kept = true;
    finding->record.conditions = conditions_now(registry->plan.folder.settings);
    finding->failure = arena_copy(registry->arena, finding->failure, sizeof(Failure));
    finding->input = arena_copy_bytes(registry->arena, finding->input);
    Bytes past;
    for (uint64_t age = RECORDER_INPUTS; worker && age > 0; age--)
        if (recorder_past_input(worker->recorder, age, &past))
            ARRAY_PUSH(registry->arena, &finding->history,
                       ((SeriesRun){arena_copy_bytes(registry->arena, past),
                                    worker_past_faults(worker, age)}));
}

/* Writes the finding's folder, anew or over an earlier hit's, and queues it for triage. */
static bool save(Registry *registry, KnownFinding *known, Finding finding, const Worker *worker,
                 bool replaces, Error *error) {
    const FindingFolder *folder = &registry->plan.folder;
    bool is_ours = true, was_set_apart = is_set_apart(known);
    registry_keep_evidence(registry, &finding, worker);
    set_record(registry, known, &finding.record);
    known->finding = finding;
    if (replaces ? !finding_save(folder, &finding, error)
                 : !finding_create(folder, &finding, &is_ours, error))
        return false;
    if (!is_ours) reload(registry, known);
    if (!replaces) known->saves = 0;
    known->awaits_triage = is_ours;
    known->awaits_recheck = false;
    known->is_foreign = !is_ours;
    if (!known->saves || was_set_apart) announce(registry, known);
    known->saves += is_ours;
    return true;
}

/* Failures that do not count have a limit of their own, past which they are no longer named. */
static bool has_room(Registry *registry, const Identity *identity) {
    if (is_ignored(registry, identity) || identity->rank == RANK_SET_APART)
        return registry->known.count - registry->count < LIMIT_FINDINGS;
    if (registry->count < LIMIT_FINDINGS) return true;
    if (!registry->has_overflowed)
        notice("warning: %zu findings are open, so no more will be saved, such as: %s",
               LIMIT_FINDINGS, identity->summary);
    registry->has_overflowed = true;
    return false;
}

bool registry_add_finding(Registry *registry, Finding finding, const Worker *worker, Error *error) {
    Identity *identity = &finding.record.identity;
    if (!has_room(registry, identity)) return true;
    while (find(registry, identity->id)) identity_rename(identity);
    KnownFinding *known = enter(registry, &finding.record);
    if (known->ignored) notice("ignoring %s: %s", identity->id, identity->summary);
    return known->ignored || save(registry, known, finding, worker, false, error);
}

/* If the saved input does not reproduce the finding, that of a later hit may. */
static bool wants_new_evidence(const KnownFinding *known) {
    const FindingRecord *record = &known->finding.record;
    return finding_is_closed(record) ||
           (record->reproduction == REPRODUCES_NEVER && !known->is_foreign &&
            known->saves < MOST_SAVES && !known->awaits_triage);
}

/* An input that needs no fault makes the better report. */
static void offer_plain_hit(Registry *registry, KnownFinding *known, Finding hit) {
    if (!known->finding.record.faults.count || hit.record.faults.count || known->is_foreign ||
        known->plain_hit || known->plain_hits == MOST_SAVES)
        return;
    registry_keep_evidence(registry, &hit, NULL);
    known->plain_hit = arena_copy(registry->arena, &hit, sizeof hit);
    known->plain_hits++;
}

/* A pattern may have matched only the first hit's cause, or what its summary said of its faults. An
 * id stands for the bug, but not for another failure on the same line. */
static bool is_ignored_with(const Registry *registry, const KnownFinding *known,
                            const Identity *hit) {
    const Identity *saved = &known->finding.record.identity;
    Identity only_id = {0};
    memcpy(only_id.id, saved->id, sizeof only_id.id);
    return is_ignored(registry, hit) ||
           (is_ignored(registry, &only_id) && identity_may_have_moved(saved, hit));
}

bool registry_add_hit(Registry *registry, KnownFinding *known, Finding hit, const Worker *worker,
                      Error *error) {
    FindingRecord *record = &hit.record;
    const FindingRecord *saved = &known->finding.record;
    Identity hit_identity = record->identity;
    strlcpy(record->identity.id, saved->identity.id, sizeof record->identity.id);
    if (known->ignored && !is_ignored_with(registry, known, &hit_identity))
        known->ignored = false, registry->count += registry_counts(known);
    if (known->ignored) return true;

    /* Other kinds of hit have no rank until triage has run them again. */
    bool raises_rank = record->kind == FAILURE_GUEST && hit_identity.rank < saved->identity.rank;
    bool lowers_rank = registry_is_open(known) && hit_identity.rank > saved->identity.rank;
    if (known == registry->in_triage && (known->awaits_recheck || raises_rank))
        registry_collect_triage(registry, true);
    bool is_deleted =
        known != registry->in_triage && !finding_exists(&registry->plan.folder, saved->identity.id);
    if (is_deleted) return save(registry, known, hit, worker, false, error);
    known->unsaved_hits += record->hits;
    record->seconds = saved->seconds;
    record->executions = saved->executions;
    record->hits = saved->hits;
    if (known != registry->in_triage && !lowers_rank && (raises_rank || wants_new_evidence(known)))
        return save(registry, known, hit, worker, true, error);
    /* The bug is there, whatever its stored input may do. */
    if (known->awaits_recheck) known->awaits_triage = known->awaits_recheck = false;
    offer_plain_hit(registry, known, hit);
    return true;
}

static _Noreturn void be_triage_process(const Registry *registry, Finding finding,
                                        bool is_plain_hit) {
    TriagePlan plan = registry->plan;
    Error error;
    plan.folder.staging = path_format("%s-triage", registry->plan.folder.staging.text);
    /* Interruptions so far were meant for the supervisor, which gives triage a moment more. */
    children_take_interruption();
    if ((is_plain_hit ? triage_plain_hit : triage_finding)(&plan, &finding, &error))
        _exit(EXIT_SUCCESS);
    if (!children_interruptions())
        notice("cannot check %s: %s", finding.record.identity.id, error.text);
    _exit(EXIT_FAILURE);
}

const KnownFinding *registry_collect_triage(Registry *registry, bool at_once) {
    KnownFinding *known = registry->in_triage;
    if (!known || !(at_once || children_has_ended(registry->triage_pid))) return NULL;
    children_end(registry->triage_pid, registry->triage_lifeline);
    /* Minimizing may show that the extreme values were not needed. */
    bool was_set_apart = is_set_apart(known);
    reload(registry, known);
    if (was_set_apart && registry_counts(known)) announce(registry, known);
    known->awaits_recheck = false;
    registry->in_triage = NULL;
    return known;
}

static void start_triage(Registry *registry, KnownFinding *known) {
    bool is_plain_hit = !known->awaits_triage;
    Finding finding = is_plain_hit ? *known->plain_hit : known->finding;
    if (is_plain_hit) known->plain_hit = NULL;
    finding.record.hits = known->finding.record.hits;
    *registry->plan.other->input.text = '\0';
    known->awaits_triage = false;
    /* Triage needs the evidence, but a target that it runs must not reach it. */
    arena_hide_from_children(registry->arena, false);
    registry->triage_pid = children_fork(&registry->triage_lifeline);
    arena_hide_from_children(registry->arena, true);
    if (registry->triage_pid == 0) be_triage_process(registry, finding, is_plain_hit);
    if (registry->triage_pid > 0) registry->in_triage = known;
}

static void start_newest(Registry *registry, bool only_urgent) {
    for (size_t i = registry->known.count; !registry->in_triage && i-- > 0;) {
        KnownFinding *known = registry->known.items[i];
        if (!known->finding.record.faults.count) known->plain_hit = NULL;
        bool is_urgent = known->is_urgent && known->awaits_recheck;
        if ((known->awaits_triage || known->plain_hit) &&
            (is_urgent || (!only_urgent && !known->ignored)))
            start_triage(registry, known);
    }
}

/* A fresh finding matters more than a second look at an old one, unless a hit waits for that. */
bool registry_start_triage(Registry *registry) {
    start_newest(registry, true);
    start_newest(registry, false);
    return registry->in_triage;
}

bool registry_save_hits(Registry *registry, Error *error) {
    const FindingFolder *folder = &registry->plan.folder;
    FOR_EACH_FINDING (known, registry) {
        const char *id = known->finding.record.identity.id;
        if (!known->unsaved_hits || known == registry->in_triage || !finding_exists(folder, id))
            continue;
        FindingRecord record; /* another writer may have changed it */
        if (!finding_load_record(folder, id, &record, error)) return false;
        known->finding.record.hits = record.hits += known->unsaved_hits;
        known->unsaved_hits = 0;
        record.merges_variants |= known->merges_variants;
        known->finding.record.merges_variants = record.merges_variants;
        if (!finding_update(folder, &record, error)) return false;
    }
    return true;
}

void registry_reload_foreign(Registry *registry) {
    FOR_EACH_FINDING (known, registry)
        if (known->is_foreign) reload(registry, known);
}
