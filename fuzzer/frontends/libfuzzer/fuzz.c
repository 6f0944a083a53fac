/* Fuzzing, with or without -fork: the campaign's front end for libFuzzer's users. */
#include <signal.h>
#include <unistd.h>

#include "fuzzer/base/clock.h"
#include "fuzzer/campaign/failure/identity.h"
#include "fuzzer/campaign/workers/children.h"
#include "fuzzer/campaign/workers/replayer.h"
#include "fuzzer/frontends/libfuzzer/corpus.h"
#include "fuzzer/frontends/libfuzzer/ending.h"
#include "fuzzer/frontends/libfuzzer/modes.h"

static const double flush_seconds = 0.1, first_pulse_seconds = 2;
static const double seconds_to_stop = 1; /* after SIGUSR1 */

typedef struct {
    Campaign campaign;
    const Flags *flags;
    Path temporary; /* where workers share finds when no folder is given */
    Figures shown;  /* in the last line */
    bool seeded, failed;
    int status;
    double last_flush, last_reload, next_pulse;
    ARRAY(Identity) bugs; /* that -fork went on after */
    size_t failures[FAILURE_KINDS];
} Fuzzing;

static Figures count_up(const Campaign *campaign) {
    const Store *store = &campaign->store;
    Figures figures = {.executions = jobs_executions(campaign),
                       .seconds = clock_now() - campaign->started,
                       .entries = store->held,
                       .entry_bytes = store->held_bytes,
                       .added = store->added};
    FOR_EACH_JOB (campaign) {
        const Worker *worker = &job->worker;
        if (worker_is_intact(worker)) coverage_raise(&figures.coverage, &worker->channel->coverage);
        figures.slowest = MAX(figures.slowest, worker->stopwatch.slowest);
        figures.memory = MAX(figures.memory, worker->memory);
        figures.peak_memory = MAX(figures.peak_memory, worker->peak_memory);
    }
    return figures;
}

static void show(Fuzzing *fuzzing, const char *event, Figures figures) {
    const size_t *failures = fuzzing->failures;
    fuzzing->shown = figures;
    if (fuzzing->flags->fork > 0)
        log_line("#%lu: cov: %lu ft: %lu corp: %zu exec/s: %lu oom/timeout/crash: %zu/%zu/%zu "
                 "time: %lus job: %lu dft_time: 0",
                 figures.executions, figures.coverage.edges, coverage_sum(&figures.coverage),
                 figures.entries, figures_speed(&figures), failures[FAILURE_OOM],
                 failures[FAILURE_TIMEOUT], failures[FAILURE_CRASH] + failures[FAILURE_LEAK],
                 (uint64_t)figures.seconds, fuzzing->campaign.settings.jobs);
    else if (fuzzing->flags->verbosity)
        log_event(event, &figures);
}

/* Our lines must not land in the middle of a sanitizer's report. */
static bool is_reporting(const Campaign *campaign) {
    const Recorder *recorder = campaign->jobs->worker.recorder;
    return campaign->output == OUTPUT_SHOWN && recorder->text_size && !recorder->is_noted;
}

static void await_report(const Campaign *campaign) {
    static const double longest_seconds = 10, poll_seconds = 0.005;
    double deadline = clock_now() + longest_seconds;
    pid_t pid = campaign->jobs->worker.pid;
    while (pid && is_reporting(campaign) && !children_has_ended(pid) && clock_now() < deadline)
        clock_sleep(poll_seconds);
}

static void take_seeded(Campaign *campaign, const Coverage *coverage) {
    Fuzzing *fuzzing = (Fuzzing *)campaign;
    if (fuzzing->seeded) return;
    fuzzing->seeded = true;
    Figures figures = count_up(campaign);
    figures.executions = 1 + campaign->feed.initial_count; /* the worker has run on */
    figures.coverage = *coverage;
    await_report(campaign);
    show(fuzzing, "INITED", figures);
}

/* One line stands for all the finds since the last. */
static bool flush(Fuzzing *fuzzing, Error *error) {
    if (!campaign_collect(&fuzzing->campaign, error)) return false;
    Figures figures = count_up(&fuzzing->campaign);
    const Figures *shown = &fuzzing->shown;
    if (fuzzing->seeded && figures.added > shown->added)
        show(fuzzing, figures.entries > shown->entries ? "NEW" : "REDUCE", figures);
    fuzzing->last_flush = clock_now();
    return true;
}

static bool tend(Campaign *campaign, Error *error) {
    Fuzzing *fuzzing = (Fuzzing *)campaign;
    double now = clock_now(), interval = (double)fuzzing->flags->reload;
    if (!fuzzing->seeded || fuzzing->failed || now - fuzzing->last_flush < flush_seconds)
        return true;
    if (is_reporting(campaign)) return true;
    if (!flush(fuzzing, error)) return false;
    if (*fuzzing->flags->stop_file && path_exists(fuzzing->flags->stop_file))
        campaign->stop_reason = "stopped by -stop_file";
    if (interval > 0 && now - fuzzing->last_reload >= interval) {
        if (corpus_reload(campaign)) show(fuzzing, "RELOAD", count_up(campaign));
        fuzzing->last_reload = now;
    }
    if (now - campaign->started >= fuzzing->next_pulse) {
        show(fuzzing, "pulse", count_up(campaign));
        fuzzing->next_pulse *= 2;
    }
    return true;
}

static bool goes_on_after(const Flags *flags, FailureKind kind) {
    return flags->fork > 0 && (kind == FAILURE_TIMEOUT ? flags->ignore_timeouts
                               : kind == FAILURE_OOM   ? flags->ignore_ooms
                                                       : flags->ignore_crashes);
}

/* Workers restart so fast that an artifact for every hit would fill the disk. So would one for
 * every variant, if a message quotes the input. */
static bool is_repeat(Fuzzing *fuzzing) {
    const Failure *failure = &fuzzing->campaign.failure;
    Identity hit = identify(failure);
    size_t variants = 0;
    for (size_t i = 0; i < fuzzing->bugs.count; i++) {
        if (identity_matches(&fuzzing->bugs.items[i], &hit)) return true;
        variants += identity_same_place(&fuzzing->bugs.items[i], &hit);
    }
    if (variants >= most_variants(failure->kind)) return true;
    ARRAY_PUSH(fuzzing->campaign.arena, &fuzzing->bugs, hit);
    return false;
}

/* Leaks are not checked after every run, so an earlier input may be the one that leaked. This runs
 * the recent inputs again to find it. */
static Bytes find_leaking_input(const Campaign *campaign, const Recorder *recorder, Bytes last) {
    Error ignored;
    Replayer *replayer = replayer_create(&campaign->settings, "", OUTPUT_DROPPED, &ignored);
    bool found = false;
    Bytes input;
    for (uint64_t age = 0; replayer && !found && recorder_past_input(recorder, age, &input); age++)
        found = replayer_run(replayer, input, &ignored) == REPLAY_FAILED &&
                replayer->failure.kind == FAILURE_LEAK;
    replayer_destroy(replayer);
    if (!found) log_line("INFO: an earlier input leaked, so the artifact may not reproduce it");
    return found ? input : last;
}

/* The user will run the artifact in a fresh process, which may reach more fault points before the
 * fault than the worker did. So they are counted again in one. */
static FaultPlan faults_in_fresh_process(const Campaign *campaign, Bytes input) {
    const Failure *failure = &campaign->failure;
    FaultPlan faults = failure_faults_by_name(failure);
    if (!faults.count) return faults;
    Error ignored;
    Replayer *replayer = replayer_create(&campaign->settings, "", OUTPUT_KEPT, &ignored);
    if (replayer) replayer->faults = failure_faults_by_context(failure);
    if (replayer && replayer_run(replayer, input, &ignored) == REPLAY_FAILED)
        faults = failure_faults_by_name(&replayer->failure);
    replayer_destroy(replayer);
    return faults;
}

static void report_failure(const Fuzzing *fuzzing, Worker *worker, Bytes input) {
    const Campaign *campaign = &fuzzing->campaign;
    const Failure *failure = &campaign->failure;
    bool was_printed = campaign->output == OUTPUT_SHOWN;
    if (!was_printed) worker_print_output(worker, log_stream());
    ending_report(fuzzing->flags, failure, worker->memory, was_printed);
    if (failure->kind == FAILURE_LEAK && worker->evaluator->executor->heap.late)
        input = find_leaking_input(campaign, worker->recorder, input);
    if (!failure->killed)
        artifact_write_failing(fuzzing->flags, ending_kind(failure), input,
                               faults_in_fresh_process(campaign, input));
}

/* A stop signal that is sent to a worker is meant for the whole campaign. So is SIGPIPE, if the
 * reader of our output has gone. */
static bool take_as_interruption(int status) {
    int number = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    return (number != SIGPIPE || log_has_lost_reader()) && children_take_as_interruption(number);
}

static bool take_failure(Campaign *campaign, Job *job, Bytes input, bool cut_short, Error *error) {
    (void)cut_short, (void)error;
    Fuzzing *fuzzing = (Fuzzing *)campaign;
    FailureKind kind = ending_kind(&campaign->failure);
    if (fuzzing->failed) return true;
    if (take_as_interruption(campaign->failure.status)) {
        campaign->stop_reason = "interrupted";
        return true;
    }
    fuzzing->failures[kind]++;
    if (goes_on_after(fuzzing->flags, kind)) {
        if (!is_repeat(fuzzing)) report_failure(fuzzing, &job->worker, input);
        return true;
    }
    report_failure(fuzzing, &job->worker, input);
    fuzzing->failed = true;
    fuzzing->status = ending_status(fuzzing->flags, &campaign->failure);
    campaign->stop_reason = "stopped at a finding";
    return true;
}

/* At the end of its time libFuzzer finishes the input in hand, which may yet be a timeout. */
static bool waits_for_workers(const Campaign *campaign) {
    const Fuzzing *fuzzing = (const Fuzzing *)campaign;
    int number = children_last_interruption();
    if (fuzzing->failed || (number && number != SIGUSR1 && number != SIGUSR2)) return false;
    return (!number && fuzzing->flags->fork <= 0) ||
           clock_now() < campaign->ended + seconds_to_stop;
}

/* Chooses the folder for new inputs. If the user gave none, one is needed only when several workers
 * must share them. */
static bool place_finds(Fuzzing *fuzzing, Error *error) {
    const Flags *flags = fuzzing->flags;
    const char *folder = flags->paths.count ? flags->paths.items[0] : NULL;
    if (folder && access(folder, W_OK) != 0) {
        log_line("WARNING: new inputs will not be saved, since %s cannot be written: %m", folder);
        folder = NULL;
    }
    if (!folder && flags->fork > 1) {
        if (!folder_make_temporary(&fuzzing->temporary, error)) return false;
        folder = fuzzing->temporary.text;
    }
    if (folder) corpus_store_in(&fuzzing->campaign.store, folder);
    return true;
}

static bool prepare(Fuzzing *fuzzing, const CoverageMap *map, Error *error) {
    Campaign *campaign = &fuzzing->campaign;
    const Flags *flags = fuzzing->flags;
    Listing seeds = {0};
    if (!campaign_open(campaign, error)) return false;
    if (*flags->dict && !campaign->dictionary.count)
        return fail(error, "ParseDictionaryFile: no line of %s is a token", flags->dict);
    if (*flags->dict && flags->verbosity)
        log_line("Dictionary: %zu entries", campaign->dictionary.count);
    if (flags->verbosity) log_start(&campaign->settings, map);

    if (!place_finds(fuzzing, error) || !corpus_open(campaign, flags, &seeds, error)) return false;
    log_seeds(&seeds, private_memory(getpid()));
    /* Under -fork there is no INITED line, and ClusterFuzz reads the log from this one on. */
    if (flags->fork > 0) log_line("INFO: -fork=%ld: fuzzing in separate process(s)", flags->fork);
    fuzzing->last_reload = clock_now();
    return true;
}

/* The target's exit handlers decide the status. LeakSanitizer's final check is one of them. */
static int status_at_exit(const Fuzzing *fuzzing) {
    const Worker *worker = &fuzzing->campaign.jobs->worker;
    if (fuzzing->flags->fork > 0 || worker->recorder->phase != PHASE_FINISHED) return 0;
    if (worker->status)
        artifact_write_failing(fuzzing->flags, FAILURE_CRASH, bytes_of_text(""), (FaultPlan){0});
    return worker->status;
}

static int conclude(Fuzzing *fuzzing) {
    const Flags *flags = fuzzing->flags;
    Figures figures = count_up(&fuzzing->campaign);
    int status = fuzzing->status;
    if (!fuzzing->failed && children_last_interruption()) {
        status = status_of_interruption(children_last_interruption());
    } else if (!fuzzing->failed) {
        show(fuzzing, "DONE", figures);
        if (flags->verbosity && flags->fork <= 0)
            log_line("Done %lu runs in %lu second(s)", figures.executions,
                     (uint64_t)figures.seconds);
        status = status_at_exit(fuzzing);
    }
    if (flags->fork > 0)
        log_line("INFO: exiting: %d time: %lus", WEXITSTATUS(status), (uint64_t)figures.seconds);
    if (flags->print_final_stats) log_final_stats(&figures);
    return status;
}

int mode_fuzz(const Flags *flags, const CoverageMap *map) {
    static const FrontEnd front_end = {take_failure, take_seeded, tend, waits_for_workers};
    static Fuzzing fuzzing;
    Campaign *campaign = &fuzzing.campaign;
    Error error;
    fuzzing.flags = flags;
    fuzzing.next_pulse = first_pulse_seconds;
    campaign->settings = flags_settings(flags);
    campaign->front_end = &front_end;
    campaign->output = flags->fork > 0 ? OUTPUT_KEPT : OUTPUT_SHOWN;
    campaign->scratch = "";
    bool ran = prepare(&fuzzing, map, &error) && campaign_supervise(campaign, &error) &&
               (fuzzing.failed ? campaign_collect(campaign, &error) : flush(&fuzzing, &error));
    if (*fuzzing.temporary.text) path_remove(fuzzing.temporary.text);
    return ran ? conclude(&fuzzing) : status_of_error(&error);
}
