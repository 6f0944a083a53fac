/* Gets entries from a campaign, measures their replays, and prints the diagnoses. All that it
 * writes is in one temporary folder. */
#include "fuzzer/tools/check/check.h"

#include "fuzzer/base/listing.h"
#include "fuzzer/campaign/storage/view.h"
#include "fuzzer/campaign/workers/children.h"
#include "fuzzer/tools/check/diagnose.h"

/* At most this many entries of a short campaign are replayed. A noisy target may make far more. */
enum { MOST_SAMPLED = 1000 };

/* A fast target is done with this many timed runs at once, and needs no profile. */
enum { MOST_TIMED_RUNS = 20000 };

static const double timed_seconds = 0.3, timed_seconds_if_slow = 1;

static void find_last_new_pc(Facts *facts) {
    CampaignView view = {.arena = facts->arena, .root = path_format("%s", facts->settings.out)};
    Timeline timeline = campaign_view_timeline(&view);
    if (!timeline.points.count) facts->last_new_pc = facts->campaign.executions;
    for (size_t i = 0; i < timeline.points.count; i++) {
        const Totals *totals = &timeline.points.items[i].totals;
        if (totals->coverage.guest_pcs < facts->campaign.coverage.guest_pcs)
            facts->last_new_pc = totals->executions;
    }
}

static bool read_campaign_figures(Facts *facts, Error *error) {
    const char *folder = facts->settings.out;
    Path stats = path_format("%s/stats.json", folder);
    if (!path_exists(stats.text))
        return fail(error,
                    "%s is not a campaign folder; make one with lpcfuzz run, or leave out --out",
                    folder);
    if (!totals_read(stats.text, &facts->campaign, error)) return false;
    find_last_new_pc(facts);
    return true;
}

/* The entries are read once, so that each measurement has the same ones even if their campaign is
 * still running. Such a campaign may also remove a file that has just been listed. */
static bool read_entries(Facts *facts, const char *scratch, Records *entries, Error *error) {
    Settings *settings = &facts->settings;
    Listing corpus = {0};
    Path folder = path_format("%s/corpus", settings->out ? settings->out : scratch);
    if (!listing_add(&corpus, facts->arena, folder.text, error)) return false;
    if (!settings->max_len) settings->max_len = MAX(DEFAULT_MAX_LEN, corpus.largest);

    Input entry = arena_input(facts->arena, settings->max_len);
    size_t count = settings->out ? corpus.list.count : MIN(corpus.list.count, MOST_SAMPLED);
    for (size_t i = 0; i < count; i++) {
        const char *path = corpus.list.items[i * corpus.list.count / count].path;
        if (file_read(path, &entry, error))
            records_add(entries, facts->arena, entry.data, entry.size);
        else if (path_exists(path))
            return false;
    }
    if (!entries->count)
        records_add(entries, facts->arena, "", 0); /* the empty entry has no file */
    return true;
}

/* Entries that failed in the replay are left out, since a hang would take all the time. A check
 * with a small --runs is meant to be quick, so no more runs are timed than the campaign had. */
static bool profile_entries(Facts *facts, const Records *entries, const char *scratch,
                            Error *error) {
    const Records *runs = &facts->measurements[MEASUREMENT_FIRST].parts[PART_RUNS];
    Records sound = {0};
    for (size_t i = 0; i < runs->count / REPEATS; i++)
        if (runs->items[(i + 1) * REPEATS - 1].size)
            ARRAY_PUSH(facts->arena, &sound, entries->items[i]);
    TimingLimits limits = {MIN(MAX(facts->campaign.executions, sound.count), MOST_TIMED_RUNS),
                           facts_show_slowness(facts) ? timed_seconds_if_slow : timed_seconds};
    Timing timing;
    if (!time_entries(&sound, limits, &facts->settings, scratch, &timing, error)) return false;
    facts->time = time_profile_make(&timing, facts->arena);
    return true;
}

static bool gather(Facts *facts, const char *scratch, Error *error) {
    Records entries = {0};
    bool has_corpus = facts->settings.out ? read_campaign_figures(facts, error)
                                          : facts_from_short_campaign(facts, scratch, error);
    return has_corpus && read_entries(facts, scratch, &entries, error) &&
           measure_entries(&entries, &facts->settings, scratch, facts->measurements, facts->arena,
                           error) &&
           profile_entries(facts, &entries, scratch, error) && facts_list_sites(facts, error);
}

int check_run(const Settings *settings) {
    Error error;
    Path scratch;
    Facts facts = {.arena = arena_create(&error), .settings = *settings};
    if (!facts.arena || !folder_make_temporary(&scratch, &error)) return error_report(&error);
    arena_hide_from_children(facts.arena, true);
    bool gathered = gather(&facts, scratch.text, &error);
    children_end_orphans();
    path_remove(scratch.text);
    if (!gathered) return error_report(&error);

    facts_compare_runs(&facts);
    facts_name_unstable_functions(&facts);
    Diagnoses diagnoses = diagnose(&facts);
    (settings->json ? check_print_json : check_print_text)(&facts, &diagnoses);
    return diagnoses.problems ? STATUS_FINDING : STATUS_OK;
}
