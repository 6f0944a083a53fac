/* Parses a value, copies it, and prints and minifies it. */
#include <cjson/cJSON.h>
#include <stddef.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    cJSON *value = cJSON_ParseWithLength((const char *)data, size);
    if (!value) return 0;

    cJSON *copy = cJSON_Duplicate(value, 1);
    cJSON_free(cJSON_PrintUnformatted(copy));
    cJSON_Delete(copy);

    char *text = cJSON_Print(value);
    cJSON_Minify(text);
    cJSON_free(text);
    cJSON_Delete(value);
    return 0;
}
