#include "fuzzer/campaign/failure/fault_text.h"

#include <bsd/string.h>
#include <ctype.h>
#include <stdlib.h>

static bool is_name(const char *name) {
    size_t length = 0;
    while (fault_name_allows(name[length], length)) length++;
    return length && length < FAULT_NAME_SIZE && !name[length];
}

static bool add_pin(FaultPlan *pinned, const char *name, const char *number, Error *error) {
    char *end;
    uint64_t nth = strtoull(number, &end, 10);
    if (!isdigit((unsigned char)*number) || *end || !nth || nth > UINT32_MAX)
        return fail(error, "the points of %s are counted from 1, as in %s:212", name, name);
    if (pinned->count == MOST_FAULTS)
        return fail(error, "a run has at most %d faults", MOST_FAULTS);
    Fault *fault = &pinned->faults[pinned->count++];
    *fault = (Fault){.nth = nth};
    strlcpy(fault->name, name, sizeof fault->name);
    return true;
}

static bool add_name(FaultFilter *filter, const char *name, bool is_left_out, Error *error) {
    if (strcmp(name, "auto") == 0 || strcmp(name, "off") == 0)
        return fail(error, "%s must stand alone", name);
    if (filter->count && filter->are_only_ones == is_left_out)
        return fail(error, "list either the names to use, or with - those to leave out");
    if (filter->count == MOST_FAULT_NAMES)
        return fail(error, "a list has at most %d names", MOST_FAULT_NAMES);
    filter->are_only_ones = !is_left_out;
    strlcpy(filter->names[filter->count++], name, FAULT_NAME_SIZE);
    return true;
}

static bool add_item(Path item, FaultFilter *filter, FaultPlan *pinned, Error *error) {
    bool is_left_out = *item.text == '-';
    char *number = item.text + is_left_out;
    const char *name = strsep(&number, ":");
    if (!is_name(name))
        return fail(error, "a fault's name is 1 to %d letters, digits, - and _",
                    FAULT_NAME_SIZE - 1);
    if (number && is_left_out) return fail(error, "only a whole name can be left out");
    if (number ? filter->count : pinned->count)
        return fail(error, "give a number to every name, or to none");
    return number ? add_pin(pinned, name, number, error)
                  : add_name(filter, name, is_left_out, error);
}

bool fault_list_read(const char *list, const char *source, FaultFilter *filter, FaultPlan *pinned,
                     Error *error) {
    *filter = (FaultFilter){.are_only_ones = strcmp(list, "off") == 0};
    *pinned = (FaultPlan){0};
    if (filter->are_only_ones || strcmp(list, "auto") == 0) return true;
    for (const char *item = list;; item += strcspn(item, ",") + 1) {
        int length = (int)strcspn(item, ",");
        Error problem;
        if (!add_item(path_format("%.*s", length, item), filter, pinned, &problem))
            return fail(error, "%s cannot be '%s': %s", source, list, problem.text);
        if (!item[length]) return true;
    }
}

Path fault_list_text(const FaultPlan *plan) {
    Path list = {""};
    for (uint32_t i = 0; i < plan->count; i++)
        list = path_format("%s%s%s:%u", list.text, i ? "," : "", plan->faults[i].name,
                           plan->faults[i].nth);
    return list;
}

/* Names are the user's own. Only the one that lpcfuzz.h suggests for allocators has a meaning. */
static Path event_in_words(const Fault *fault) {
    if (strcmp(fault->name, "alloc") == 0) return path_format("allocation %u failed", fault->nth);
    return path_format("fault \"%s\" at its point %u", fault->name, fault->nth);
}

Path fault_in_words(const GuestFault *fault) {
    const GuestStep *step = &fault->step;
    Path event = event_in_words(&fault->by_name);
    if (!fault->in_guest) return event;
    Path opcode = *step->opcode_name ? path_format("%.*s", MAP_OPCODE_NAME, step->opcode_name)
                                     : path_format("opcode %u", step->opcode);
    return path_format("%s, during %s at %s %lu", event.text, opcode.text,
                       step->line ? "line" : "pc", step->line ? step->line : step->pc);
}
