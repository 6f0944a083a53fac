#include "fuzzer/campaign/findings/finding_report.h"

#include <stdlib.h>

#include "fuzzer/base/text.h"
#include "fuzzer/campaign/failure/failure_text.h"

#define FOUND "Found by lpcfuzz "
#define HITS "It was hit "
#define REPLAY "To replay it:"

enum { SHOWN_INPUT_BYTES = 512, SHOWN_TEXT_BYTES = 8192 };

static FILE *open_text(char **text, size_t *size) {
    FILE *out = open_memstream(text, size);
    if (!out) abort();
    return out;
}

/* Whether printing the input as it is shows all of it, and spares the reader some escapes. */
static bool is_better_as_text(Bytes input) {
    if (input.size > SHOWN_TEXT_BYTES) return false;
    char *text = strndup((const char *)input.data, input.size), *shown, *literal;
    size_t shown_size, literal_size;
    if (!text) abort();
    FILE *out = open_text(&shown, &shown_size);
    text_print_lines(out, text);
    fclose(out);
    out = open_text(&literal, &literal_size);
    text_print_literal(out, input, SHOWN_INPUT_BYTES);
    fclose(out);
    bool is_better = strlen(text) == input.size && shown_size == input.size &&
                     text[strspn(text, " \t\n")] && literal_size != input.size + strlen("\"\"");
    free(text), free(shown), free(literal);
    return is_better;
}

static void print_input(FILE *out, const Finding *finding) {
    Bytes input = finding->input;
    fprintf(out, "\nInput, %zu byte%s", input.size, input.size == 1 ? "" : "s");
    if (finding->record.first_size > input.size)
        fprintf(out, ", minimized from %zu", finding->record.first_size);
    if (is_better_as_text(input)) {
        fprintf(out, ":\n--------\n%.*s%s--------\n", (int)input.size, input.data,
                input.data[input.size - 1] == '\n' ? "" : "\n");
        return;
    }
    fputs(":\n    ", out);
    text_print_literal(out, input, SHOWN_INPUT_BYTES);
    fputc('\n', out);
}

static void print_state(FILE *out, const FindingRecord *record) {
    fprintf(out, "%s\n", reproduction_sentences[record->reproduction]);
    if (record->hits == 1) fputs(HITS "once.\n", out);
    if (record->hits > 1) fprintf(out, HITS "%lu times.\n", record->hits);
}

char *finding_report(const FindingFolder *folder, const Finding *finding) {
    const FindingRecord *record = &finding->record;
    char *text;
    size_t size;
    FILE *out = open_text(&text, &size);
    text_print_line(out, "%s: %s", failure_kind_names[record->kind], record->identity.summary);
    fprintf(out, "\n" FOUND "%s after %.2f s and %lu executions.\n", LPCFUZZ_VERSION,
            record->seconds, record->executions);
    print_state(out, record);
    fputs("\n" REPLAY "\n    ", out);
    const char *replayed = finding_has_history(record) ? "history" : "input";
    replay_command_print(out, folder->settings,
                         finding_path(folder, record->identity.id, replayed).text);
    print_input(out, finding);
    failure_print_details(out, finding->failure);
    if (finding->output && *finding->output) {
        fputs("\nThe target printed:\n", out);
        text_print_lines(out, finding->output);
    }
    fclose(out);
    return text;
}

static bool tells_state(const char *line) {
    for (size_t i = 0; i < REPRODUCTION_COUNT; i++)
        if (starts_with(line, reproduction_sentences[i])) return true;
    return starts_with(line, HITS);
}

char *finding_report_restated(const char *path, const FindingRecord *record) {
    FILE *in = fopen(path, "re");
    if (!in) return NULL;
    char *text, *line = NULL;
    size_t size, room;
    FILE *out = open_text(&text, &size);
    for (bool is_in_head = true; getline(&line, &room, in) > 0;) {
        is_in_head &= !starts_with(line, REPLAY);
        if (is_in_head && (tells_state(line) || (*line == '\n' && !ftell(out)))) continue;
        fputs(line, out);
        if (is_in_head && starts_with(line, FOUND)) print_state(out, record);
    }
    free(line);
    fclose(in);
    fclose(out);
    return text;
}
