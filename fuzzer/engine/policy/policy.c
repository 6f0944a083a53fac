#include "fuzzer/engine/policy/policy.h"

#include "fuzzer/engine/policy/tuning.h"
#include "instrument/mix.h"

const char *const input_kind_names[INPUT_KINDS] = {"auto", "data", "program"};

/* An ordinary library, or a fixed guest in a small interpreter. */
static const Policy data_policy = {INPUT_DATA, STRONG_QUEUES, FAVORED_SOLVER_WORK,
                                   .keeps_host_misses = true};

/* A fixed guest in a heavy host, such as a script in Lua. The host's edges vary with its collector
 * and its hash tables, and its comparisons far outnumber the guest's, so the guest leads. */
static const Policy heavy_host_policy = {INPUT_DATA, STRONG_QUEUES & ~QUEUE_BIT(QUEUE_EDGES),
                                         INTERPRETER_SOLVER_WORK, .guest_comparisons_only = true,
                                         .joins_lines = true};

/* The input is the guest program, so a pc means something else in each input. */
static const Policy program_policy = {INPUT_PROGRAM, STRONG_QUEUES, INTERPRETER_SOLVER_WORK,
                                      .keeps_host_misses = false};

static const Policy *choose_policy(const Classifier *classifier) {
    InputKind input = classifier->settings->input;
    if (input == INPUT_AUTO ? classifier->looks_like_program : input == INPUT_PROGRAM)
        return &program_policy;
    return classifier->looks_heavy && settings_use(classifier->settings, MECHANISM_GUEST)
               ? &heavy_host_policy
               : &data_policy;
}

void classifier_init(Classifier *classifier, Arena *arena, const Settings *settings) {
    *classifier = (Classifier){.arena = arena, .settings = settings};
    classifier->policy = *choose_policy(classifier);
}

/* In a fixed guest, each pc has one opcode. If many opcodes turn up at most pcs, the input is the
 * program. Only short steps forward count, because a state machine may pass its event as the
 * opcode: it reports many events in each state, but few of them advance it. */
void classifier_see_step(Classifier *classifier, const Mark *step) {
    if (step->pc - step->previous_pc - 1 >= LONGEST_INSTRUCTION ||
        classifier->seen.count >= MOST_REMEMBERED_STEPS)
        return;
    uint64_t place = mix(step->unit, step->previous_pc);
    classifier->places += table_add(&classifier->seen, classifier->arena, place);
    classifier->opcodes +=
        table_add(&classifier->seen, classifier->arena, mix(place, step->previous_opcode));
}

/* A run votes for a heavy host if the host compared many times for each guest step, and against if
 * it compared far less. Only a host that reports its guest's comparisons can be left aside. */
void classifier_see_logged_run(Classifier *classifier, const Run *run) {
    if (!run->guest_comparisons || run->steps < LEAST_VOTING_STEPS) return;
    uint64_t per_step = (run->comparisons - run->guest_comparisons) / run->steps;
    int votes = classifier->heavy_votes + (per_step >= HEAVY_STEP) - (per_step < HEAVY_STEP / 2);
    classifier->heavy_votes = MIN(MAX(votes, 0), MOST_HEAVY_VOTES);
}

/* Each guess takes more evidence to make than to keep, so that it does not flip back and forth. */
bool classifier_review(Classifier *classifier, bool replaying) {
    const Policy *before = choose_policy(classifier);
    uint64_t opcodes_per_place = PROGRAM_OPCODES_PER_PLACE >> classifier->looks_like_program;
    /* What a stored corpus is worth must not depend on the order in which it is read. */
    if (!replaying)
        classifier->looks_like_program =
            classifier->places >= LEAST_PROGRAM_PLACES &&
            classifier->opcodes >= opcodes_per_place * classifier->places;
    classifier->looks_heavy =
        classifier->heavy_votes >= (classifier->looks_heavy ? 1 : LEAST_HEAVY_VOTES);
    const Policy *after = choose_policy(classifier);
    if (after != before) classifier->policy = *after;
    return after != before;
}
