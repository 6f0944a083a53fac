#include "fuzzer/campaign/failure/failure_text.h"

#include "fuzzer/base/text.h"
#include "fuzzer/campaign/failure/fault_text.h"
#include "fuzzer/campaign/failure/stack.h"

static void print_argument(FILE *out, const char *word) {
    fputc(' ', out);
    text_print_word(out, word);
}

void replay_command_print(FILE *out, const Settings *settings, const char *path) {
    text_print_word(out, settings->program);
    fputs(" replay", out);
    print_argument(out, settings->target);
    print_argument(out, path);
    if (settings->sandbox) fputs(" --sandbox", out);
    if (settings->timeout != DEFAULT_TIMEOUT) fprintf(out, " --timeout %g", settings->timeout);
    if (settings->max_rss_mb != DEFAULT_MAX_RSS_MB)
        fprintf(out, " --max-rss %lu", settings->max_rss_mb);
    if (settings->max_steps != DEFAULT_MAX_STEPS)
        fprintf(out, " --max-steps %lu", settings->max_steps);
    if (*settings->suffix) print_argument(out, path_format("--suffix=%s", settings->suffix).text);
    if (settings->target_arguments.count) fputs(" --", out);
    for (size_t i = 0; i < settings->target_arguments.count; i++)
        print_argument(out, settings->target_arguments.items[i]);
    fputc('\n', out);
}

static void print_guest(FILE *out, const GuestTrace *guest) {
    const GuestStep *last = &guest->steps[0];
    fprintf(out, "\nThe guest was in unit 0x%lx at pc %lu, height %lu. Its last steps:\n",
            last->unit, last->pc, last->height);
    for (size_t i = MIN(guest->count, MAP_TRAIL); i-- > 0;) {
        const GuestStep *step = &guest->steps[i];
        Path opcode = *step->opcode_name
                          ? path_format("%-11.*s", MAP_OPCODE_NAME, step->opcode_name)
                          : path_format("opcode %-4u", step->opcode);
        fprintf(out, "    unit 0x%lx  pc %-5lu ", step->unit, step->pc);
        text_print(out, opcode.text);
        fprintf(out, " height %lu", step->height);
        if (step->line)
            text_print_line(out, "  %.*s:%u", (int)sizeof step->file, step->file, step->line);
        else
            fputc('\n', out);
    }
}

static void print_faults(FILE *out, const Failure *failure) {
    FaultPlan plan = failure_faults_by_name(failure);
    fputc('\n', out);
    text_print_line(out, "Injected faults (--faults %s):", fault_list_text(&plan).text);
    for (uint32_t i = 0; i < plan.count; i++)
        text_print_line(out, "    %s", fault_in_words(&failure->guest.faults[i]).text);
    if (failure_is_abort_at_fault(failure) && !*failure->assertion.own_message)
        text_print_line(out,
                        "The target aborted right after that. If it is meant to give up there, "
                        "fuzz with --faults -%s.",
                        failure_last_fault(failure));
}

void failure_print_details(FILE *out, const Failure *failure) {
    if (failure->guest.fault_count) print_faults(out, failure);
    if (*failure->guest.details) {
        fputc('\n', out);
        text_print_lines(out, failure->guest.details);
        fputc('\n', out);
    }
    if (*failure->reproducer.text) {
        fputs("\nAs a test:\n\n", out);
        text_print_lines(out, failure->reproducer.text);
    }
    if (failure->guest.count) print_guest(out, &failure->guest);
    if (!*failure->text) return;
    fputc('\n', out);
    stack_print_symbolized(out, failure->text);
}
