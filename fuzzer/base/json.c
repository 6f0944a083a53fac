#include "fuzzer/base/json.h"

#include <errno.h>
#include <stdlib.h>

#include "fuzzer/base/files.h"
#include "fuzzer/base/text.h"

bool json_format_is_known(uint64_t format, const char *path, Error *error) {
    if (!format) return fail(error, "%s was not written by lpcfuzz: it has no format number", path);
    return format <= CAMPAIGN_FORMAT ||
           fail(error, "%s is in format %lu, from a newer lpcfuzz; upgrade to open it", path,
                format);
}

json_t *json_read(const char *path, Error *error) {
    json_error_t problem;
    json_t *json = NULL;
    FOR_EACH_TRY {
        errno = 0; /* damaged text sets none */
        if ((json = json_load_file(path, 0, &problem))) break;
    }
    if (!json)
        fail(error, "cannot read %s: %s%s", path, problem.text,
             json_error_code(&problem) == json_error_cannot_open_file
                 ? ""
                 : "; it is damaged, so move it away");
    if (!json || json_format_is_known(json_count_at(json, "format"), path, error)) return json;
    json_decref(json);
    return NULL;
}

char *json_file_text(json_t *json) {
    char *text = json_dumps(json, JSON_INDENT(2) | JSON_REAL_PRECISION(JSON_DIGITS)), *line;
    if (!text || asprintf(&line, "%s\n", text) < 0) abort();
    json_decref(json);
    free(text);
    return line;
}

bool json_write(const char *path, const char *staging, json_t *json, Error *error) {
    char *text = json_file_text(json);
    bool written = file_write(path, staging, bytes_of_text(text), error);
    free(text);
    return written;
}

json_t *json_text(const char *text) {
    char *escaped = text_escaped(text);
    json_t *json = json_string(escaped);
    free(escaped);
    return json;
}

const char *json_text_at(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

uint64_t json_count_at(const json_t *object, const char *key) {
    return MAX(json_integer_value(json_object_get(object, key)), 0);
}

double json_number_at(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}

void json_set_count(json_t *object, const char *key, uint64_t count) {
    json_object_set_new(object, key, json_integer((json_int_t)count));
}
