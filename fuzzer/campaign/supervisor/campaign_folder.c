#include "fuzzer/campaign/supervisor/campaign_folder.h"

#include "fuzzer/campaign/sandbox/marker.h"
#include "fuzzer/campaign/storage/invocation.h"

static bool gather_findings(CampaignFolder *folder, Error *error) {
    Campaign *campaign = folder->campaign;
    const Writer *writer = &folder->writer;
    FindingFolder findings = {&campaign->settings, path_format("%s/findings", writer->root.text),
                              writer->staging};
    folder->registry = (Registry){
        .arena = campaign->arena,
        .plan = {findings, writer->scratch.text, campaign->store.folder.text,
                 ARENA_NEW(campaign->arena, OtherFailure, 1)},
        .writer = writer_name(writer),
        .has_company = folder->peers.sum.totals.running,
    };
    return folder_make(findings.root.text, error) && registry_load(&folder->registry, true, error);
}

/* Our own figures are saved before the others' are read. So if two writers end together, at least
 * one of them puts both into stats.json. */
static bool save_figures(CampaignFolder *folder, const Totals *own, bool now, Error *error) {
    const Warnings *warnings = &folder->campaign->warnings;
    Sum *others = &folder->peers.sum;
    if (!writer_save(&folder->writer, own, warnings, error)) return false;
    bool is_fresh = peers_add_up(&folder->peers, now);
    folder->totals = *own;
    totals_add(&folder->totals, &others->totals);
    for (size_t i = 0; i < warnings->count; i++)
        warnings_add(&others->warnings, others->arena, warnings->items[i]);
    return (!is_fresh && others->totals.running) ||
           json_write(path_format("%s/stats.json", folder->writer.root.text).text,
                      folder->writer.staging.text,
                      totals_to_json(&folder->totals, &others->warnings), error);
}

bool campaign_folder_open(CampaignFolder *folder, Campaign *campaign, Error *error) {
    const Settings *settings = &campaign->settings;
    Writer *writer = &folder->writer;
    Listing inputs = {0};
    folder->campaign = campaign;
    if (!campaign_list_seeds(campaign, &inputs, error) ||
        !writer_open(writer, settings->out, settings->writer, error) ||
        (settings->sandbox && !marker_write(writer->root.text, error)) ||
        !journal_open(&folder->journal, writer_path(writer, "journal").text, error))
        return false;
    peers_start(&folder->peers, campaign->arena, writer);

    writer->earlier.writers = writer->earlier.running = 1;
    folder->timeline.arena = campaign->arena;
    timeline_note(&folder->timeline, &writer->earlier, true);
    campaign->scratch = writer->scratch.text;
    campaign->store.folder = path_format("%s/corpus", writer->root.text);
    campaign->store.staging = writer->staging;
    campaign->store.journal = &folder->journal;
    campaign->store.is_shared = folder->peers.sum.totals.running;
    return campaign_start_feed(campaign, &inputs, error) && gather_findings(folder, error) &&
           invocation_save(settings, writer_path(writer, "command").text, writer->staging.text,
                           error) &&
           save_figures(folder, &writer->earlier, true, error);
}

static void take_news(void *context, JournalMark mark, const char *name) {
    CampaignFolder *folder = context;
    Campaign *campaign = folder->campaign;
    campaign->store.is_shared = true;
    if (mark == JOURNAL_FINDING)
        registry_take_up(&folder->registry, name);
    else if (store_take_news(&campaign->store, name, mark == JOURNAL_ADDED))
        feed_add(&campaign->feed, path_format("%s/%s", campaign->store.folder.text, name).text,
                 OUTSIDE_FINDER);
}

/* Tells other writers of our findings. Those of earlier runs are included, since such a run may
 * have been killed before it told of them. */
static void announce_findings(CampaignFolder *folder) {
    for (size_t i = 0; i < folder->registry.known.count; i++) {
        KnownFinding *known = folder->registry.known.items[i];
        if (known->is_foreign || known->ignored || known->is_announced) continue;
        journal_note(&folder->journal, JOURNAL_FINDING, known->finding.record.identity.id);
        known->is_announced = true;
    }
}

void campaign_folder_note(CampaignFolder *folder, Totals *own, bool always) {
    own->corpus_size = folder->campaign->store.count;
    own->findings = folder->registry.count;
    timeline_note(&folder->timeline, own, always);
}

bool campaign_folder_save(CampaignFolder *folder, Totals own, Error *error) {
    Campaign *campaign = folder->campaign;
    bool is_last = campaign->ended;
    peers_read(&folder->peers, is_last, take_news, folder);
    /* A writer marks the folder before it stores an input, and no worker has had the news yet. */
    if (!campaign->settings.sandbox && marker_is_in(folder->writer.root.text))
        return fail(error, "another run now uses %s with --sandbox; start this one again",
                    folder->writer.root.text);
    campaign->store.is_shared |= folder->peers.sum.totals.running;
    if (!campaign_collect(campaign, error)) return false;
    announce_findings(folder);
    campaign_folder_note(folder, &own, is_last);
    return journal_flush(&folder->journal, error) && save_figures(folder, &own, is_last, error) &&
           timeline_save(&folder->timeline, writer_path(&folder->writer, "timeline.jsonl").text,
                         error);
}
