#include "fuzzer/tools/check/diagnose.h"

#include <stdarg.h>
#include <stdio.h>

#include "fuzzer/campaign/supervisor/uninstrumented.h"
#include "fuzzer/tools/check/imports.h"
#include "fuzzer/tools/check/slowness.h"

enum {
    FEWEST_PROBES = 32,
    MOST_FAIR_VALUES = 512, /* a site with no more than this soon stops finding new ones */
    FIRST_USES = 2,         /* lazy set-up changes one entry in each of the two orders of replay */
};

/* A "poor" figure is a problem; one that is only "low" or "high" gets a note. */
static const double tolerated_instability = 0.01, noisy_share = 1.0 / 3;
static const double poor_acceptance = 2, low_acceptance = 20; /* percent */
static const double poor_speed = 50;
static const double poor_budget_share = 0.5, high_budget_share = 0.05;

static const struct {
    const char *kind, *when, *advice;
} variations[VARIATIONS] = {
    [VARIES_BY_RUN] = {"varies-by-run", "from one run to the next",
                       "Look for the clock, random numbers, threads and heap addresses, and fix "
                       "them under LPC_FUZZ."},
    [VARIES_BY_PROCESS] = {"varies-by-process", "in another process",
                           "Look for an address or a hash seed. Use an index in place of an "
                           "address, and a fixed seed under LPC_FUZZ."},
    [VARIES_BY_HISTORY] = {"varies-by-history", "after other inputs",
                           "Reset globals, caches and random generators before each input, or "
                           "make a new interpreter for each. With -flpc-heap, lpc_heap_restore "
                           "resets the globals too."},
};

/* What to do about an LPC_STEP that finds too much depends on the kind of input. */
typedef struct {
    const char *unit, *noisy, *busy;
} NoiseAdvice;

static const NoiseAdvice advice_for_program = {
    .unit = "Pass 0 or the function's index as the unit, never a hash of the code.",
    .noisy = "Pass the instruction's offset and the stack's depth. If you do, lower --max-len.",
    .busy = "That is expected, since the input is the program.",
};

static const NoiseAdvice advice_for_data = {
    .unit = "Pass the function's index as the unit, never a hash of the code or of the input.",
    .noisy = "Pass the instruction's offset in its unit, and the stack's depth, never data.",
    .busy = "See that the height and opcode hold no data, or correct the guess: --input program.",
};

static const char small_state[] = "Report a small state in place of a hash or an unbounded number, "
                                  "or use LPC_MAX if more is better.";

__attribute__((format(printf, 3, 4))) static void add(Diagnoses *diagnoses, Diagnosis diagnosis,
                                                      const char *format, ...) {
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    diagnosis.text = arena_strdup(diagnoses->arena, text);
    diagnoses->problems += diagnosis.is_problem;
    ARRAY_PUSH(diagnoses->arena, &diagnoses->list, diagnosis);
}

static Variation commonest(const size_t counts[VARIATIONS]) {
    Variation found = 0;
    for (Variation variation = 0; variation < VARIATIONS; variation++)
        if (counts[variation] > counts[found]) found = variation;
    return found;
}

static void judge_stability(Diagnoses *diagnoses, const SiteFacts *site) {
    Variation variation = commonest(site->variations);
    Diagnosis diagnosis = {share_of(site->unstable, site->entries) > tolerated_instability,
                           variations[variation].kind, site,
                           .advice = variations[variation].advice};
    const char *what = "it reports something else";
    if (2 * site->unstable_units > site->unstable) {
        what = "its unit ids differ";
        diagnosis.kind = "unstable-unit";
        diagnosis.advice = "A unit must not be an address or a serial number. Use the function's "
                           "index, or lpc_unit_id of its name.";
    } else if (2 * site->unstable_pcs > site->unstable && variation == VARIES_BY_PROCESS) {
        what = "its pcs differ";
        diagnosis.kind = "unstable-pc";
        diagnosis.advice = "A pc must not be an address. Subtract the start of the unit's code.";
    }
    add(diagnoses, diagnosis, "%s %s, for %zu of %zu entries", what, variations[variation].when,
        site->unstable, site->entries);
}

bool site_is_probed(const SiteFacts *site) {
    return site->probes >= FEWEST_PROBES;
}

static bool is_often_new(const SiteFacts *site, size_t probes) {
    return site_is_probed(site) && share_of(probes, site->probes) >= noisy_share;
}

static void judge_noise(Diagnoses *diagnoses, const SiteFacts *site, InputKind input) {
    const NoiseAdvice *advice = input == INPUT_PROGRAM ? &advice_for_program : &advice_for_data;
    if (is_often_new(site, site->probes_with_new_unit))
        add(diagnoses, (Diagnosis){true, "unit-follows-input", site, .advice = advice->unit},
            "its unit id changes with the input: %zu of %zu one-byte changes gave a new one",
            site->probes_with_new_unit, site->probes);
    else if (is_often_new(site, site->probes_with_new_value) && site->values > MOST_FAIR_VALUES)
        add(diagnoses,
            (Diagnosis){true, "noisy", site, .advice = site->is_step ? advice->noisy : small_state},
            "it is noisy: %zu of %zu one-byte changes gave a new %s", site->probes_with_new_value,
            site->probes, site->is_step ? "pc or height" : "value");
    else if (site->throttled)
        add(diagnoses,
            (Diagnosis){false, "busy", site, .advice = site->is_step ? advice->busy : small_state},
            "it made new features so fast that the campaign throttled it");
}

/* Most guesses are expected to be silent or noisy, and the engine copes with that. */
static void judge_guess(Diagnoses *diagnoses, const SiteFacts *site) {
    if (site->is_step && share_of(site->unstable, site->entries) > tolerated_instability)
        add(diagnoses,
            (Diagnosis){false, "unstable-guess", site,
                        .advice =
                            "If the guest's own path varies, fix the clock and the hash seed. If "
                            "this is no guest's dispatch, build with -flpc-auto-exclude=FUNCTION."},
            "it reports something else %s, for %zu of %zu entries",
            variations[commonest(site->variations)].when, site->unstable, site->entries);
}

static void judge_sites(Diagnoses *diagnoses, const Facts *facts) {
    size_t written = 0, fired = 0, fired_guesses = 0;
    FOR_EACH_SITE (facts) {
        if (site_name_is_guess(site->name)) {
            judge_guess(diagnoses, site);
            fired_guesses += site_has_fired(site);
            continue;
        }
        written++;
        fired += site_has_fired(site);
        if (site->unstable) judge_stability(diagnoses, site);
        /* An unstable site always looks noisy too, which needs no second diagnosis. */
        if (share_of(site->unstable, site->entries) < noisy_share)
            judge_noise(diagnoses, site, facts->campaign.input);
    }
    if (!written && !fired_guesses)
        add(diagnoses,
            (Diagnosis){true, "no-annotations",
                        .advice = "Build with -flpc-auto, if you have not. It misses chains of if "
                                  "and virtual calls: there, put LPC_STEP where one instruction "
                                  "or node is run, and compile with lpcfuzz-cc or -DLPC_FUZZ."},
            "no annotation fired, so only the host's edges guide the search");
    else if (fired < written)
        add(diagnoses,
            (Diagnosis){!fired && !facts->survey.steps, "silent-sites",
                        .advice = "Give --seeds that get there, or more --time. See that the "
                                  "harness runs the guest."},
            "%zu of %zu sites never fired", written - fired, written);
}

static void judge_replay(Diagnoses *diagnoses, const ReplayFacts *replay) {
    size_t differing = replay->entries - replay->same - replay->failed;
    bool matters = share_of(differing, replay->entries) > tolerated_instability &&
                   (replay->unsettled || differing > FIRST_USES);
    Variation variation = commonest(replay->variations);
    if (differing)
        add(diagnoses,
            (Diagnosis){matters, "unstable-entries", .advice = variations[variation].advice},
            "%zu of %zu entries have other features %s; in %zu the host's edges differ", differing,
            replay->entries, variations[variation].when, replay->unstable_edges);
    if (replay->failed)
        add(diagnoses,
            (Diagnosis){share_of(replay->failed, replay->entries) > tolerated_instability,
                        "failing-entries",
                        .advice = "Use the campaign's build, arguments and limits. lpcfuzz replay "
                                  "shows why an input fails. If it passes alone, runs share state: "
                                  "with -flpc-heap, lpc_heap_restore resets globals too."},
            "%zu of %zu entries crash, hang or run out of memory", replay->failed, replay->entries);
}

static void judge_speed(Diagnoses *diagnoses, const Facts *facts, size_t failures) {
    Slowness cause = slowness_explain(facts);
    double speed = facts_speed(facts);
    if (facts_show_slowness(facts))
        add(diagnoses, (Diagnosis){speed < poor_speed && !failures, "slow", .advice = cause.advice},
            "the target runs only %.0f inputs a second; %s", speed, cause.text.text);
    else if (cause.kind)
        add(diagnoses, (Diagnosis){false, cause.kind, .advice = cause.advice}, "%s",
            cause.text.text);
}

static void judge_campaign(Diagnoses *diagnoses, const Facts *facts) {
    size_t failures = 0;
    for (FailureKind kind = 0; kind < FAILURE_KINDS; kind++) failures += facts->failures[kind];
    double acceptance = totals_accepted_percent(&facts->campaign);
    if (acceptance < low_acceptance)
        add(diagnoses,
            (Diagnosis){acceptance < poor_acceptance, "low-acceptance",
                        .advice = "Give valid --seeds and a --dict, skip checksums under "
                                  "LPC_FUZZ, or write a custom mutator."},
            "only %.1f%% of inputs are accepted", acceptance);
    judge_speed(diagnoses, facts, failures);
    if (failures)
        add(diagnoses,
            (Diagnosis){false, "failures",
                        .advice = facts->failures[FAILURE_TIMEOUT]
                                      ? "lpcfuzz run keeps and explains them. If a guest hangs, "
                                        "stop it when LPC_STEP is true."
                                      : "lpcfuzz run keeps and explains them."},
            "Runs that failed: %zu, of which %zu by hanging", failures,
            facts->failures[FAILURE_TIMEOUT]);
}

static void judge_budget(Diagnoses *diagnoses, const Facts *facts) {
    double share = share_of(facts->replay.spent_budget + facts->probes_spent_budget,
                            facts->replay.entries + facts->probes);
    if (share < high_budget_share) return;
    add(diagnoses,
        (Diagnosis){share >= poor_budget_share, "step-budget",
                    .advice = "If the guest needs more steps, raise --max-steps. If it loops "
                              "without end, lower that to save time."},
        "%.0f%% of inputs spend the budget of %lu steps", 100 * share, facts->settings.max_steps);
}

/* These are only notes, since a small interpreter may have nothing more to report. */
static void judge_interpreter(Diagnoses *diagnoses, const Facts *facts) {
    const Survey *survey = &facts->survey;
    if (!facts_show_assertions(facts))
        add(diagnoses,
            (Diagnosis){false, "no-assertions",
                        .advice = "Build without NDEBUG, and with the interpreter's own debugging "
                                  "checks. They catch bugs that crash nothing."},
            "assertions seem to be off: the target never calls the C library's handler");
    if (!survey->fault_count && 2 * survey->allocations >= survey->runs)
        add(diagnoses,
            (Diagnosis){false, "no-fault-points",
                        .advice =
                            "Build with -flpc-heap, and call lpc_heap_save after start-up. Or "
                            "start the allocator with: if (LPC_FAULT(\"alloc\")) return NULL; "
                            "and let LPC_FAULT(\"gc\") start a collection."},
            "the allocator has no fault point: %lu entries made %lu allocations, and reached no "
            "LPC_FAULT",
            survey->runs, survey->allocations);
    const Endings *endings = &facts->campaign.endings;
    if (facts->campaign.input == INPUT_PROGRAM && endings->finished && !endings->errors)
        add(diagnoses,
            (Diagnosis){false, "unreported-errors",
                        .advice = "Call LPC_ERROR() where a program ends in a run-time error or is "
                                  "cut off, so that the search learns to write ones that finish."},
            "none of %lu accepted programs reported an error", endings->finished);
    diagnoses->may_be_stuck = facts->campaign.input == INPUT_DATA && survey->guest_branches &&
                              !survey->guest_comparisons && facts_show_stall(facts);
    if (diagnoses->may_be_stuck)
        add(diagnoses,
            (Diagnosis){false, "unreported-comparisons",
                        .advice = "If the guest has code that is not reached, call LPC_CMP or "
                                  "LPC_CMP_BYTES where it compares numbers, strings or keys."},
            "the guest's comparisons go unreported, and the search stalled at %lu guest pcs",
            facts->campaign.coverage.guest_pcs);
}

static void judge_imports(Diagnoses *diagnoses, const Settings *settings) {
    const char *function = settings->sandbox ? NULL : imports_program_starter();
    if (!function) return;
    add(diagnoses,
        (Diagnosis){false, "no-sandbox",
                    .advice = "Add --sandbox, which also keeps it from sockets and from changing "
                              "your files."},
        "the target imports %s, so an input may run commands", function);
}

/* It is only a note, since a library may have been left out on purpose. */
static void judge_libraries(Diagnoses *diagnoses) {
    Uninstrumented found = uninstrumented_find(diagnoses->arena);
    for (size_t i = 0; i < found.count; i++)
        add(diagnoses,
            (Diagnosis){false, "uninstrumented-library", .advice = UNINSTRUMENTED_ADVICE "."}, "%s",
            found.items[i]);
}

Diagnoses diagnose(const Facts *facts) {
    Diagnoses diagnoses = {.arena = facts->arena};
    if (!facts->instrumented) {
        add(&diagnoses,
            (Diagnosis){true, "no-edges",
                        .advice = "Compile its sources with lpcfuzz-cc; linking is not enough."},
            "none of the target's code is instrumented");
        return diagnoses;
    }
    /* If no entry ran to its end, nothing is known of the sites. */
    if (facts->replay.failed < facts->replay.entries) judge_sites(&diagnoses, facts);
    judge_replay(&diagnoses, &facts->replay);
    judge_campaign(&diagnoses, facts);
    judge_budget(&diagnoses, facts);
    judge_imports(&diagnoses, &facts->settings);
    judge_libraries(&diagnoses);
    /* An interpreter without edges, such as CPython, is not the user's to build. */
    if (facts->survey.steps && facts->total_edges) judge_interpreter(&diagnoses, facts);
    if (!facts->randomized)
        add(&diagnoses,
            (Diagnosis){false, "fixed-addresses",
                        .advice = "Link with -pie, and check with address randomization on."},
            "the target had the same address in each process, so an id made from one may pass");
    return diagnoses;
}
