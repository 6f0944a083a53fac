/* The entries of one queue, by age and by the effort spent on them. */
#pragma once

#include "fuzzer/base/arena.h"
#include "fuzzer/engine/corpus/entry.h"

/* All zeros is an empty one. */
typedef struct {
    ARRAY(Entry *) by_age;
    ARRAY(Entry *) by_effort; /* a heap */
} Queue;

void queue_add(Queue *queue, Arena *arena, Entry *entry);
void queue_remove(Queue *queue, Entry *entry);
void queue_add_effort(Queue *queue, Entry *entry, double effort);

static inline size_t queue_size(const Queue *queue) {
    return queue->by_age.count;
}

static inline Entry *queue_least_tried(const Queue *queue) {
    return queue->by_effort.items[0];
}

/* Age 0 is the newest. */
static inline Entry *queue_at_age(const Queue *queue, size_t age) {
    return queue->by_age.items[queue->by_age.count - 1 - age];
}
