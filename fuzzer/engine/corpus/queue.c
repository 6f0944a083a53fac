#include "fuzzer/engine/corpus/queue.h"

static void place(Queue *queue, Entry *entry, size_t position) {
    queue->by_effort.items[position] = entry;
    entry->heap_position = position;
}

/* An entry passes its equals on the way up, so an entry that was just added is at the top. */
static void settle(Queue *queue, Entry *entry, size_t at) {
    Entry **heap = queue->by_effort.items;
    for (; at > 0 && entry->effort <= heap[(at - 1) / 2]->effort; at = (at - 1) / 2)
        place(queue, heap[(at - 1) / 2], at);
    for (size_t child; (child = 2 * at + 1) < queue->by_effort.count; at = child) {
        child +=
            child + 1 < queue->by_effort.count && heap[child + 1]->effort < heap[child]->effort;
        if (entry->effort <= heap[child]->effort) break;
        place(queue, heap[child], at);
    }
    place(queue, entry, at);
}

void queue_add(Queue *queue, Arena *arena, Entry *entry) {
    ARRAY_PUSH(arena, &queue->by_age, entry);
    ARRAY_PUSH(arena, &queue->by_effort, entry);
    settle(queue, entry, queue->by_effort.count - 1);
}

void queue_remove(Queue *queue, Entry *entry) {
    size_t age = 0;
    while (queue_at_age(queue, age) != entry) age++;
    Entry **slot = &queue->by_age.items[--queue->by_age.count - age];
    bytes_move(slot, slot + 1, age * sizeof(Entry *));

    Entry *last = queue->by_effort.items[--queue->by_effort.count];
    if (last != entry) settle(queue, last, entry->heap_position);
}

void queue_add_effort(Queue *queue, Entry *entry, double effort) {
    entry->effort += effort;
    settle(queue, entry, entry->heap_position);
}
