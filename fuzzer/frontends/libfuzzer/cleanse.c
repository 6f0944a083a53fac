/* -cleanse_crash=1: overwrites the bytes of a failing input that its bug does not need, so that an
 * input which holds someone's data can be shared. */
#include <string.h>

#include "fuzzer/base/clock.h"
#include "fuzzer/campaign/supervisor/replay_job.h"
#include "fuzzer/campaign/workers/children.h"
#include "fuzzer/frontends/libfuzzer/ending.h"
#include "fuzzer/frontends/libfuzzer/modes.h"

/* libFuzzer's replacements, in its order. */
enum { FILLER = ' ', OTHER_FILLER = 0xff };

typedef struct {
    ReplayJob replay; /* its input is the cleanest so far */
    const Flags *flags;
    Input draft;
    double started;
    bool is_broken; /* replay.error says why */
} Cleanser;

static bool goes_on(const Cleanser *cleanser) {
    double seconds = cleanser->replay.settings.seconds;
    return !cleanser->is_broken && !children_interruptions() &&
           (!seconds || clock_now() - cleanser->started < seconds);
}

static size_t count_original(const uint8_t *bytes, size_t size) {
    size_t count = 0;
    for (size_t i = 0; i < size; i++) count += bytes[i] != FILLER && bytes[i] != OTHER_FILLER;
    return count;
}

static bool save(Cleanser *cleanser) {
    return file_write_in_place(cleanser->flags->exact_artifact_path,
                               input_bytes(&cleanser->replay.input), &cleanser->replay.error);
}

/* Each gain is saved at once, since ClusterFuzz kills a slow run and takes what is there. */
static bool try_filling(Cleanser *cleanser, size_t at, size_t size, uint8_t filler) {
    ReplayJob *replay = &cleanser->replay;
    Input *draft = &cleanser->draft;
    draft->size = replay->input.size;
    memcpy(draft->data, replay->input.data, draft->size);
    memset(draft->data + at, filler, size);
    /* The artifact must fail alone, whatever earlier attempts have left in the process. */
    replayer_reset(replay->replayer);
    ReplayResult result = replayer_run(replay->replayer, input_bytes(draft), &replay->error);
    cleanser->is_broken |= result == REPLAY_ERROR;
    if (result != REPLAY_FAILED) return false;
    Identity hit = identify(&replay->replayer->failure);
    if (!identity_matches(&replay->bug, &hit)) return false;
    memset(replay->input.data + at, filler, size);
    cleanser->is_broken |= !save(cleanser);
    return true;
}

/* Most of an input is seldom needed, so a range is tried whole before its halves. Returns whether
 * any byte changed. */
static bool cleanse_range(Cleanser *cleanser, size_t at, size_t size) {
    if (!goes_on(cleanser) || !count_original(cleanser->replay.input.data + at, size)) return false;
    if (try_filling(cleanser, at, size, FILLER)) return true;
    if (size == 1) return try_filling(cleanser, at, size, OTHER_FILLER);
    bool changed = cleanse_range(cleanser, at, size / 2);
    return cleanse_range(cleanser, at + size / 2, size - size / 2) || changed;
}

static bool cleanse(Cleanser *cleanser, const char *path) {
    ReplayJob *replay = &cleanser->replay;
    if (!replay_job_open(replay, OUTPUT_KEPT)) return false;
    ReplayResult result = replay_job_run(replay, path);
    if (result == REPLAY_PASSED)
        fail(&replay->error, "%s does not make the target fail, so there is no bug to keep", path);
    if (result != REPLAY_FAILED) return false;
    replay->bug = identify(&replay->replayer->failure);
    cleanser->draft = arena_input(replay->arena, replay->input.capacity);
    /* A byte may be needed only as long as a later one is there. */
    while (cleanse_range(cleanser, 0, replay->input.size)) continue;
    return !cleanser->is_broken && !children_interruptions() && save(cleanser);
}

int mode_cleanse(const Flags *flags) {
    Cleanser cleanser = {{.settings = flags_settings(flags)}, flags, .started = clock_now()};
    ReplayJob *replay = &cleanser.replay;
    bool cleansed = cleanse(&cleanser, flags->paths.items[0]);
    replay_job_close(replay);
    if (!cleansed) return status_of_error(&replay->error);
    log_line("CLEANSE: %s keeps %zu of %zu bytes, and the bug: %s", flags->exact_artifact_path,
             count_original(replay->input.data, replay->input.size), replay->input.size,
             replay->bug.summary);
    artifact_tell_faults(flags, flags->exact_artifact_path, &replay->faults);
    return 0;
}
