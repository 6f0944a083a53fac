#include "fuzzer/campaign/findings/stored_faults.h"

#include <bsd/string.h>
#include <stdlib.h>
#include <unistd.h>

#include "fuzzer/base/json.h"
#include "fuzzer/base/text.h"
#include "fuzzer/campaign/failure/fault_text.h"

#define SUFFIX ".faults"

static json_t *step_json(const GuestStep *step) {
    return json_pack("{s:o, s:I, s:I, s:o*, s:o*, s:o*}", "unit", json_sprintf("0x%lx", step->unit),
                     "pc", (json_int_t)step->pc, "opcode", (json_int_t)step->opcode, "opcode_name",
                     *step->opcode_name ? json_text(step->opcode_name) : NULL, "file",
                     step->line ? json_text(step->file) : NULL, "line",
                     step->line ? json_integer(step->line) : NULL);
}

json_t *stored_faults_to_json(const GuestTrace *guest) {
    json_t *list = json_array();
    for (uint32_t i = 0; i < MIN(guest->fault_count, MOST_FAULTS); i++) {
        const GuestFault *fault = &guest->faults[i];
        json_array_append_new(
            list,
            json_pack("{s:o, s:I, s:o, s:o}", "name", json_text(fault->by_name.name), "nth",
                      (json_int_t)fault->by_name.nth, "text", json_text(fault_in_words(fault).text),
                      "guest", fault->in_guest ? step_json(&fault->step) : json_null()));
    }
    return list;
}

FaultPlan stored_faults_from_json(const json_t *list) {
    FaultPlan plan = {.count = MIN(json_array_size(list), MOST_FAULTS)};
    for (uint32_t i = 0; i < plan.count; i++) {
        const json_t *fault = json_array_get(list, i);
        strlcpy(plan.faults[i].name, json_text_at(fault, "name"), FAULT_NAME_SIZE);
        plan.faults[i].nth = json_count_at(fault, "nth");
    }
    return plan;
}

static bool read_finding(FaultPlan *plan, const char *folder, Error *error) {
    Path path = path_format("%s/finding.json", folder);
    if (!path_exists(path.text)) return true;
    json_t *json = json_read(path.text, error);
    if (!json) return false;
    *plan = stored_faults_from_json(json_object_get(json, "faults"));
    json_decref(json);
    return true;
}

static bool read_list(FaultPlan *plan, const char *path, Error *error) {
    Path list = {""};
    Input text = {(uint8_t *)list.text, 0, sizeof list.text - 1};
    if (!file_read(path, &text, error)) return false;
    list.text[strcspn(list.text, "\r\n")] = '\0';
    return fault_list_read(list.text, path, &(FaultFilter){0}, plan, error) &&
           (plan->count || fail(error, "%s must list faults by number, as in alloc:212", path));
}

bool stored_faults_load(FaultPlan *plan, const char *path, Error *error) {
    Path beside = path_format("%s" SUFFIX, path);
    *plan = (FaultPlan){0};
    return !path_exists(beside.text) || read_list(plan, beside.text, error);
}

static bool find_own(FileFaults *faults, const char *path, Error *error) {
    if (!stored_faults_load(&faults->plan, path, error)) return false;
    Path folder;
    char *end, *name = realpath(path, folder.text) ? strrchr(folder.text, '/') : NULL;
    if (!name) return true;
    *name++ = '\0';
    uint64_t number = strtoull(name, &end, 10);
    bool is_in_history = !*end && strcmp(basename(folder.text), "history") == 0;
    faults->continues_history = is_in_history && number > 0;
    if (faults->plan.count) return true;
    if (strcmp(name, "input") == 0) return read_finding(&faults->plan, folder.text, error);
    bool ends_history =
        is_in_history && !path_exists(path_format("%s/%07lu", folder.text, number + 1).text);
    return !ends_history ||
           read_finding(&faults->plan, path_format("%s/..", folder.text).text, error);
}

bool stored_faults_find(FileFaults *faults, const char *path, const Settings *settings,
                        Error *error) {
    const FaultFilter *filter = &settings->faults;
    *faults = (FileFaults){.plan = settings->pinned_faults};
    if (faults->plan.count) return true;
    bool are_off = filter->are_only_ones && !filter->count;
    if (!find_own(faults, path, error) && !are_off) return false;
    FaultPlan *plan = &faults->plan;
    Path list = fault_list_text(plan);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < plan->count; i++)
        if (fault_filter_allows(filter, plan->faults[i].name))
            plan->faults[kept++] = plan->faults[i];
    /* Otherwise a mistyped name would look like a bug that is fixed. */
    if (kept < plan->count)
        notice("%s runs without some or all of its faults, %s", path, list.text);
    plan->count = kept;
    return true;
}

bool stored_faults_save(const FaultPlan *plan, const char *path, const char *staging,
                        Error *error) {
    Path beside = path_format("%s" SUFFIX, path);
    Path line = path_format("%s\n", fault_list_text(plan).text);
    if (plan->count) return file_write(beside.text, staging, bytes_of_text(line.text), error);
    return !path_exists(beside.text) || unlink(beside.text) == 0 ||
           fail(error, "cannot remove %s: %m", beside.text);
}

bool stored_faults_are_in(const char *path) {
    const char *dot = strrchr(path, '.');
    return dot && strcmp(dot, SUFFIX) == 0 &&
           path_exists(path_format("%.*s", (int)(dot - path), path).text);
}
