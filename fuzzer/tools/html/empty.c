/* Why a section has nothing to show. Left unsaid, that could pass for good news. */
#include "fuzzer/tools/html/sections.h"

const char *why_no_charts(const Report *report) {
    (void)report;
    return "The campaign has recorded no coverage: its timeline is missing, no run has ended, or "
           "it ran with --feedback none.";
}

const char *why_no_findings(const Report *report) {
    return report_main_side(report)->view.totals.executions
               ? "The campaign has stored none: no input has failed, or those that did were "
                 "ignored."
               : "The campaign has not run any input yet.";
}

static const char *why_not_replayed(const Report *report) {
    if (report->problem) return "The corpus was not replayed; the top of this page says why.";
    return report->profile.totals.entries ? NULL
                                          : "No entry of the corpus passes with this target.";
}

const char *why_no_guest(const Report *report) {
    if (why_not_replayed(report)) return why_not_replayed(report);
    return report->profile.totals.input_is_program
               ? "Each input is a program of its own, so there is no one guest."
               : "The target reported no guest steps. Annotate it with LPC_STEP, or build it with "
                 "-flpc-auto.";
}

const char *why_no_frontier(const Report *report) {
    Range all = range_of_all(&report->profile);
    if (why_not_replayed(report) || all.begin == all.end) return why_no_guest(report);
    bool is_described = false, reaches_branch = false;
    for (const GuestInstruction *each = all.begin; each != all.end; each++) {
        if (each->is_passed_by_finding)
            return "Wherever the corpus goes only one way, a finding goes the other.";
        is_described |= each->is_described;
        reaches_branch |= each->is_branch && each->entries;
    }
    if (!is_described)
        return "The guest's branches are not known without lpc_describe, and no LPC_CMP was seen "
               "that never matched.";
    return reaches_branch ? "The corpus takes every branch that it reaches both ways."
                          : "The corpus reaches no instruction that is described as a branch.";
}

const char *why_no_host(const Report *report) {
    if (report->problem) return why_not_replayed(report);
    return report->profile.totals.edges
               ? "The target's edges have no table of addresses, or are all in libraries that it "
                 "loads with dlopen."
               : "The host is not instrumented: the target reports only its guest.";
}
