#include "fuzzer/tools/ui/never_entered.h"

#include <string.h>

#include "fuzzer/base/text.h"
#include "fuzzer/campaign/storage/functions.h"

enum { SHOWN_REASONS = 6, SHOWN_NAMES = 3 };

/* Gives an object that has an array of functions for each reason. */
static json_t *group_by_reason(const json_t *functions) {
    json_t *groups = json_object();
    for (size_t i = 0; i < json_array_size(functions); i++) {
        json_t *function = json_array_get(functions, i);
        const char *reason = json_text_at(function, "reason");
        if (!json_object_get(groups, reason)) json_object_set_new(groups, reason, json_array());
        json_array_append(json_object_get(groups, reason), function);
    }
    return groups;
}

static const char *commonest_reason(json_t *groups) {
    const char *reason, *commonest = NULL;
    size_t most = 0;
    json_t *group;
    json_object_foreach (groups, reason, group) {
        if (json_array_size(group) > most) most = json_array_size(group), commonest = reason;
    }
    return commonest;
}

/* Returns how many functions it named. */
static size_t print_group(const char *reason, const json_t *group) {
    size_t count = json_array_size(group), shown = MIN(count, SHOWN_NAMES);
    const char *message = json_text_at(json_array_get(group, 0), "message");
    text_print_line(stdout, "  %s%s%s", reason, *message ? ": " : "", message);
    for (size_t i = 0; i < shown; i++) {
        fputs(i ? ", " : "    ", stdout);
        text_print(stdout, json_text_at(json_array_get(group, i), "name"));
    }
    if (count > shown) printf(" and %zu more", count - shown);
    putchar('\n');
    return shown;
}

void never_entered_print(const char *campaign_folder) {
    Path path = path_format("%s/" FUNCTIONS_FILE, campaign_folder);
    json_t *json = json_read(path.text, &(Error){{0}});
    if (!json) return;
    const json_t *missed = json_object_get(json, "never_entered");
    size_t count = json_array_size(missed), named = 0;
    printf("Entered: %lu of %lu public functions and methods\n", json_count_at(json, "entered"),
           json_count_at(json, "public"));
    if (count) printf("Never entered: %zu\n", count);
    json_t *groups = group_by_reason(missed);
    const char *reason;
    for (size_t i = 0; i < SHOWN_REASONS && (reason = commonest_reason(groups)); i++) {
        named += print_group(reason, json_object_get(groups, reason));
        json_object_del(groups, reason);
    }
    if (named < count) text_print_line(stdout, "  %s lists them all", path.text);
    json_decref(groups);
    json_decref(json);
}
