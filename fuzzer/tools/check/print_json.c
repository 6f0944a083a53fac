/* The result of a check as JSON. Scripts rely on these keys. */
#include "fuzzer/tools/check/diagnose.h"
#include "fuzzer/tools/check/slowness.h"

#define COUNT(number) ((json_int_t)(number))

static json_t *variations_json(const size_t counts[VARIATIONS]) {
    return json_pack("{s:I, s:I, s:I}", "run", COUNT(counts[VARIES_BY_RUN]), "process",
                     COUNT(counts[VARIES_BY_PROCESS]), "history", COUNT(counts[VARIES_BY_HISTORY]));
}

static json_t *finishing_json(const Totals *campaign) {
    if (!totals_know_finishing(campaign)) return json_null();
    return json_real(totals_finished_percent(campaign) / 100);
}

static json_t *text_or_null(const char *text) {
    return text ? json_text(text) : json_null();
}

/* clang-format off */
static json_t *site_json(const SiteFacts *site) {
    return json_pack("{s:o, s:i, s:o, s:I, s:I, s:o, s:I, s:I, s:I, s:I, s:I, s:I, s:b}",
        "file", json_text(site->file),
        "line", site->line,
        "macro", json_text(site->macro),
        "entries", COUNT(site->entries),
        "unstable", COUNT(site->unstable),
        "varies_by", variations_json(site->variations),
        "unstable_units", COUNT(site->unstable_units),
        "unstable_pcs", COUNT(site->unstable_pcs),
        "values", COUNT(site->values),
        "probes", COUNT(site->probes),
        "probes_with_new_unit", COUNT(site->probes_with_new_unit),
        "probes_with_new_value", COUNT(site->probes_with_new_value),
        "throttled", site->throttled);
}

static json_t *replay_json(const ReplayFacts *replay) {
    return json_pack("{s:I, s:I, s:f, s:I, s:I, s:I, s:o}",
        "entries", COUNT(replay->entries),
        "same", COUNT(replay->same),
        "share", share_of(replay->same, replay->entries),
        "same_but_for_counts", COUNT(replay->same_but_for_counts),
        "failed", COUNT(replay->failed),
        "unstable_edges", COUNT(replay->unstable_edges),
        "varies_by", variations_json(replay->variations));
}

static json_t *figures_json(const Facts *facts, bool healthy) {
    InputKind input = facts->campaign.input;
    return json_pack("{s:o, s:b, s:s?, s:{s:I, s:I}, s:I, s:f, s:f, s:f, s:o, s:I, s:{s:I, s:I, s:I}, s:b, s:o}",
        "target", json_text(facts->settings.target),
        "healthy", healthy,
        "input", input == INPUT_AUTO ? NULL : input_kind_names[input],
        "edges",
            "instrumented", COUNT(facts->total_edges),
            "reached", COUNT(facts->campaign.coverage.edges),
        "executions", COUNT(facts->campaign.executions),
        "seconds", facts->campaign.seconds,
        "speed", facts_speed(facts),
        "acceptance", totals_accepted_percent(&facts->campaign) / 100,
        "finishing", finishing_json(&facts->campaign),
        "probes", COUNT(facts->probes),
        "step_budget",
            "steps", COUNT(facts->settings.max_steps),
            "spent_by_entries", COUNT(facts->replay.spent_budget),
            "spent_by_probes", COUNT(facts->probes_spent_budget),
        "randomized", facts->randomized,
        "replay", replay_json(&facts->replay));
}

static json_t *interpreter_json(const Facts *facts) {
    const Survey *survey = &facts->survey;
    return json_pack("{s:b, s:I, s:I, s:b, s:b}",
        "assertions", facts_show_assertions(facts),
        "allocations", COUNT(survey->allocations),
        "guest_comparisons", COUNT(survey->guest_comparisons),
        "guest_branches", survey->guest_branches,
        "stalled", facts_show_stall(facts));
}

static json_t *hot_functions_json(const TimeProfile *time) {
    json_t *list = json_array();
    for (size_t i = 0; i < time->functions.count; i++) {
        const HotFunction *hot = &time->functions.items[i];
        json_array_append_new(list, json_pack("{s:o, s:o, s:o, s:f}",
            "name", json_text(hot->function.name),
            "origin", text_or_null(hot->function.origin),
            "caller", text_or_null(hot->caller),
            "share", hot->share));
    }
    return list;
}

static json_t *hot_calls_json(const TimeProfile *time) {
    json_t *list = json_array();
    for (size_t i = 0; i < time->calls.count; i++) {
        const HotCall *call = &time->calls.items[i];
        json_array_append_new(list, json_pack("{s:o, s:o, s:i, s:f}",
            "name", json_text(call->function.name),
            "origin", text_or_null(call->function.origin),
            "depth", call->depth,
            "share", call->share));
    }
    return list;
}

static json_t *time_json(const TimeProfile *time) {
    const StartUp *start_up = &time->start_up;
    if (!time->runs) return json_null();
    return json_pack("{s:I, s:I, s:f, s:{s:f, s:s?}, s:{s:s, s:f, s:f, s:b, s:o, s:f}, s:o, s:o}",
        "runs", COUNT(time->runs),
        "samples", COUNT(time->samples),
        "run_seconds", time->run_seconds,
        "waiting",
            "share", time->waiting_share,
            "for", time->waiting_share > 0 ? wait_names[time->wait_kind].word : NULL,
        "start_up",
            "input", start_up->is_of_empty_input ? "" : "\n",
            "seconds", start_up->seconds,
            "share", start_up->share,
            "dominates", start_up_dominates(start_up),
            "calls", text_or_null(start_up->calls),
            "calls_share", start_up->calls_share,
        "functions", hot_functions_json(time),
        "calls", hot_calls_json(time));
}
/* clang-format on */

static json_t *faults_json(const Survey *survey) {
    json_t *list = json_array();
    for (size_t i = 0; i < survey->fault_count; i++) {
        const FaultFacts *fault = &survey->faults[i];
        json_array_append_new(list,
                              json_pack("{s:o, s:I, s:I}", "name", json_text(fault->name), "points",
                                        COUNT(fault->points), "contexts", COUNT(fault->contexts)));
    }
    return list;
}

static json_t *diagnoses_json(const Diagnoses *diagnoses, bool problems) {
    json_t *list = json_array();
    for (size_t i = 0; i < diagnoses->list.count; i++) {
        const Diagnosis *diagnosis = &diagnoses->list.items[i];
        if (diagnosis->is_problem != problems) continue;
        json_t *site = diagnosis->site ? json_text(diagnosis->site->name) : json_null();
        json_array_append_new(list, json_pack("{s:s, s:o, s:o, s:s}", "kind", diagnosis->kind,
                                              "site", site, "text", json_text(diagnosis->text),
                                              "advice", diagnosis->advice));
    }
    return list;
}

void check_print_json(const Facts *facts, const Diagnoses *diagnoses) {
    json_t *json = figures_json(facts, !diagnoses->problems);
    json_t *failures = json_object(), *sites = json_array(), *functions = json_array();
    for (FailureKind kind = 0; kind < FAILURE_KINDS; kind++)
        json_set_count(failures, failure_kind_names[kind], facts->failures[kind]);
    FOR_EACH_SITE (facts) json_array_append_new(sites, site_json(site));
    for (size_t i = 0; i < facts->functions.count; i++) {
        const HostFunction *function = &facts->functions.items[i];
        json_array_append_new(functions, json_pack("{s:o, s:I}", "name", json_text(function->name),
                                                   "edges", COUNT(function->edges)));
    }
    json_object_set_new(json, "failures", failures);
    json_object_set_new(json, "sites", sites);
    json_object_set_new(json, "faults", faults_json(&facts->survey));
    json_object_set_new(json, "interpreter", interpreter_json(facts));
    json_object_set_new(json, "time", time_json(&facts->time));
    json_object_set_new(json, "unstable_functions", functions);
    json_object_set_new(json, "problems", diagnoses_json(diagnoses, true));
    json_object_set_new(json, "notes", diagnoses_json(diagnoses, false));
    json_dumpf(json, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(9));
    putchar('\n');
    json_decref(json);
}
