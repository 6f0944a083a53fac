#include "fuzzer/campaign/storage/invocation.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "fuzzer/base/clock.h"
#include "fuzzer/base/json.h"

/* NULL if the word has another name. */
static const char *value_of(const char *word, const char *name) {
    size_t length = strlen(name);
    return strncmp(word, name, length) == 0 && word[length] == '=' ? word + length + 1 : NULL;
}

static void take_word(Invocation *invocation, Arena *arena, const char *word) {
    const char *value;
    if ((value = value_of(word, "directory"))) invocation->directory = value;
    if ((value = value_of(word, "argument"))) ARRAY_PUSH(arena, &invocation->arguments, value);
    if ((value = value_of(word, "source"))) ARRAY_PUSH(arena, &invocation->sources, value);
    if (!(word = value_of(word, "option"))) return;
    ARRAY_PUSH(arena, &invocation->options, word);
    if ((value = value_of(word, "target"))) invocation->target = value;
}

static bool read_file(Invocation *invocation, Arena *arena, const char *path, Error *error) {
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

bool invocation_read_latest(Invocation *invocation, Arena *arena, const char *root, Error *error) {
    Path latest = {""};
    double latest_time = 0;
    FOR_EACH_FILE (writer, "%s/writers", root) {
        Path path = path_format("%s/command", writer.path.text);
        struct stat info;
        if (stat(path.text, &info) != 0 || clock_seconds(info.st_mtim) < latest_time) continue;
        latest = path;
        latest_time = clock_seconds(info.st_mtim);
    }
    if (*latest.text) return read_file(invocation, arena, latest.text, error);
    return fail(error, "%s does not say which target it fuzzed", root);
}

/* A rebuild in place may add, drop and rename files. Elsewhere, it must have the same ones, since
 * two harnesses for one library differ in a single file. */
static bool is_same_program(const Invocation *earlier, const char *target,
                            const SourceNames *sources) {
    if (!earlier->sources.count || !sources->count)
        return strcmp(basename(earlier->target), basename(target)) == 0;
    size_t shared = source_names_shared(&earlier->sources, sources);
    if (strcmp(earlier->target, target) == 0) return shared > 0;
    return shared == MAX(earlier->sources.count, sources->count);
}

/* The arguments that may choose a guest or a mode, without folders. Options and numbers, which tune
 * one, are left out, and so is the input's file. */
static Path choosing_arguments(Words arguments) {
    Path chosen = {""};
    for (size_t i = 0; i < arguments.count; i++) {
        const char *word = arguments.items[i];
        char *end;
        strtod(word, &end);
        if (*word == '-' || !*end || strchr(word, '=') || strstr(word, "@@")) continue;
        chosen = path_format("%s%s%s", chosen.text, *chosen.text ? " " : "", basename(word));
    }
    return chosen;
}

static void warn_of_other_target(const Settings *settings, const SourceNames *sources,
                                 Arena *arena) {
    Invocation earlier = {0};
    if (!invocation_read_latest(&earlier, arena, settings->out, &(Error){{0}}) || !earlier.target)
        return;
    Path then = choosing_arguments((Words){earlier.arguments.items, earlier.arguments.count});
    Path now = choosing_arguments(settings->target_arguments), difference;
    if (!is_same_program(&earlier, settings->target, sources))
        difference = strcmp(earlier.target, settings->target) != 0
                         ? path_format("%s", earlier.target)
                         : path_format("one that was built from %s", earlier.sources.items[0]);
    else if (strcmp(then.text, now.text) != 0)
        difference = path_format("it ran with '%s', not '%s'", then.text, now.text);
    else
        return;
    notice("warning: %s was last used with a different target (%s); its corpus and findings may "
           "not suit this one, so consider another --out",
           settings->out, difference.text);
}

static void put_words(FILE *out, const char *name, Words values) {
    for (size_t i = 0; i < values.count; i++) fprintf(out, "%s=%s%c", name, values.items[i], '\0');
}

bool invocation_save(const Settings *settings, const char *path, const char *staging,
                     Error *error) {
    Arena *arena = arena_create(error);
    if (!arena) return false;
    SourceNames sources = source_names_of_program(arena);
    warn_of_other_target(settings, &sources, arena);

    Path here = path_of_current_folder();
    char *words;
    size_t size;
    FILE *out = open_memstream(&words, &size);
    if (!out) abort();
    fprintf(out, "format=%d%cdirectory=%s%c", CAMPAIGN_FORMAT, '\0', *here.text ? here.text : "/",
            '\0');
    put_words(out, "option", settings->given);
    put_words(out, "argument", settings->target_arguments);
    put_words(out, "source", (Words){sources.items, sources.count});
    fclose(out);
    arena_destroy(arena);
    bool written = file_write(path, staging, (Bytes){(const uint8_t *)words, size}, error);
    free(words);
    return written;
}
