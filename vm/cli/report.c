#include "vm/cli/report.h"

#include <inttypes.h>
#include <jansson.h>

#include "vm/disassemble.h"

/* Takes the document. Jansson passes a failed allocation along as NULL, which fails here. */
static bool print_json(json_t *document) {
    bool printed = json_dumpf(document, stdout, 0) == 0 && putchar('\n') != EOF;
    json_decref(document);
    return printed;
}

bool report_verified(uint32_t max_depth, bool json) {
    if (!json) return printf("ok: max depth %u\n", max_depth) > 0;
    return print_json(
        json_pack("{sb sI s[]}", "ok", true, "max_depth", (json_int_t)max_depth, "errors"));
}

bool report_refused_json(const Diagnostic *why) {
    return print_json(json_pack("{sb sn s[s]}", "ok", false, "max_depth", "errors", why->text));
}

static json_t *stack_json(const Word *stack, uint32_t height) {
    json_t *array = json_array();
    for (uint32_t i = 0; i < height; i++) {
        if (json_array_append_new(array, json_string(word_format(stack[i]).digits)) == 0) continue;
        json_decref(array);
        return NULL;
    }
    return array;
}

static json_t *storage_json(const Storage *storage) {
    json_t *object = json_object();
    for (uint32_t i = 0; i < storage->count; i++) {
        const Slot *slot = &storage->slots[i];
        if (word_is_zero(slot->value)) continue;
        json_t *value = json_string(word_format(slot->value).digits);
        if (json_object_set_new(object, word_format(slot->key).digits, value) == 0) continue;
        json_decref(object);
        return NULL;
    }
    return object;
}

static void print_stack(const Word *stack, uint32_t height, FILE *out) {
    fputc('[', out);
    for (uint32_t i = 0; i < height; i++)
        fprintf(out, "%s%s", i ? " " : "", word_format(stack[i]).digits);
    fputc(']', out);
}

static void print_storage(const Storage *storage) {
    const char *separator = "";
    putchar('{');
    for (uint32_t i = 0; i < storage->count; i++) {
        const Slot *slot = &storage->slots[i];
        if (word_is_zero(slot->value)) continue;
        printf("%s%s=%s", separator, word_format(slot->key).digits,
               word_format(slot->value).digits);
        separator = " ";
    }
    putchar('}');
}

bool report_run(const RunResult *result, const Storage *storage, bool json) {
    const char *status = machine_status_name(result->status);
    if (json)
        return print_json(json_pack(
            "{ss so so sI}", "status", status, "stack", stack_json(result->stack, result->height),
            "storage", storage_json(storage), "gas_used", (json_int_t)result->gas_used));
    printf("status:   %s\nstack:    ", status);
    print_stack(result->stack, result->height, stdout);
    printf("\nstorage:  ");
    print_storage(storage);
    return printf("\ngas used: %" PRIu64 "\n", result->gas_used) > 0;
}

void report_step(void *context, uint32_t pc, const Word *stack, uint32_t height) {
    const Trace *trace = context;
    fprintf(trace->out, "%5u  ", pc);
    print_stack(stack, height, trace->out);
    fputs("  ", trace->out);
    disassemble_instruction(trace->program, pc, trace->out);
    fputc('\n', trace->out);
}
