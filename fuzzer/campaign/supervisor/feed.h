/* The feed is the list of files that every worker must run: first the stored corpus and the seeds,
 * then each input that another worker finds. */
#pragma once

#include "fuzzer/base/listing.h"
#include "fuzzer/campaign/workers/worker.h"

enum { NO_FINDER = -1, OUTSIDE_FINDER = -2 /* another fuzzer that shares the folder */ };

typedef struct {
    const char *path;
    int finder; /* the worker that need not be sent it */
} FeedItem;

typedef struct {
    Arena *arena;
    ARRAY(FeedItem) list;
    size_t initial_count;
    Input buffer;
} Feed;

/* One worker's place in the feed. */
typedef struct {
    size_t next;
    size_t own_from; /* before this, it is sent its own finds too, as it has lost them */
} FeedCursor;

void feed_start(Feed *feed, Arena *arena, const Listing *initial, size_t largest_input);
void feed_add(Feed *feed, const char *path, int finder);

/* Sends the worker as much as its inbox takes. Returns whether more is waiting. */
bool feed_deliver(Feed *feed, FeedCursor *cursor, Worker *worker, int number);
