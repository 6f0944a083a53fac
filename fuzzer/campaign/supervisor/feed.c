#include "fuzzer/campaign/supervisor/feed.h"

void feed_add(Feed *feed, const char *path, int finder) {
    ARRAY_PUSH(feed->arena, &feed->list, ((FeedItem){arena_strdup(feed->arena, path), finder}));
}

void feed_start(Feed *feed, Arena *arena, const Listing *initial, size_t largest_input) {
    *feed = (Feed){.arena = arena, .initial_count = initial->list.count};
    feed->buffer = arena_input(arena, largest_input);
    for (size_t i = 0; i < initial->list.count; i++)
        ARRAY_PUSH(arena, &feed->list, ((FeedItem){initial->list.items[i].path, NO_FINDER}));
}

bool feed_deliver(Feed *feed, FeedCursor *cursor, Worker *worker, int number) {
    enum { BATCH = 2048 }; /* so that the supervisor gets back to its other duties */
    size_t end = MIN(feed->list.count, cursor->next + BATCH);
    for (; cursor->next < end; cursor->next++) {
        const FeedItem *item = &feed->list.items[cursor->next];
        if (item->finder == number && cursor->next >= cursor->own_from) continue;
        Error error;
        if (!file_read(item->path, &feed->buffer, &error)) {
            /* A find that is gone was replaced, and its replacement is further on. */
            if (item->finder == NO_FINDER && number == 0) notice("skipping a seed: %s", error.text);
        } else if (!ring_put(worker->inbox, MESSAGE_REPLAY, input_bytes(&feed->buffer))) {
            break;
        }
    }
    if (cursor->next >= MAX(feed->initial_count, cursor->own_from))
        worker->channel->all_sent = true;
    return cursor->next < feed->list.count;
}
