#include "fuzzer/tools/coverage/profile.h"

#include <string.h>

/* The records of the file, in order. A file with only one record holds an error's text. */
enum { LAYOUT, TOTALS, INSTRUCTIONS, MISSES, FUNCTIONS, HOST_LINES, FIRST_TEXT };

/* A target may have been built with another lpcfuzz. The first number is a version. */
static const size_t layout[] = {1,
                                sizeof(ProfileTotals),
                                sizeof(GuestInstruction),
                                sizeof(Miss),
                                sizeof(HostCoverage),
                                sizeof(LineCoverage)};

#define BYTES_OF(object) ((Bytes){(const uint8_t *)&(object), sizeof(object)})
#define BYTES_OF_ARRAY(array)                                                                      \
    ((Bytes){(const uint8_t *)(array).items, (array).count * sizeof *(array).items})
#define ARRAY_FROM_BYTES(array, bytes)                                                             \
    ((array).items = (void *)(bytes).data, (array).count = (bytes).size / sizeof *(array).items)

Profile profile_empty(Arena *arena) {
    Profile profile = {.arena = arena};
    profile_add_text(&profile, "");
    return profile;
}

TextId profile_add_text(Profile *profile, const char *text) {
    records_add(&profile->texts, profile->arena, text, strlen(text) + 1);
    return profile->texts.count - 1;
}

const char *profile_text(const Profile *profile, TextId id) {
    return id < profile->texts.count ? (const char *)profile->texts.items[id].data : "";
}

static Path profile_path(const char *scratch) {
    return path_format("%s/profile", scratch);
}

bool profile_write(const Profile *profile, const char *scratch, Error *error) {
    Bytes parts[FIRST_TEXT] = {
        [LAYOUT] = BYTES_OF(layout),
        [TOTALS] = BYTES_OF(profile->totals),
        [INSTRUCTIONS] = BYTES_OF_ARRAY(profile->instructions),
        [MISSES] = BYTES_OF_ARRAY(profile->misses),
        [FUNCTIONS] = BYTES_OF_ARRAY(profile->functions),
        [HOST_LINES] = BYTES_OF_ARRAY(profile->host_lines),
    };
    Records records = {0};
    for (size_t i = 0; i < FIRST_TEXT + profile->texts.count; i++)
        ARRAY_PUSH(profile->arena, &records,
                   i < FIRST_TEXT ? parts[i] : profile->texts.items[i - FIRST_TEXT]);
    return records_write(&records, profile_path(scratch).text, error);
}

bool profile_write_error(const Error *problem, const char *scratch, Error *error) {
    Bytes text = bytes_of_text(problem->text);
    return records_write(&(Records){&text, 1, 1}, profile_path(scratch).text, error);
}

bool profile_read(Profile *profile, const char *scratch, Error *error) {
    Records records = {0};
    if (!records_read(&records, profile->arena, profile_path(scratch).text, error)) return false;
    Bytes *parts = records.items;
    if (records.count == 1) return fail(error, "%.*s", (int)parts->size, parts->data);
    if (records.count < FIRST_TEXT || !bytes_equal(parts[LAYOUT], BYTES_OF(layout)))
        return fail(error, "the target is from another lpcfuzz; build it again with this one");
    profile->totals = *(const ProfileTotals *)parts[TOTALS].data;
    ARRAY_FROM_BYTES(profile->instructions, parts[INSTRUCTIONS]);
    ARRAY_FROM_BYTES(profile->misses, parts[MISSES]);
    ARRAY_FROM_BYTES(profile->functions, parts[FUNCTIONS]);
    ARRAY_FROM_BYTES(profile->host_lines, parts[HOST_LINES]);
    profile->texts = (Records){.items = parts + FIRST_TEXT, .count = records.count - FIRST_TEXT};
    return true;
}
