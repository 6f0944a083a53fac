/* The JSON files of a campaign folder. */
#pragma once

#include <jansson.h>
#include <stdint.h>

#include "fuzzer/base/error.h"

/* Every file has this as its "format". A change that an older lpcfuzz would misread raises it. */
enum { CAMPAIGN_FORMAT = 1 };

enum { JSON_DIGITS = 13 }; /* a date, to the millisecond */

bool json_format_is_known(uint64_t format, const char *path, Error *error);

/* NULL if the file is unreadable, damaged or of a later format. */
json_t *json_read(const char *path, Error *error);

/* Releases it, and gives the text of its file for the caller to free. */
char *json_file_text(json_t *json);

/* Writes it atomically, and releases it. */
bool json_write(const char *path, const char *staging, json_t *json, Error *error);

/* A string from any bytes, escaped as for a terminal. */
json_t *json_text(const char *text);

/* Empty or 0 if the key is missing. */
const char *json_text_at(const json_t *object, const char *key);
uint64_t json_count_at(const json_t *object, const char *key);
double json_number_at(const json_t *object, const char *key);

void json_set_count(json_t *object, const char *key, uint64_t count);
