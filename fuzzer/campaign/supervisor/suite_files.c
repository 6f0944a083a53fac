#include "fuzzer/campaign/supervisor/suite_files.h"

#include <string.h>

#include "fuzzer/base/clock.h"
#include "fuzzer/campaign/workers/replayer.h"
#include "fuzzer/engine/mutate/custom_mutator.h"
#include "fuzzer/engine/syntax/boundaries.h"
#include "fuzzer/engine/syntax/lexeme.h"

enum {
    SAMPLED_FILES = 32,
    SAMPLED_BYTES = 1 << 16, /* of each */
    MOST_SAMPLES = 4096,     /* one line in a hundred may be all that the target can run */
};

/* A sample that is slow tells nothing, and a slow target must not hold up the start. */
static const double sample_timeout = 0.1, sampling_seconds = 2;

typedef struct {
    Bytes texts[SAMPLED_FILES];
    size_t count;
} Samples;

static bool read_text(const ListedFile *file, Input *text) {
    return file_read(file->path, text, &(Error){{0}}) && looks_like_text(input_bytes(text)) &&
           !memchr(text->data, 0, MIN(text->size, LONGEST_PLAIN_SEED));
}

static Samples sample_long_texts(const Listing *seeds, Arena *arena) {
    Samples samples = {.count = 0};
    Input text = arena_input(arena, SAMPLED_BYTES);
    size_t count = seeds->list.count, stride = count / SAMPLED_FILES + 1;
    for (size_t first = 0; first < stride; first++)
        for (size_t i = first; i < count && samples.count < SAMPLED_FILES; i += stride)
            if (seeds->list.items[i].size > LONGEST_PLAIN_SEED &&
                read_text(&seeds->list.items[i], &text))
                samples.texts[samples.count++] = arena_copy_bytes(arena, input_bytes(&text));
    return samples;
}

static Bytes draw_statement(const Samples *samples, Rng *rng) {
    Bytes text = samples->texts[rng_below(rng, samples->count)];
    size_t begin = boundary_next_start(text, rng_below(rng, text.size));
    if (begin == text.size) begin = boundary_start(text, 0);
    if (begin == text.size) return bytes_slice(text, 0, 0);
    StatementEnds ends = boundary_ends(text, begin, LONGEST_PIECE);
    return bytes_slice(text, begin, ends.count ? ends.at[rng_below(rng, ends.count)] - begin : 0);
}

/* Whole files would tell little, as they may all stop at the same missing helper. So this runs
 * statements from all over them, and sees whether different opcodes turn up at the same pcs. */
static bool runs_as_programs(const Samples *samples, Settings settings, const char *scratch) {
    Error ignored; /* the campaign's own workers will meet it too, and report it */
    settings.max_len = MIN(settings.max_len ? settings.max_len : LONGEST_PIECE, LONGEST_PIECE);
    settings.timeout = MIN(settings.timeout, sample_timeout);
    settings.ignore_leaks = true;
    Replayer *replayer = replayer_create(&settings, scratch, OUTPUT_DROPPED, &ignored);
    Rng rng = rng_from_seed(0);
    InputKind kind = INPUT_AUTO;
    double deadline = 0;
    for (size_t runs = 1; replayer && kind == INPUT_AUTO && runs <= MOST_SAMPLES; runs++) {
        const Worker *worker = &replayer->worker;
        if (replayer_run(replayer, draw_statement(samples, &rng), &ignored) == REPLAY_ERROR) break;
        if (!worker_is_intact(worker)) break;
        kind = classifier_guess_from_samples(&worker->evaluator->feedback->classifier,
                                             runs - worker->channel->endings.rejected);
        if (runs == 1) deadline = clock_now() + sampling_seconds;
        if (clock_now() > deadline) break;
    }
    replayer_destroy(replayer);
    return kind == INPUT_PROGRAM;
}

static bool is_suite(const Listing *seeds, Arena *arena, const Settings *settings,
                     const char *scratch) {
    if (!settings_use(settings, MECHANISM_CUT) || settings->input == INPUT_DATA ||
        custom_mutator_exists())
        return false;
    Samples samples = sample_long_texts(seeds, arena);
    return samples.count &&
           (settings->input == INPUT_PROGRAM || runs_as_programs(&samples, *settings, scratch));
}

/* Small files go first, as the largest tend to be generated and to repeat themselves. The order is
 * a little different for each --seed, so that short campaigns do not all cut the same files. */
static void shuffle_nearby(SuiteFiles *suite, uint64_t seed) {
    Rng rng = rng_from_seed(seed);
    Bytes *texts = suite->texts.items;
    for (size_t i = 0; i < suite->texts.count; i++) {
        if (texts[i].size <= LONGEST_PLAIN_SEED) continue;
        size_t other = i + rng_log_below(&rng, suite->texts.count - i);
        Bytes text = texts[other];
        texts[other] = texts[i];
        texts[i] = text;
    }
}

void suite_files_take(SuiteFiles *suite, Listing *seeds, Arena *arena, const Settings *settings,
                      const char *scratch) {
    if (!is_suite(seeds, arena, settings, scratch)) return;
    listing_sort_by_size(seeds);
    Input text = arena_input(arena, seeds->largest);
    size_t kept = 0;
    seeds->largest = 0;
    for (size_t i = 0; i < seeds->list.count; i++) {
        ListedFile file = seeds->list.items[i];
        if (read_text(&file, &text)) {
            ARRAY_PUSH(arena, &suite->texts, arena_copy_bytes(arena, input_bytes(&text)));
            suite->largest = MAX(suite->largest, text.size);
        } else {
            seeds->list.items[kept++] = file;
            seeds->largest = MAX(seeds->largest, file.size);
        }
    }
    seeds->list.count = kept;
    arena_free(arena, text.data, text.capacity + COPY_SLACK);
    shuffle_nearby(suite, settings->seed);
}

void suite_files_deal(const SuiteFiles *suite, Worker *worker, size_t number, size_t workers) {
    for (size_t i = number; i < suite->texts.count; i += workers)
        search_add_suite_file(worker->search, suite->texts.items[i]);
}
