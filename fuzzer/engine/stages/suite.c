#include "fuzzer/engine/stages/suite.h"

#include "fuzzer/engine/stages/cutter.h"

typedef enum { PASS_SHORT, PASS_CUT, PASS_LONG, PASSES } Pass;

typedef struct {
    Bytes text;
    bool finishes; /* when it is run whole */
    unsigned deaths;
} SuiteFile;

struct Suite {
    StageContext *context;
    Cutter *cutter;
    ARRAY(SuiteFile) files;
    Pass pass;
    size_t next_file;
    SuiteFile *file; /* the one that was last taken */
    bool is_cutting, is_running, has_died;
    uint64_t work;
};

Suite *suite_create(StageContext *context) {
    Suite *suite = ARENA_NEW(context->evaluator->arena, Suite, 1);
    *suite = (Suite){context, cutter_create(context), .pass = PASSES};
    return suite;
}

void suite_add_file(Suite *suite, Bytes text) {
    Arena *arena = suite->context->evaluator->arena;
    ARRAY_PUSH(arena, &suite->files, ((SuiteFile){.text = arena_copy_bytes(arena, text)}));
    suite->pass = PASS_SHORT;
}

static void take_file(Suite *suite, SuiteFile *file) {
    bool is_short = file->text.size <= LONGEST_PLAIN_SEED;
    suite->file = file;
    if (suite->pass == PASS_CUT) {
        suite->is_cutting = !file->finishes;
        if (suite->is_cutting) cutter_start(suite->cutter, file->text);
    } else if (is_short == (suite->pass == PASS_SHORT) && !file->deaths) {
        file->finishes = cutter_try_whole(suite->cutter, file->text);
    }
}

static void step(Suite *suite) {
    if (suite->pass == PASS_CUT && seeding_is_over(suite->context)) {
        suite->is_cutting = false;
        suite->next_file = suite->files.count;
    }
    if (suite->is_cutting) {
        suite->is_cutting = suite->file->deaths < DEATHS_PER_FILE && cutter_step(suite->cutter);
    } else if (suite->next_file < suite->files.count) {
        take_file(suite, &suite->files.items[suite->next_file++]);
    } else {
        suite->pass++;
        suite->next_file = 0;
    }
}

/* Short files go before all mutation, as other seeds do, unless they have begun to hang or crash.
 * A campaign of no runs has nothing to share the work with. Past the limit on runs, cutting ends,
 * but every file is still run whole. */
static bool is_due(const Suite *suite) {
    const StageContext *context = suite->context;
    if (suite->pass == PASSES || context->evaluator->channel->stop || has_abandoned_run)
        return false;
    return search_is_over(context) || (suite->pass == PASS_SHORT && !suite->has_died) ||
           (double)suite->work <= SUITE_SHARE * (double)context->evaluator->work + SUITE_HEAD_START;
}

void suite_advance(Suite *suite) {
    Evaluator *evaluator = suite->context->evaluator;
    while (is_due(suite)) {
        uint64_t start = evaluator->work;
        suite->is_running = true;
        step(suite);
        suite->is_running = false;
        suite->work += evaluator->work - start;
    }
}

void suite_recover(Suite *suite) {
    if (!suite->is_running) return;
    suite->is_running = false;
    suite->has_died = true;
    suite->file->deaths++;
    suite->work += WORK_PER_SUITE_DEATH;
    suite->context->evaluator->work += WORK_PER_SUITE_DEATH;
}
