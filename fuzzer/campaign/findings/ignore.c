#include "fuzzer/campaign/findings/ignore.h"

#include <ctype.h>
#include <fnmatch.h>

#include "fuzzer/base/files.h"

static bool is_digit(char byte) {
    return isdigit((unsigned char)byte);
}

static bool matches_id(const char *pattern, const char *id) {
    return *id && fnmatch(path_format("*%s*", pattern).text, id, 0) == 0;
}

/* A number at either end of the pattern must be the whole number: line 7 is not line 72. The
 * pattern is tried as plain text too, since a summary may hold "[" or "\". */
static bool matches_summary(const char *pattern, const char *summary) {
    size_t length = strlen(pattern);
    bool starts_number = is_digit(pattern[0]),
         ends_number = length && is_digit(pattern[length - 1]);
    Path padded = path_format(" %s ", summary);
    for (const char *at = padded.text; *at && (at = strstr(at + 1, pattern));)
        if (!(starts_number && is_digit(at[-1])) && !(ends_number && is_digit(at[length])))
            return true;
    Path glob = path_format("*%s%s%s*", starts_number ? "[!0-9]" : "", pattern,
                            ends_number ? "[!0-9]" : "");
    return fnmatch(glob.text, padded.text, 0) == 0;
}

bool ignore_matches(Words patterns, const Identity *identity) {
    for (size_t i = 0; i < patterns.count; i++) {
        const char *pattern = patterns.items[i];
        if (matches_id(pattern, identity->id) || matches_id(pattern, identity->released_id) ||
            matches_summary(pattern, identity->summary) ||
            matches_summary(pattern, identity->released_summary))
            return true;
    }
    return false;
}
