#include "fuzzer/campaign/storage/dictionary.h"

#include <ctype.h>
#include <string.h>

#include "fuzzer/base/limits.h"
#include "fuzzer/base/listing.h"

enum { MOST_COMPLAINTS = 20 };

static bool is_space(uint8_t byte) {
    return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

static Bytes without_spaces(Bytes text) {
    while (text.size && is_space(text.data[0])) text = bytes_slice(text, 1, text.size - 1);
    while (text.size && is_space(text.data[text.size - 1])) text.size--;
    return text;
}

static bool is_blank_or_comment(Bytes text) {
    text = without_spaces(text);
    return !text.size || text.data[0] == '#';
}

static int digit_value(uint8_t byte) {
    return isdigit(byte) ? byte - '0' : isxdigit(byte) ? tolower(byte) - 'a' + 10 : -1;
}

/* Reads from `least` to `most` digits at `*at`. Negative if they are not there or not a byte. */
static int read_digits(Bytes line, size_t *at, int base, int least, int most) {
    int value = 0, count = 0;
    for (; count < most && *at < line.size; count++, ++*at) {
        int digit = digit_value(line.data[*at]);
        if (digit < 0 || digit >= base) break;
        value = value * base + digit;
    }
    return count >= least && value <= UINT8_MAX ? value : -1;
}

/* `*at` is just past the backslash. */
static int read_escape(Bytes line, size_t *at) {
    static const char letters[] = "abefnrtv\\\"'", meanings[] = "\a\b\033\f\n\r\t\v\\\"'";
    if (*at == line.size) return -1;
    if (isdigit(line.data[*at])) return read_digits(line, at, 8, 1, 3);
    uint8_t letter = line.data[(*at)++];
    if (letter == 'x') return read_digits(line, at, 16, 2, 2);
    const char *known = letter ? strchr(letters, letter) : NULL;
    return known ? meanings[known - letters] : -1;
}

/* Both fuzzers allow bare quotes inside a token, so a quote closes it only if the line ends there,
 * or goes on with a space and a comment. */
static bool closes_token(Bytes line, size_t at) {
    Bytes rest = bytes_slice(line, at, line.size - at);
    bool is_last_quote = !memchr(rest.data, '"', rest.size);
    return is_blank_or_comment(rest) && (is_last_quote || is_space(rest.data[0]));
}

/* A name means nothing, so one word needs no = after it. More words are prose, and a word that
 * starts with punctuation is another language's comment or string. */
static bool is_name(Bytes text) {
    if (!text.size || text.data[text.size - 1] == '=') return true;
    for (size_t i = 0; i < text.size; i++)
        if (is_space(text.data[i])) return false;
    return text.data[0] == '_' || !ispunct(text.data[0]);
}

const char *dictionary_parse_line(Bytes line, Input *token) {
    token->size = 0;
    if (is_blank_or_comment(line)) return NULL;
    const uint8_t *quote = memchr(line.data, '"', line.size);
    if (!quote) return "a token must be in straight double quotes";
    if (!is_name(without_spaces(bytes_slice(line, 0, quote - line.data))))
        return "a name must be one word, or be followed by =";

    for (size_t at = quote - line.data + 1; at < line.size;) {
        int byte = line.data[at++];
        if (byte == '"' && closes_token(line, at)) return token->size ? NULL : "the token is empty";
        if (byte == '\\' && (byte = read_escape(line, &at)) < 0) return "it has an unknown escape";
        if (token->size == token->capacity) return "the token is over 1,024 bytes";
        token->data[token->size++] = byte;
    }
    return "it does not end with a closing quote";
}

static bool add_token(TokenList *tokens, Arena *arena, Bytes token, const char *path,
                      Error *error) {
    if (tokens->count == LIMIT_DICTIONARY_TOKENS)
        return fail(error, "%s takes the dictionary past the limit of %zu tokens", path,
                    LIMIT_DICTIONARY_TOKENS);
    if (token.size) ARRAY_PUSH(arena, tokens, arena_copy_bytes(arena, token));
    return true;
}

static bool add_lines(TokenList *tokens, Arena *arena, Bytes text, const char *path, Error *error) {
    uint8_t buffer[LIMIT_TOKEN_BYTES];
    Input token = {buffer, 0, sizeof buffer};
    if (memchr(text.data, '\0', text.size))
        return fail(error, "the dictionary %s has NUL bytes; if it is UTF-16, save it as UTF-8",
                    path);
    size_t at = bytes_common_prefix(text, bytes_of_text("\xef\xbb\xbf")) == 3 ? 3 : 0,
           complaints = 0;
    for (size_t number = 1; at < text.size; number++) {
        size_t end = at;
        while (end < text.size && text.data[end] != '\n' && text.data[end] != '\r') end++;
        const char *problem = dictionary_parse_line(bytes_slice(text, at, end - at), &token);
        if (problem && ++complaints <= MOST_COMPLAINTS)
            notice("%s:%zu: skipping this line: %s", path, number, problem);
        if (!problem && !add_token(tokens, arena, input_bytes(&token), path, error)) return false;
        at =
            end + 1 + (end + 1 < text.size && text.data[end] == '\r' && text.data[end + 1] == '\n');
    }
    if (complaints > MOST_COMPLAINTS) notice("%s: skipped %zu lines in all", path, complaints);
    return true;
}

bool dictionary_load(TokenList *tokens, Arena *arena, const char *path, Error *error) {
    Listing files = {0};
    if (!listing_add(&files, arena, path, error)) return false;
    if (files.bytes > LIMIT_DICTIONARY_BYTES)
        return fail(error, "the dictionary %s is past the limit of %zu MiB", path,
                    LIMIT_DICTIONARY_BYTES / MEBIBYTE);
    size_t before = tokens->count;
    Input content = arena_input(arena, files.largest);
    for (const ListedFile *file = files.list.items; file < files.list.items + files.list.count;
         file++) {
        if (!file_read(file->path, &content, error)) return false;
        bool is_token = strcmp(file->path, path) != 0;
        if (is_token && content.size > LIMIT_TOKEN_BYTES)
            notice("skipping %s: the token is over 1,024 bytes", file->path);
        else if (!(is_token ? add_token : add_lines)(tokens, arena, input_bytes(&content), path,
                                                     error))
            return false;
    }
    if (tokens->count == before) notice("the dictionary %s has no tokens", path);
    return true;
}
