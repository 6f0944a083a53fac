#include "fuzzer/campaign/findings/registry.h"

#include <bsd/string.h>
#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <unistd.h>

#include "fuzzer/base/limits.h"
#include "fuzzer/campaign/workers/children.h"

enum { MOST_SAVES = 3, MOST_ANNOUNCED_NULLS = 3 };

static bool matches(const char *pattern, const char *text) {
    return strstr(text, pattern) || fnmatch(path_format("*%s*", pattern).text, text, 0) == 0;
}

static bool is_ignored(const Registry *registry, const Identity *identity) {
    Words patterns = registry->plan.folder.settings->ignored;
    for (size_t i = 0; i < patterns.count; i++)
        if (matches(patterns.items[i], identity->id) ||
            matches(patterns.items[i], identity->id_by_stack) ||
            matches(patterns.items[i], identity->summary))
            return true;
    return false;
}

static KnownFinding *find(const Registry *registry, const char *id) {
    for (size_t i = 0; i < registry->known.count; i++)
        if (strcmp(registry->known.items[i]->finding.record.identity.id, id) == 0)
            return registry->known.items[i];
    return NULL;
}

static KnownFinding *find_bug(const Registry *registry, const Identity *hit) {
    for (size_t i = 0; i < registry->known.count; i++)
        if (identity_matches(&registry->known.items[i]->finding.record.identity, hit))
            return registry->known.items[i];
    return NULL;
}

bool registry_knows(const Registry *registry, const Identity *identity) {
    return find_bug(registry, identity);
}

static KnownFinding *enter(Registry *registry, const FindingRecord *record) {
    KnownFinding *known = ARENA_NEW(registry->arena, KnownFinding, 1);
    known->finding.record = *record;
    known->ignored = is_ignored(registry, &record->identity);
    registry->count += !known->ignored;
    ARRAY_PUSH(registry->arena, &registry->known, known);
    return known;
}

bool registry_load(Registry *registry, bool recheck, Error *error) {
    const FindingFolder *folder = &registry->plan.folder;
    struct dirent **names;
    int count = scandir(folder->root.text, &names, NULL, alphasort);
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
        known->awaits_triage = recheck && !known->is_foreign;
    }
    free(names);
    return loaded;
}

static void announce(Registry *registry, KnownFinding *known) {
    const Identity *identity = &known->finding.record.identity;
    known->is_new = true;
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
    if (find(registry, id) || registry->known.count >= LIMIT_FINDINGS ||
        !finding_load_record(&registry->plan.folder, id, &record, &(Error){{0}}))
        return;
    KnownFinding *known = enter(registry, &record);
    known->is_foreign = true;
    if (!known->ignored) announce(registry, known);
}

static void keep_evidence(Registry *registry, Finding *finding, const Recorder *recorder) {
    finding->failure = arena_copy(registry->arena, finding->failure, sizeof(Failure));
    finding->input = arena_copy_bytes(registry->arena, finding->input);
    Bytes past;
    for (uint64_t age = RECORDER_INPUTS; recorder && age > 0; age--)
        if (recorder_past_input(recorder, age, &past))
            ARRAY_PUSH(registry->arena, &finding->history, arena_copy_bytes(registry->arena, past));
}

/* If the saved input does not reproduce the finding, that of a later hit may. */
static bool wants_new_evidence(const KnownFinding *known) {
    Reproduction reproduction = known->finding.record.reproduction;
    return (reproduction == REPRODUCES_NEVER || reproduction == REPRODUCES_NO_LONGER) &&
           !known->is_foreign && known->saves < MOST_SAVES && !known->awaits_triage;
}

/* Writes the finding's folder, anew or over an earlier hit's, and queues it for triage. */
static bool save(Registry *registry, KnownFinding *known, Finding finding, const Recorder *recorder,
                 bool replaces, Error *error) {
    const FindingFolder *folder = &registry->plan.folder;
    bool is_ours = true;
    keep_evidence(registry, &finding, recorder);
    known->finding = finding;
    if (replaces ? !finding_save(folder, &finding, error)
                 : !finding_create(folder, &finding, &is_ours, error))
        return false;
    if (!replaces) known->saves = 0;
    known->awaits_triage = is_ours;
    known->is_foreign = !is_ours;
    if (!known->saves) announce(registry, known);
    known->saves += is_ours;
    return true;
}

static bool add_new(Registry *registry, Finding finding, const Recorder *recorder, Error *error) {
    const Identity *identity = &finding.record.identity;
    if (registry->known.count >= LIMIT_FINDINGS) return true;
    KnownFinding *known = enter(registry, &finding.record);
    if (registry->known.count == LIMIT_FINDINGS)
        notice("this is finding number %zu; no more will be saved", LIMIT_FINDINGS);
    if (known->ignored) notice("ignoring %s: %s", identity->id, identity->summary);
    return known->ignored || save(registry, known, finding, recorder, false, error);
}

/* An input that needs no fault makes the better report. */
static void offer_plain_hit(Registry *registry, KnownFinding *known, Finding finding) {
    if (!known->finding.record.faults.count || finding.record.faults.count || known->is_foreign ||
        known->plain_hit || known->plain_hits == MOST_SAVES)
        return;
    finding.record.seconds = known->finding.record.seconds;
    finding.record.executions = known->finding.record.executions;
    keep_evidence(registry, &finding, NULL);
    known->plain_hit = arena_copy(registry->arena, &finding, sizeof finding);
    known->plain_hits++;
}

bool registry_add(Registry *registry, Finding finding, const Recorder *recorder, Error *error) {
    FindingRecord *record = &finding.record;
    record->identity = identify(finding.failure);
    finding_set_failure(&finding, finding.failure);
    record->first_size = finding.input.size;
    strlcpy(record->writer, registry->writer, sizeof record->writer);
    registry->has_timeout |= record->kind == FAILURE_TIMEOUT;

    KnownFinding *known = find_bug(registry, &record->identity);
    if (!known) return add_new(registry, finding, recorder, error);
    strlcpy(record->identity.id, known->finding.record.identity.id, sizeof record->identity.id);
    /* A pattern may have matched only what the first hit's summary said of its faults. */
    if (known->ignored && known->finding.record.faults.count &&
        !is_ignored(registry, &record->identity))
        known->ignored = false, registry->count++;
    if (!known->ignored && !wants_new_evidence(known)) offer_plain_hit(registry, known, finding);
    if (known->ignored || known == registry->in_triage) return true;
    if (!finding_exists(&registry->plan.folder, record->identity.id)) /* the user has deleted it */
        return save(registry, known, finding, recorder, false, error);
    if (!wants_new_evidence(known)) return true;
    record->seconds = known->finding.record.seconds;
    record->executions = known->finding.record.executions;
    return save(registry, known, finding, recorder, true, error);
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

static void reload(const Registry *registry, KnownFinding *known) {
    FindingRecord *record = &known->finding.record, updated;
    if (finding_load_record(&registry->plan.folder, record->identity.id, &updated, &(Error){{0}}))
        *record = updated;
}

static void end_triage(Registry *registry) {
    children_end(registry->triage_pid, registry->triage_lifeline);
    reload(registry, registry->in_triage);
    registry->in_triage = NULL;
}

static void start_triage(Registry *registry, KnownFinding *known) {
    bool is_plain_hit = !known->awaits_triage;
    Finding finding = is_plain_hit ? *known->plain_hit : known->finding;
    if (is_plain_hit) known->plain_hit = NULL;
    known->awaits_triage = false;
    /* Triage needs the evidence, but a target that it runs must not reach it. */
    arena_hide_from_children(registry->arena, false);
    registry->triage_pid = children_fork(&registry->triage_lifeline);
    arena_hide_from_children(registry->arena, true);
    if (registry->triage_pid == 0) be_triage_process(registry, finding, is_plain_hit);
    if (registry->triage_pid > 0) registry->in_triage = known;
}

bool registry_tend(Registry *registry) {
    if (registry->in_triage && children_has_ended(registry->triage_pid)) end_triage(registry);
    /* The newest first: a fresh finding matters more than a second look at an old one. */
    for (size_t i = registry->known.count; !registry->in_triage && i-- > 0;) {
        KnownFinding *known = registry->known.items[i];
        if (!known->finding.record.faults.count) known->plain_hit = NULL;
        if ((known->awaits_triage || known->plain_hit) && !known->ignored)
            start_triage(registry, known);
    }
    return registry->in_triage;
}

void registry_close(Registry *registry) {
    if (registry->in_triage) end_triage(registry);
    for (size_t i = 0; i < registry->known.count; i++)
        if (registry->known.items[i]->is_foreign) reload(registry, registry->known.items[i]);
}
