#include "request.h"

#include <ctype.h>
#include <err.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DEEPEST_RESPONSE_FILE = 16 }; /* one may name itself */

typedef enum { WORD_FREE, WORD_LANGUAGE, WORD_VALUE } WordRole;

typedef struct {
    Request request;
    WordRole next;
    bool in_headers; /* after -x c-header */
    bool has_code, has_header, stops_early;
    int depth;
} Reader;

static bool is_one_of(const char *word, const char *const *list) {
    while (*list && strcmp(word, *list) != 0) list++;
    return *list;
}

#define IS_ONE_OF(word, ...) is_one_of(word, (const char *const[]){__VA_ARGS__, NULL})

/* NULL if the word does not start so. */
static const char *after(const char *prefix, const char *word) {
    return strncmp(word, prefix, strlen(prefix)) == 0 ? word + strlen(prefix) : NULL;
}

static void read_sanitizers(Request *request, const char *list) {
    for (size_t length; *list; list += length + (list[length] == ',')) {
        length = strcspn(list, ",");
        const char *rest = after("fuzzer", list);
        request->sanitized |= !rest;
        request->wants_libfuzzer |= rest == list + length;
    }
}

static void add_to_list(char **list, const char *more) {
    char *old = *list;
    if (asprintf(list, "%s%s%s", old ? old : "", old ? "," : "", more) < 0) err(2, "asprintf");
    free(old);
}

static void read_our_option(Request *request, const char *option) {
    if (strcmp(option, HEAP_OPTION) == 0) {
        request->wants_heap = true;
        return;
    }
    const char *excluded = after(AUTO_OPTION "-exclude=", option);
    const char *forced = after(AUTO_OPTION "-force=", option);
    request->wants_auto = true;
    if (excluded)
        add_to_list(&request->excluded, excluded);
    else if (forced)
        add_to_list(&request->forced, forced);
    else if (strcmp(option, AUTO_OPTION) != 0)
        add_to_list(&request->misspelled, option);
}

static bool takes_value(const char *option) {
    return IS_ONE_OF(option, "-o", "-D", "-U", "-I", "-L", "-B", "-z", "-u", "-MF", "-MT", "-MQ",
                     "-include", "-isystem", "-iquote", "-idirafter", "-isysroot", "--sysroot",
                     "-target", "-mllvm") ||
           IS_ONE_OF(option, "-Xlinker", "-Xclang", "-Xassembler", "-Xpreprocessor");
}

static void read_option(Reader *reader, const char *option) {
    const char *sanitizers = after("-fsanitize=", option), *language = after("-x", option);
    const char *linker = after("-fuse-ld=", option);
    if (!linker) linker = after("--ld-path=", option);
    if (takes_value(option)) reader->next = WORD_VALUE;
    if (language && !*language) reader->next = WORD_LANGUAGE;
    if (language) reader->in_headers = strstr(language, "-header");
    if (sanitizers) read_sanitizers(&reader->request, sanitizers);
    if (after(OUR_PREFIX, option)) read_our_option(&reader->request, option);
    /* All that is linked may come by -l or -Wl, but then the output has a name. */
    reader->request.has_input |= IS_ONE_OF(option, "-o");
    reader->request.shared |= IS_ONE_OF(option, "-shared", "--shared");
    if (linker) reader->request.uses_lld = strstr(basename(linker), "lld");
    reader->stops_early |= IS_ONE_OF(option, "-c", "-S", "-E", "-M", "-MM", "-r", "-fsyntax-only",
                                     "--precompile", "--analyze");
}

static void read_input(Reader *reader, const char *path) {
    const char *suffix = strrchr(path, '.');
    bool is_header = reader->in_headers || (suffix && IS_ONE_OF(suffix, ".h", ".hh", ".hpp"));
    reader->request.has_input = true;
    reader->has_header |= is_header;
    reader->has_code |= !is_header;
}

/* Splits as clang does: at spaces, but for quotes and backslashes. A long word is cut short. */
static bool next_word(FILE *file, char word[PATH_MAX]) {
    size_t length = 0;
    for (int quote = 0, byte; (byte = getc(file)) != EOF;) {
        if (!quote && isspace(byte)) {
            if (length) break;
        } else if (quote ? byte == quote : byte == '"' || byte == '\'') {
            quote = quote ? 0 : byte;
        } else {
            word[length] = (char)(byte == '\\' ? getc(file) : byte);
            length += length < PATH_MAX - 1;
        }
    }
    word[length] = '\0';
    return length;
}

static void read_word(Reader *reader, const char *word);

static bool read_response_file(Reader *reader, const char *path) {
    FILE *file = reader->depth < DEEPEST_RESPONSE_FILE ? fopen(path, "r") : NULL;
    if (!file) return false;
    reader->depth++;
    for (char word[PATH_MAX]; next_word(file, word);) read_word(reader, word);
    reader->depth--;
    fclose(file);
    return true;
}

static void read_word(Reader *reader, const char *word) {
    if (word[0] == '@' && read_response_file(reader, word + 1)) return;
    WordRole role = reader->next;
    reader->next = WORD_FREE;
    if (role == WORD_LANGUAGE) reader->in_headers = strstr(word, "-header");
    if (role == WORD_FREE) (word[0] == '-' && word[1] ? read_option : read_input)(reader, word);
}

Request request_read(char *const *arguments) {
    Reader reader = {0};
    while (*arguments) read_word(&reader, *arguments++);
    bool only_precompiles = reader.has_header && !reader.has_code;
    reader.request.links = reader.request.has_input && !reader.stops_early && !only_precompiles;
    return reader.request;
}
