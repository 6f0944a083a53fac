#include "fuzzer/campaign/storage/invocation.h"

#include <stdlib.h>
#include <string.h>

#include "fuzzer/base/json.h"

static void put_words(FILE *out, const char *name, Words values) {
    for (size_t i = 0; i < values.count; i++) fprintf(out, "%s=%s%c", name, values.items[i], '\0');
}

bool invocation_save(const Settings *settings, const char *path, const char *staging,
                     Error *error) {
    Path here = path_of_current_folder();
    char *words;
    size_t size;
    FILE *out = open_memstream(&words, &size);
    if (!out) abort();
    fprintf(out, "format=%d%cdirectory=%s%c", CAMPAIGN_FORMAT, '\0', *here.text ? here.text : "/",
            '\0');
    put_words(out, "option", settings->given);
    put_words(out, "argument", settings->target_arguments);
    fclose(out);
    bool written = file_write(path, staging, (Bytes){(const uint8_t *)words, size}, error);
    free(words);
    return written;
}

/* NULL if the word has another name. */
static const char *value_of(const char *word, const char *name) {
    size_t length = strlen(name);
    return strncmp(word, name, length) == 0 && word[length] == '=' ? word + length + 1 : NULL;
}

static void take_word(Invocation *invocation, Arena *arena, const char *word) {
    const char *value;
    if ((value = value_of(word, "directory"))) invocation->directory = value;
    if ((value = value_of(word, "argument"))) ARRAY_PUSH(arena, &invocation->arguments, value);
    if (!(word = value_of(word, "option"))) return;
    ARRAY_PUSH(arena, &invocation->options, word);
    if ((value = value_of(word, "target"))) invocation->target = value;
}

bool invocation_read(Invocation *invocation, Arena *arena, const char *path, Error *error) {
    *invocation = (Invocation){0};
    FILE *in = fopen(path, "re");
    if (!in) return fail(error, "cannot read %s: %m", path);
    char *word = NULL;
    size_t room = 0;
    const char *number = getdelim(&word, &room, '\0', in) > 0 ? value_of(word, "format") : NULL;
    bool known = json_format_is_known(number ? strtoull(number, NULL, 10) : 0, path, error);
    while (known && getdelim(&word, &room, '\0', in) > 0)
        take_word(invocation, arena, arena_strdup(arena, word));
    free(word);
    fclose(in);
    return known && ((invocation->directory && invocation->target) ||
                     fail(error, "%s is damaged: it names no target", path));
}
