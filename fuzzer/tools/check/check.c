/* Gets entries, has them surveyed, and reports. All that it writes is in one temporary folder. */
#include "fuzzer/tools/check/check.h"

#include "fuzzer/base/listing.h"
#include "fuzzer/campaign/workers/children.h"
#include "fuzzer/tools/check/print.h"

/* Of a short campaign's corpus. A noisy target's can be far larger, and would only take longer. */
enum { MOST_SAMPLED = 1000 };

static bool read_campaign_figures(Facts *facts, Error *error) {
    const char *folder = facts->settings->out;
    Path stats = path_format("%s/stats.json", folder);
    if (path_exists(stats.text)) return totals_read(stats.text, &facts->campaign, error);
    return fail(error, "%s is not a campaign folder; make one with lpcfuzz run, or leave out --out",
                folder);
}

/* They are copied, so that each survey sees the same even if their campaign is still running. */
static bool choose_entries(Settings *settings, Arena *arena, const char *scratch, Error *error) {
    Listing corpus = {0};
    Path folder = path_format("%s/corpus", settings->out ? settings->out : scratch);
    if (!listing_add(&corpus, arena, folder.text, error)) return false;
    if (!settings->max_len) settings->max_len = MAX(DEFAULT_MAX_LEN, corpus.largest);

    Records entries = {0};
    Input entry = arena_input(arena, settings->max_len);
    size_t count = settings->out ? corpus.list.count : MIN(corpus.list.count, MOST_SAMPLED);
    for (size_t i = 0; i < count; i++) {
        const char *path = corpus.list.items[i * corpus.list.count / count].path;
        if (file_read(path, &entry, error))
            records_add(&entries, arena, entry.data, entry.size);
        else if (path_exists(path))
            return false;
    }
    if (!entries.count) records_add(&entries, arena, "", 0); /* an entry that is never stored */
    return records_write(&entries, survey_entries_path(scratch).text, error);
}

static bool gather(Facts *facts, const char *scratch, Error *error) {
    Settings settings = *facts->settings;
    Survey surveys[SURVEYS] = {0};
    bool has_corpus = settings.out ? read_campaign_figures(facts, error)
                                   : facts_from_short_campaign(facts, scratch, error);
    if (!has_corpus || !choose_entries(&settings, facts->arena, scratch, error)) return false;
    for (SurveyKind kind = 0; kind < SURVEYS; kind++)
        if (!survey_take(&surveys[kind], facts->arena, &settings, kind, scratch, error))
            return false;
    if (!facts_list_sites(facts, surveys, error)) return false;
    facts_tally(facts, surveys);
    facts_name_unstable_functions(facts, surveys);
    return true;
}

int check_run(const Settings *settings) {
    Error error;
    Path scratch;
    Facts facts = {.arena = arena_create(&error), .settings = settings};
    if (!facts.arena || !folder_make_temporary(&scratch, &error)) return error_report(&error);
    arena_hide_from_children(facts.arena, true);
    bool gathered = gather(&facts, scratch.text, &error);
    children_end_orphans();
    path_remove(scratch.text);
    if (!gathered) return error_report(&error);

    Diagnoses diagnoses = diagnose(&facts);
    (settings->json ? check_print_json : check_print_text)(&facts, &diagnoses);
    return diagnoses.problems ? STATUS_FINDING : STATUS_OK;
}
