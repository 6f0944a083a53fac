#include "fuzzer/tools/check/measurement.h"

#include "fuzzer/campaign/launch/launch.h"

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

/* The words are copied, as adding to them may move them. */
static Settings copy_of(const Settings *settings) {
    Settings copy = *settings;
    copy.given = copy.operands = (Words){0};
    for (size_t i = 0; i < settings->given.count; i++)
        words_add(&copy.given, settings->given.items[i]);
    return copy;
}

bool survey_take(Survey *survey, Arena *arena, const Settings *settings, SurveyKind kind,
                 const char *scratch, Error *error) {
    Settings own = copy_of(settings);
    return option_set(&own, "operand", scratch, error) &&
           option_set(&own, "operand", path_format("%d", kind).text, error) &&
           option_set(&own, "seed", path_format("%lu", own.seed).text, error) &&
           option_set(&own, "max-len", path_format("%lu", own.max_len).text, error) &&
           launch_and_wait("survey", &own, NULL, error) &&
           survey_read(survey, arena, scratch, error);
}
