#include "fuzzer/campaign/storage/peers.h"

#include <string.h>

#include "fuzzer/base/clock.h"

/* The pause between two readings is this much for each writer. New inputs are urgent, while figures
 * are only displayed. */
static const double seconds_per_journal = 0.04, seconds_per_totals = 0.2;

static bool is_own(const Peers *peers, const char *folder) {
    return strcmp(folder, peers->writer->folder.text) == 0;
}

static bool is_due(const Peers *peers, double *last, double seconds_each) {
    if (clock_now() - *last < seconds_each * (double)peers->offsets.count) return false;
    *last = clock_now();
    return true;
}

void peers_read(Peers *peers, bool now, JournalReader *reader, void *context) {
    if (!now && !is_due(peers, &peers->last_read, seconds_per_journal)) return;
    FOR_EACH_FILE (writer, "%s/writers", peers->writer->root.text) {
        if (is_own(peers, writer.path.text)) continue;
        Cell *cell = table_put_text(&peers->offsets, peers->sum.arena, writer.path.text);
        off_t offset = (off_t)cell->value;
        journal_read(path_format("%s/journal", writer.path.text).text, &offset, reader, context);
        cell->value = offset;
    }
}

bool peers_add_up(Peers *peers, bool now) {
    if (!now && !is_due(peers, &peers->last_sum, seconds_per_totals)) return false;
    peers->sum.totals = (Totals){0};
    /* Our own folder is left out, because testing our own lock would release it. */
    FOR_EACH_FILE (writer, "%s/writers", peers->writer->root.text)
        if (!is_own(peers, writer.path.text)) sum_add_writer(&peers->sum, writer.path.text);
    return true;
}

void peers_start(Peers *peers, Arena *arena, const Writer *writer) {
    *peers = (Peers){.writer = writer, .sum.arena = arena};
    peers_read(peers, true, NULL, NULL);
    peers_add_up(peers, true);
}
