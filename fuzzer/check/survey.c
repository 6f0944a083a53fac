#include "fuzzer/check/survey.h"

#include <sys/wait.h>
#include <unistd.h>

#include "fuzzer/cli/launch.h"
#include "fuzzer/supervise/family.h"

static const double poll_seconds = 0.05;

Path survey_entries_path(const char *scratch) {
    return path_format("%s/entries", scratch);
}

static Path part_path(const char *scratch, const char *part) {
    return path_format("%s/survey-%s", scratch, part);
}

bool survey_write(const Survey *survey, Arena *arena, const char *scratch, Error *error) {
    Records head = {0};
    for (unsigned i = 0; i < REPEATS; i++) ARRAY_PUSH(arena, &head, survey->edge_sums[i]);
    records_add(&head, arena, &survey->header, sizeof survey->header);
    return records_write(&head, part_path(scratch, "head").text, error) &&
           records_write(&survey->sites, part_path(scratch, "sites").text, error) &&
           records_write(&survey->runs, part_path(scratch, "runs").text, error) &&
           records_write(&survey->probes, part_path(scratch, "probes").text, error);
}

static bool survey_read(Survey *survey, Arena *arena, const char *scratch, Error *error) {
    Records head = {0};
    if (!records_read(&head, arena, part_path(scratch, "head").text, error)) return false;
    if (head.count != REPEATS + 1) return fail(error, "a file in %s is damaged", scratch);
    for (unsigned i = 0; i < REPEATS; i++) survey->edge_sums[i] = head.items[i];
    survey->header = *(const SurveyHeader *)head.items[REPEATS].data;
    return records_read(&survey->sites, arena, part_path(scratch, "sites").text, error) &&
           records_read(&survey->runs, arena, part_path(scratch, "runs").text, error) &&
           records_read(&survey->probes, arena, part_path(scratch, "probes").text, error);
}

static _Noreturn void become_surveyor(Settings settings, SurveyKind kind, const char *scratch) {
    Error error;
    family_restore_signals();
    if (option_set(&settings, "operand", scratch, &error) &&
        option_set(&settings, "operand", path_format("%d", kind).text, &error) &&
        option_set(&settings, "seed", path_format("%lu", settings.seed).text, &error) &&
        option_set(&settings, "max-len", path_format("%lu", settings.max_len).text, &error))
        launch("survey", &settings, &error);
    _exit(error_report(&error));
}

bool survey_take(Survey *survey, Arena *arena, const Settings *settings, SurveyKind kind,
                 const char *scratch, Error *error) {
    int lifeline;
    pid_t child = family_fork(&lifeline);
    if (child == 0) become_surveyor(*settings, kind, scratch);
    if (child < 0) return fail(error, "cannot start %s again: %m", settings->target);
    while (!family_has_ended(child) && !family_interruptions()) family_wait(poll_seconds);
    int status = family_end(child, lifeline);
    if (family_interruptions()) return fail(error, "interrupted");
    if (status != 0) return fail(error, "cannot replay the entries in %s", settings->target);
    return survey_read(survey, arena, scratch, error);
}
