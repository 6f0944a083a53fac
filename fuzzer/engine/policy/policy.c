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

/* That program is text, and not bytecode. */
static const Policy source_policy = {INPUT_PROGRAM, STRONG_QUEUES, INTERPRETER_SOLVER_WORK,
                                     .is_source = true};

static const Policy *choose_policy(const Classifier *classifier) {
    InputKind input = classifier->settings->input;
    if (input == INPUT_AUTO ? classifier->looks_like_program : input == INPUT_PROGRAM)
        return classifier->looks_like_source && settings_use(classifier->settings, MECHANISM_TEXT)
                   ? &source_policy
                   : &program_policy;
    return classifier->looks_heavy && settings_use(classifier->settings, MECHANISM_GUEST)
               ? &heavy_host_policy
               : &data_policy;
}

void classifier_init(Classifier *classifier, Arena *arena, const Settings *settings) {
    *classifier = (Classifier){.arena = arena, .settings = settings};
    classifier->policy = *choose_policy(classifier);
}

/* In a fixed guest, each pc has one opcode. If most instructions share their pc with many other
 * opcodes, the input is the program. Only short steps forward count, because a state machine may
 * pass its event as the opcode: it reports many events in each state, but few of them advance it.
 */
void classifier_see_step(Classifier *classifier, const Mark *step) {
    if (step->pc - step->previous_pc - 1 >= LONGEST_INSTRUCTION ||
        classifier->seen.count >= MOST_REMEMBERED_STEPS)
        return;
    uint64_t place = mix(step->unit, step->previous_pc);
    if (!table_add(&classifier->seen, classifier->arena, mix(place, step->previous_opcode))) return;
    uint64_t others = table_put(&classifier->seen, classifier->arena, place)->value++;
    classifier->places += !others;
    classifier->instructions++;
    classifier->rivals += 2 * others;
}

/* Such a unit is named by its code. A fixed guest soon has no new ones, but nearly every new
 * program has. Then units are no longer named, so this guess has no evidence to be revised by. */
void classifier_see_guessed_step(Classifier *classifier, const Mark *step, uint64_t run) {
    if (classifier->units_follow_input || classifier->seen.count >= MOST_REMEMBERED_STEPS ||
        !table_add(&classifier->seen, classifier->arena, ~step->unit) ||
        classifier->last_unit_run == run)
        return;
    uint64_t faded = (run - classifier->last_unit_run) / RUNS_PER_NEW_UNIT;
    classifier->unit_runs += 1 - MIN(faded, classifier->unit_runs);
    classifier->last_unit_run = run;
    classifier->units_follow_input = classifier->unit_runs >= LEAST_UNIT_RUNS;
}

void classifier_see_find(Classifier *classifier, bool is_text) {
    classifier->text_votes = MIN(MAX(classifier->text_votes + (is_text ? 1 : -2), 0), MOST_VOTES);
}

/* A run votes for a heavy host if the host compared many times for each guest step, and against if
 * it compared far less. Only a host that reports its guest's comparisons can be left aside. */
void classifier_see_logged_run(Classifier *classifier, const Run *run) {
    if (!run->guest_comparisons || run->steps < LEAST_VOTING_STEPS) return;
    uint64_t per_step = (run_comparisons(run) - run->guest_comparisons) / run->steps;
    int votes = classifier->heavy_votes + (per_step >= HEAVY_STEP) - (per_step < HEAVY_STEP / 2);
    classifier->heavy_votes = MIN(MAX(votes, 0), MOST_VOTES);
}

void classifier_see_error(Classifier *classifier) {
    classifier->has_errors = true;
}

/* A tree walker may have no pc to report, and -flpc-auto may miss a dispatch. Errors still show
 * that the harness runs a guest, and with no pcs nothing suggests that the guest is fixed. */
static bool has_guest_without_pcs(const Classifier *classifier) {
    return classifier->has_errors && !classifier->places;
}

/* Each guess takes more evidence to make than to keep, so that it does not flip back and forth. */
bool classifier_review(Classifier *classifier, bool replaying) {
    /* What a stored corpus is worth must not depend on the order in which it is read. */
    if (replaying) return false;
    const Policy *before = choose_policy(classifier);
    uint64_t rivals_each = PROGRAM_RIVALS >> classifier->looks_like_program;
    classifier->looks_like_source =
        classifier->text_votes >= (classifier->looks_like_source ? 1 : LEAST_TEXT_VOTES);
    classifier->looks_like_program =
        classifier->units_follow_input ||
        (classifier->looks_like_source && has_guest_without_pcs(classifier)) ||
        (classifier->places >= LEAST_PROGRAM_PLACES &&
         classifier->rivals >= rivals_each * classifier->instructions);
    classifier->looks_heavy =
        classifier->heavy_votes >= (classifier->looks_heavy ? 1 : LEAST_HEAVY_VOTES);
    const Policy *after = choose_policy(classifier);
    if (after == before) return false;
    classifier->policy = *after;
    classifier->policy.avoids_errors =
        after->is_source && settings_use(classifier->settings, MECHANISM_ERRORS);
    return true;
}

/* A fixed guest has one opcode at each place. Clear evidence decides early; a suite whose tests are
 * much alike gives only a little, which counts once there will be no more. */
InputKind classifier_guess_from_samples(const Classifier *classifier, uint64_t accepted) {
    bool has_enough = accepted >= TELLING_SAMPLES;
    double least = has_enough ? LEAST_SAMPLED_OPCODES : CLEAR_SAMPLED_OPCODES;
    if (classifier->places >= LEAST_SAMPLED_PLACES &&
        (double)classifier->instructions >= least * (double)classifier->places)
        return INPUT_PROGRAM;
    if (!has_enough) return INPUT_AUTO;
    return has_guest_without_pcs(classifier) ? INPUT_PROGRAM : INPUT_DATA;
}
