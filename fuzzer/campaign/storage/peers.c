#include "fuzzer/campaign/storage/peers.h"

#include <string.h>
#include <xxhash.h>

#include "fuzzer/base/clock.h"

/* Between readings, for each writer. Finds are urgent; figures are only for show. */
static const double seconds_per_journal = 0.04, seconds_per_totals = 0.2;

typedef struct {
    Peers *peers;
    JournalReader *reader;
    void *context;
} Reading;

static bool is_own(const Peers *peers, const char *folder) {
    return strcmp(folder, peers->writer->folder.text) == 0;
}

static void read_journal(void *context, const char *folder) {
    const Reading *reading = context;
    Peers *peers = reading->peers;
    if (is_own(peers, folder)) return;
    Cell *cell = table_put(&peers->offsets, peers->sum.arena, XXH3_64bits(folder, strlen(folder)));
    off_t offset = (off_t)cell->value;
    journal_read(path_format("%s/journal", folder).text, &offset, reading->reader,
                 reading->context);
    cell->value = offset;
}

static bool is_due(const Peers *peers, double *last, double seconds_each) {
    if (clock_now() - *last < seconds_each * (double)peers->offsets.count) return false;
    *last = clock_now();
    return true;
}

void peers_read(Peers *peers, bool now, JournalReader *reader, void *context) {
    if (now || is_due(peers, &peers->last_read, seconds_per_journal))
        writers_visit(peers->writer->root.text, read_journal, &(Reading){peers, reader, context});
}

/* Testing our own lock would release it. */
static void add_writer(void *context, const char *folder) {
    Peers *peers = context;
    if (!is_own(peers, folder)) sum_add_writer(&peers->sum, folder);
}

bool peers_add_up(Peers *peers, bool now) {
    if (!now && !is_due(peers, &peers->last_sum, seconds_per_totals)) return false;
    peers->sum.totals = (Totals){0};
    writers_visit(peers->writer->root.text, add_writer, peers);
    return true;
}

void peers_start(Peers *peers, Arena *arena, const Writer *writer) {
    *peers = (Peers){.writer = writer, .sum.arena = arena};
    peers_read(peers, true, NULL, NULL);
    peers_add_up(peers, true);
}
