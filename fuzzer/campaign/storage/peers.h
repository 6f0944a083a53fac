/* Follows the journals and figures of the other writers of a campaign folder.
 *
 * Every writer reads every other. So the more there are, the less often each is read. */
#pragma once

#include "fuzzer/base/table.h"
#include "fuzzer/campaign/storage/journal.h"
#include "fuzzer/campaign/storage/writer.h"

typedef struct {
    const Writer *writer;
    Table offsets;              /* by a writer's folder: how far its journal has been read */
    double last_read, last_sum; /* by clock_now */
    Sum sum;                    /* of their figures */
} Peers;

/* Call before listing the corpus: whatever comes later is then in a journal. */
void peers_start(Peers *peers, Arena *arena, const Writer *writer);

/* Passes on their journals' new lines, if it is time to, or `now`. */
void peers_read(Peers *peers, bool now, JournalReader *reader, void *context);

/* Brings the sum up to date, if it is time to, or `now`. Returns whether it did. */
bool peers_add_up(Peers *peers, bool now);
