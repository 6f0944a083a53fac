#include "fuzzer/campaign/storage/warnings.h"

#include <string.h>

bool warnings_add(Warnings *warnings, Arena *arena, const char *text) {
    for (size_t i = 0; i < warnings->count; i++)
        if (strcmp(warnings->items[i], text) == 0) return false;
    ARRAY_PUSH(arena, warnings, arena_strdup(arena, text));
    return true;
}

json_t *warnings_to_json(const Warnings *warnings) {
    json_t *json = json_array();
    for (size_t i = 0; i < warnings->count; i++)
        json_array_append_new(json, json_text(warnings->items[i]));
    return json;
}

void warnings_add_json(Warnings *warnings, Arena *arena, const json_t *array) {
    for (size_t i = 0; i < json_array_size(array); i++) {
        const char *text = json_string_value(json_array_get(array, i));
        if (text) warnings_add(warnings, arena, text);
    }
}
