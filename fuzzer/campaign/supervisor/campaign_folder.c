#include "fuzzer/campaign/supervisor/campaign_folder.h"

#include "fuzzer/campaign/storage/invocation.h"

static bool gather_inputs(CampaignFolder *keeping, Listing *inputs, Error *error) {
    Campaign *campaign = keeping->campaign;
    campaign->store.folder = path_format("%s/corpus", keeping->writer.root.text);
    campaign->store.staging = keeping->writer.staging;
    campaign->store.journal = &keeping->journal;
    campaign->store.is_shared = keeping->peers.sum.totals.running;
    return campaign_start_feed(campaign, inputs, error);
}

static bool gather_findings(CampaignFolder *keeping, Error *error) {
    Campaign *campaign = keeping->campaign;
    const Writer *writer = &keeping->writer;
    FindingFolder findings = {&campaign->settings, path_format("%s/findings", writer->root.text),
                              writer->staging};
    keeping->registry = (Registry){
        .arena = campaign->arena,
        .plan = {findings, writer->scratch.text, campaign->store.folder.text},
        .writer = writer_name(writer),
        .has_company = keeping->peers.sum.totals.running,
    };
    return folder_make(findings.root.text, error) && registry_load(&keeping->registry, true, error);
}

/* Our own go first, so that of two writers that end together, one sees both. */
static bool save_figures(CampaignFolder *keeping, const Totals *own, bool now, Error *error) {
    const Warnings *warnings = &keeping->campaign->warnings;
    Sum *others = &keeping->peers.sum;
    if (!writer_save(&keeping->writer, own, warnings, error)) return false;
    bool is_fresh = peers_add_up(&keeping->peers, now);
    keeping->totals = *own;
    totals_add(&keeping->totals, &others->totals);
    for (size_t i = 0; i < warnings->count; i++)
        warnings_add(&others->warnings, others->arena, warnings->items[i]);
    return (!is_fresh && others->totals.running) ||
           json_write(path_format("%s/stats.json", keeping->writer.root.text).text,
                      keeping->writer.staging.text,
                      totals_to_json(&keeping->totals, &others->warnings), error);
}

bool campaign_folder_open(CampaignFolder *keeping, Campaign *campaign, Error *error) {
    const Settings *settings = &campaign->settings;
    Writer *writer = &keeping->writer;
    Listing inputs = {0};
    keeping->campaign = campaign;
    if (!campaign_list_seeds(campaign, &inputs, error) ||
        !writer_open(writer, settings->out, settings->writer, error) ||
        !journal_open(&keeping->journal, writer_path(writer, "journal").text, error))
        return false;
    peers_start(&keeping->peers, campaign->arena, writer);

    writer->earlier.writers = writer->earlier.running = 1;
    keeping->timeline.arena = campaign->arena;
    timeline_note(&keeping->timeline, &writer->earlier, true);
    return gather_inputs(keeping, &inputs, error) && gather_findings(keeping, error) &&
           invocation_save(settings, writer_path(writer, "command").text, writer->staging.text,
                           error) &&
           save_figures(keeping, &writer->earlier, true, error);
}

static void take_news(void *context, JournalMark mark, const char *name) {
    CampaignFolder *keeping = context;
    Campaign *campaign = keeping->campaign;
    campaign->store.is_shared = true;
    if (mark == JOURNAL_FINDING)
        registry_take_up(&keeping->registry, name);
    else if (store_take_news(&campaign->store, name, mark == JOURNAL_ADDED))
        feed_add(&campaign->feed, path_format("%s/%s", campaign->store.folder.text, name).text,
                 OUTSIDE_FINDER);
}

/* Those of earlier runs too, since one may have been killed before it told of them. */
static void announce_findings(CampaignFolder *keeping) {
    for (size_t i = 0; i < keeping->registry.known.count; i++) {
        KnownFinding *known = keeping->registry.known.items[i];
        if (known->is_foreign || known->ignored || known->is_announced) continue;
        journal_note(&keeping->journal, JOURNAL_FINDING, known->finding.record.identity.id);
        known->is_announced = true;
    }
}

bool campaign_folder_save(CampaignFolder *keeping, Totals own, Error *error) {
    Campaign *campaign = keeping->campaign;
    bool is_last = campaign->ended;
    peers_read(&keeping->peers, is_last, take_news, keeping);
    campaign->store.is_shared |= keeping->peers.sum.totals.running;
    if (!campaign_collect(campaign, error)) return false;
    announce_findings(keeping);
    own.corpus_size = campaign->store.count;
    own.findings = keeping->registry.count;
    timeline_note(&keeping->timeline, &own, is_last);
    return journal_flush(&keeping->journal, error) && save_figures(keeping, &own, is_last, error) &&
           timeline_save(&keeping->timeline, writer_path(&keeping->writer, "timeline.jsonl").text,
                         error);
}

void campaign_folder_close(CampaignFolder *keeping) {
    writer_close(&keeping->writer);
}
