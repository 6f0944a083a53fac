#include "fuzzer/campaign/findings/finding_folder.h"

#include <bsd/string.h>
#include <errno.h>
#include <stdlib.h>

#include "fuzzer/base/json.h"
#include "fuzzer/base/text.h"
#include "fuzzer/campaign/findings/finding_report.h"
#include "fuzzer/campaign/findings/stored_faults.h"

#define AS_STATUS(id, status, sentence) status,
static const char *const reproduction_names[] = {REPRODUCTIONS(AS_STATUS)};

static json_t *guest_json(const GuestTrace *guest) {
    if (!guest->count) return json_null();
    json_t *steps = json_array();
    for (size_t i = MIN(guest->count, MAP_TRAIL); i-- > 0;) {
        const GuestStep *step = &guest->steps[i];
        json_array_append_new(
            steps,
            json_pack("{s:o, s:I, s:I, s:o*, s:I, s:o*, s:o*}", "unit",
                      json_sprintf("0x%lx", step->unit), "pc", (json_int_t)step->pc, "opcode",
                      (json_int_t)step->opcode, "opcode_name",
                      *step->opcode_name ? json_text(step->opcode_name) : NULL, "height",
                      (json_int_t)step->height, "file", step->line ? json_text(step->file) : NULL,
                      "line", step->line ? json_integer(step->line) : NULL));
    }
    json_t *last = json_copy(json_array_get(steps, json_array_size(steps) - 1));
    json_object_set_new(last, "steps", steps);
    return last;
}

static json_t *hash_json(uint64_t hash) {
    return json_sprintf("%lx", hash);
}

static uint64_t hash_from_json(const json_t *json) {
    return json_is_string(json) ? strtoull(json_string_value(json), NULL, 16) : 0;
}

static json_t *signature_json(const FindingRecord *record) {
    const Signature *signature = &record->identity.signature;
    json_t *keys = json_array();
    for (size_t i = 0; i < signature->key_count; i++)
        json_array_append_new(keys, hash_json(signature->keys[i]));
    return json_pack("{s:o, s:o, s:o, s:b}", "keys", keys, "variant", hash_json(signature->variant),
                     "shape", hash_json(signature->shape), "merges_variants",
                     record->merges_variants);
}

static void read_signature(FindingRecord *record, const json_t *json) {
    Signature *signature = &record->identity.signature;
    const json_t *keys = json_object_get(json, "keys");
    signature->key_count = MIN(json_array_size(keys), MOST_KEYS);
    for (size_t i = 0; i < signature->key_count; i++)
        signature->keys[i] = hash_from_json(json_array_get(keys, i));
    signature->variant = hash_from_json(json_object_get(json, "variant"));
    signature->shape = hash_from_json(json_object_get(json, "shape"));
    record->merges_variants = json_is_true(json_object_get(json, "merges_variants"));
}

static json_t *conditions_json(const Conditions *conditions) {
    return json_pack("{s:I, s:I, s:f, s:o}", "max_steps", (json_int_t)conditions->max_steps,
                     "max_rss", (json_int_t)conditions->max_rss_mb, "timeout", conditions->timeout,
                     "build", hash_json(conditions->build));
}

static Conditions conditions_from_json(const json_t *json) {
    if (!json) return (Conditions){DEFAULT_MAX_STEPS, DEFAULT_MAX_RSS_MB, DEFAULT_TIMEOUT, 0};
    return (Conditions){json_count_at(json, "max_steps"), json_count_at(json, "max_rss"),
                        json_number_at(json, "timeout"),
                        hash_from_json(json_object_get(json, "build"))};
}

static void set_state(json_t *json, const FindingRecord *record) {
    Reproduction reproduction = record->reproduction;
    json_set_count(json, "hits", record->hits);
    json_object_set_new(json, "signature", signature_json(record));
    json_object_set_new(json, "status", json_string(reproduction_names[reproduction]));
    json_object_set_new(json, "reproduces",
                        reproduction == REPRODUCES_UNCHECKED
                            ? json_null()
                            : json_boolean(reproduction == REPRODUCES_ALONE));
}

static json_t *finding_json(const Finding *finding) {
    const FindingRecord *record = &finding->record;
    const char *assertion = assertion_text(&finding->failure->assertion);
    json_t *json = json_pack(
        "{s:i, s:s, s:s, s:o, s:f, s:I, s:I, s:I, s:o}", "format", CAMPAIGN_FORMAT, "id",
        record->identity.id, "kind", failure_kind_names[record->kind], "summary",
        json_text(record->identity.summary), "seconds", record->seconds, "executions",
        (json_int_t)record->executions, "size", (json_int_t)finding->input.size, "first_size",
        (json_int_t)record->first_size, "guest", guest_json(&finding->failure->guest));
    json_object_set_new(json, "rank", json_string(rank_names[record->identity.rank]));
    json_object_set_new(json, "writer", json_text(record->writer));
    json_object_set_new(json, "assertion", *assertion ? json_text(assertion) : json_null());
    json_object_set_new(json, "faults", stored_faults_to_json(&finding->failure->guest));
    json_object_set_new(json, "null_at_fault", json_boolean(record->is_null_at_fault));
    json_object_set_new(json, "conditions", conditions_json(&record->conditions));
    set_state(json, record);
    return json;
}

/* The failing input comes last, so that replaying the folder in order reproduces the bug. Its
 * faults are in finding.json. */
static bool write_history(const Finding *finding, const char *into, const char *staging,
                          Error *error) {
    Path history = path_format("%s/history", into), draft = path_format("%s-history", staging);
    bool needed = finding_has_history(&finding->record);
    path_remove(draft.text);
    if (needed && !folder_make(draft.text, error)) return false;
    for (size_t i = 0; needed && i <= finding->history.count; i++) {
        SeriesRun run = i < finding->history.count ? finding->history.items[i]
                                                   : (SeriesRun){.input = finding->input};
        Path path = path_format("%s/%07zu", draft.text, i);
        if (!file_write(path.text, staging, run.input, error) ||
            !stored_faults_save(&run.faults, path.text, staging, error))
            return false;
    }
    path_remove(history.text);
    return !needed || path_rename(draft.text, history.text) ||
           fail(error, "cannot write %s: %m", history.text);
}

/* Test runners want a name that is an identifier, and unique across folders. */
static bool write_reproducer(const Finding *finding, const char *into, const char *staging,
                             Error *error) {
    const Reproducer *reproducer = &finding->failure->reproducer;
    const char *id = finding->record.identity.id;
    int kind = (int)strcspn(id, "-");
    Path path = path_format("%s/test_%.*s_%s%s", into, kind, id, id + kind + (id[kind] != '\0'),
                            reproducer->suffix);
    return !*reproducer->text ||
           file_write(path.text, staging, bytes_of_text(reproducer->text), error);
}

static bool write_text(const FindingFolder *folder, const char *into, const char *name, char *text,
                       Error *error) {
    bool written = file_write_synced(path_format("%s/%s", into, name).text, folder->staging.text,
                                     bytes_of_text(text), error);
    free(text);
    return written;
}

/* This comes last, since a folder is a finding once it has this file. */
static bool write_json(const FindingFolder *folder, const char *into, json_t *json, Error *error) {
    return write_text(folder, into, "finding.json", json_file_text(json), error) &&
           folder_sync(into, error);
}

static bool write_files(const FindingFolder *folder, const Finding *finding, const char *into,
                        Error *error) {
    const char *staging = folder->staging.text;
    return write_history(finding, into, staging, error) &&
           write_reproducer(finding, into, staging, error) &&
           file_write_synced(path_format("%s/input", into).text, staging, finding->input, error) &&
           write_text(folder, into, "report.txt", finding_report(folder, finding), error) &&
           write_json(folder, into, finding_json(finding), error);
}

bool finding_exists(const FindingFolder *folder, const char *id) {
    return path_exists(finding_path(folder, id, "finding.json").text);
}

bool finding_create(const FindingFolder *folder, const Finding *finding, bool *is_first,
                    Error *error) {
    const char *id = finding->record.identity.id;
    Path place = finding_path(folder, id, "");
    Path draft = path_format("%s-finding", folder->staging.text);
    bool saved = folder_make(folder->root.text, error) && folder_make(draft.text, error) &&
                 write_files(folder, finding, draft.text, error);
    *is_first = saved && path_rename(draft.text, place.text);
    if (*is_first) saved = folder_sync(folder->root.text, error);
    if (saved && !*is_first && errno != ENOTEMPTY && errno != EEXIST)
        saved = fail(error, "cannot write %s: %m", place.text);
    path_remove(draft.text);
    if (!saved || *is_first || finding_exists(folder, id)) return saved;
    *is_first = true; /* what is in the way is only the remains of a finding */
    return finding_save(folder, finding, error);
}

bool finding_save(const FindingFolder *folder, const Finding *finding, Error *error) {
    Path place = finding_path(folder, finding->record.identity.id, "");
    return folder_make(place.text, error) && write_files(folder, finding, place.text, error);
}

bool finding_load_record(const FindingFolder *folder, const char *id, FindingRecord *record,
                         Error *error) {
    json_t *json = json_read(finding_path(folder, id, "finding.json").text, error);
    if (!json) return false;
    *record = (FindingRecord){
        .kind = text_index(json_text_at(json, "kind"), failure_kind_names, FAILURE_KINDS,
                           FAILURE_CRASH),
        .reproduction = text_index(json_text_at(json, "status"), reproduction_names,
                                   REPRODUCTION_COUNT, REPRODUCES_UNCHECKED),
        .seconds = json_number_at(json, "seconds"),
        .executions = json_count_at(json, "executions"),
        .first_size = json_count_at(json, "first_size"),
        .faults = stored_faults_from_json(json_object_get(json, "faults")),
        .is_null_at_fault = json_is_true(json_object_get(json, "null_at_fault")),
        .hits = MAX(json_count_at(json, "hits"), 1),
        .conditions = conditions_from_json(json_object_get(json, "conditions")),
    };
    record->identity.rank =
        text_index(json_text_at(json, "rank"), rank_names, RANK_COUNT, RANK_LIKELY);
    read_signature(record, json_object_get(json, "signature"));
    strlcpy(record->writer, json_text_at(json, "writer"), sizeof record->writer);
    strlcpy(record->identity.id, id, sizeof record->identity.id);
    strlcpy(record->identity.summary, json_text_at(json, "summary"),
            sizeof record->identity.summary);
    json_decref(json);
    return true;
}

bool finding_update(const FindingFolder *folder, const FindingRecord *record, Error *error) {
    const char *id = record->identity.id;
    Path place = finding_path(folder, id, "");
    char *report = finding_report_restated(finding_path(folder, id, "report.txt").text, record);
    if (report && !write_text(folder, place.text, "report.txt", report, error)) return false;
    json_t *json = json_read(finding_path(folder, id, "finding.json").text, error);
    if (json) set_state(json, record);
    return json && write_json(folder, place.text, json, error);
}
