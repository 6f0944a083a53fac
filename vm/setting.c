#include "vm/setting.h"

#include <inttypes.h>
#include <string.h>

static bool parse_word(const char *option, const char *text, size_t length, Word *word,
                       Diagnostic *why) {
    const char *complaint = word_parse(text, length, word);
    if (!complaint) return true;
    return DIAGNOSE(why, 0, "%s: '%.*s' %s", option, diagnostic_clip(length), text, complaint);
}

static bool parse_count(const char *option, const char *text, uint64_t most, uint64_t *count,
                        Diagnostic *why) {
    Word word;
    if (!parse_word(option, text, strlen(text), &word, why)) return false;
    if (word_saturate(word) > most) return DIAGNOSE(why, 0, "%s is at most %" PRIu64, option, most);
    *count = word.limb[0];
    return true;
}

bool setting_arg(const char *text, Word *argument, Diagnostic *why) {
    return parse_word("--arg", text, strlen(text), argument, why);
}

/* More than the stack holds is for the verifier to refuse. */
bool setting_args(const char *text, uint32_t *argument_count, Diagnostic *why) {
    uint64_t count;
    if (!parse_count("--args", text, UINT32_MAX, &count, why)) return false;
    *argument_count = (uint32_t)count;
    return true;
}

/* The gas used is reported as a JSON integer, which is signed. */
bool setting_gas(const char *text, uint64_t *gas, Diagnostic *why) {
    return parse_count("--gas", text, INT64_MAX, gas, why);
}

bool setting_store(const char *text, Storage *storage, Diagnostic *why) {
    const char *equals = strchr(text, '=');
    if (!equals)
        return DIAGNOSE(why, 0, "--store: '%.*s' is not KEY=WORD", diagnostic_clip(strlen(text)),
                        text);
    Word key;
    Word value;
    return parse_word("--store", text, (size_t)(equals - text), &key, why) &&
           parse_word("--store", equals + 1, strlen(equals + 1), &value, why) &&
           (storage_put(storage, key, value) || OUT_OF_MEMORY(why));
}
