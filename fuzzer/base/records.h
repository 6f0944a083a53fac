/* A file of byte strings, for one process to hand to another. */
#pragma once

#include "fuzzer/base/files.h"

typedef ARRAY(Bytes) Records;

/* Appends a copy, aligned for any type. */
void records_add(Records *records, Arena *arena, const void *data, size_t size);

bool records_write(const Records *records, const char *path, Error *error);
bool records_read(Records *records, Arena *arena, const char *path, Error *error);
