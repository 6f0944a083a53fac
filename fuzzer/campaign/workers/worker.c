#include "fuzzer/campaign/workers/worker.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "fuzzer/base/text.h"
#include "fuzzer/campaign/workers/children.h"
#include "instrument/modules.h"

enum { OUTPUT_CAPACITY = 1 << 20, OUTPUT_SHOWN_BYTES = 1 << 13 };

static const Worker *spare;

/* A file that cannot grow: a target that prints without end fills it and no more. */
static int create_output_file(void) {
    int file = memfd_create("output", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    if (file >= 0 && ftruncate(file, OUTPUT_CAPACITY) == 0) fcntl(file, F_ADD_SEALS, F_SEAL_GROW);
    return file;
}

/* A worker gets a copy in its own arena, because it must not map any other: a stray write by the
 * target could damage it. */
static TokenList *copy_dictionary(Arena *arena, const TokenList *dictionary) {
    TokenList *copy = ARENA_NEW(arena, TokenList, 1);
    for (size_t i = 0; i < dictionary->count; i++)
        ARRAY_PUSH(arena, copy, arena_copy_bytes(arena, dictionary->items[i]));
    return copy;
}

void worker_hide_from_children(const Worker *worker, bool hidden) {
    arena_hide_from_children(worker->arena, hidden);
    madvise(worker->map, sizeof *worker->map, hidden ? MADV_DONTFORK : MADV_DOFORK);
}

void worker_set_spare(const Worker *worker) {
    spare = worker;
}

bool worker_reserve(Worker *worker, Error *error) {
    *worker = (Worker){
        .arena = arena_create(error), .map = map_create_shared(), .output = create_output_file()};
    return (worker->arena && worker->map && worker->output >= 0) ||
           fail(error, "cannot reserve memory for a worker: %m. Is there a ulimit -v?");
}

bool worker_create(Worker *worker, WorkerPlan plan, Error *error) {
    if (!spare && !worker_reserve(worker, error)) return false;
    if (spare) *worker = *spare;
    spare = NULL;
    worker->plan = plan;
    Arena *arena = worker->arena;
    const Settings *settings = arena_copy(arena, plan.settings, sizeof *settings);
    size_t largest_message = channel_largest_message(settings->max_len);

    worker->map->canary = worker->map;
    worker->map->follow_guest = settings->follow_guest;
    worker->message = arena_input(arena, largest_message);
    worker->recorder = recorder_create(arena, settings->max_len);
    worker->channel = ARENA_NEW(arena, Channel, 1);
    worker->channel->inbox = worker->inbox = ring_create(arena, largest_message);
    worker->channel->outbox = worker->outbox = ring_create(arena, largest_message);
    worker->channel->run_limit = NO_RUN_LIMIT;
    sem_init(&worker->channel->inbox_bell, true, 0);
    worker->channel->received = arena_input(arena, settings->max_len);
    worker->evaluator =
        evaluator_create(arena, settings, worker->channel,
                         executor_create(arena, worker->recorder, settings->max_len));
    if (plan.role == ROLE_REPLAY)
        worker->listener = ARENA_NEW(arena, RunListener, 1);
    else
        worker->search =
            search_create(worker->evaluator, copy_dictionary(arena, plan.dictionary), plan.seed);
    worker_hide_from_children(worker, true);
    return true;
}

void worker_destroy(Worker *worker) {
    if (!worker->arena) return;
    worker_kill(worker);
    if (worker->output >= 0) close(worker->output);
    if (worker->map) map_destroy_shared(worker->map);
    arena_destroy(worker->arena);
    worker->arena = NULL;
}

bool worker_is_intact(const Worker *worker) {
    return recorder_is_intact(worker->recorder) && worker->channel->inbox == worker->inbox &&
           worker->map->canary == worker->map;
}

bool worker_lacks_edges(const Worker *worker) {
    return worker->recorder && worker->recorder->phase == PHASE_REFUSED &&
           !modules_edge_count(worker->map);
}

uint64_t worker_executions(const Worker *worker) {
    return recorder_is_intact(worker->recorder) ? worker->recorder->executions
                                                : worker->stopwatch.executions;
}

/* The target may have written over it. */
static bool is_well_formed(const Fault *fault) {
    unsigned length = 0;
    while (length < FAULT_NAME_SIZE - 1 && fault_name_allows(fault->name[length], length)) length++;
    return length && !fault->name[length] && fault->nth;
}

FaultPlan worker_past_faults(const Worker *worker, uint64_t age) {
    _Static_assert((int)MAP_PAST_RUNS >= (int)RECORDER_INPUTS,
                   "each recent input needs its faults");
    uint64_t serial = worker->recorder->executions - age;
    PastFaults past = worker->map->past_faults[serial % MAP_PAST_RUNS];
    bool is_usable = past.serial == serial && past.faults.count <= MOST_FAULTS;
    for (uint32_t i = 0; is_usable && i < past.faults.count; i++)
        is_usable = is_well_formed(&past.faults.faults[i]);
    return is_usable ? past.faults : (FaultPlan){0};
}

bool worker_reap(Worker *worker, int *status) {
    if (!worker->pid || !children_has_ended(worker->pid)) return false;
    *status = worker->status = children_end(worker->pid, worker->lifeline);
    worker->pid = 0;
    return true;
}

void worker_kill(Worker *worker) {
    if (worker->pid) children_end(worker->pid, worker->lifeline);
    worker->pid = 0;
}

char *worker_take_output(Worker *worker) {
    off_t end = lseek(worker->output, 0, SEEK_CUR);
    size_t size = MIN(MAX(end, 0), OUTPUT_SHOWN_BYTES);
    char *text = calloc(size + 1, 1);
    if (!text) abort();
    if (pread(worker->output, text, size, end - (off_t)size) < 0) text[0] = '\0';
    lseek(worker->output, 0, SEEK_SET);
    return text;
}

void worker_print_output(Worker *worker, FILE *out) {
    char *output = worker_take_output(worker);
    text_print_lines(out, output);
    free(output);
}
