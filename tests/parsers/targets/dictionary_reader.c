/* Each input is read as a line, and is also spelled as a token, which must read back the same. */
#include <ctype.h>

#include "fuzzer/base/limits.h"
#include "fuzzer/campaign/storage/dictionary.h"
#include "tests/parsers/targets/oracle.h"

/* The spelling varies with the place, so that every byte meets every kind of escape. */
static void spell(FILE *out, uint8_t byte, size_t place) {
    switch (place % 3) {
    case 0: fprintf(out, "\\x%02x", byte); break;
    case 1: fprintf(out, "\\%03o", byte); break;
    default: fprintf(out, byte == '"' || byte == '\\' ? "\\%c" : "%c", byte); break;
    }
}

static bool survives_spelling(Bytes token) {
    char *line;
    size_t size;
    FILE *stream = open_memstream(&line, &size);
    CHECK(stream);
    fputs("name=\"", stream);
    for (size_t i = 0; i < token.size; i++) spell(stream, token.data[i], i);
    fputs("\" # a \"comment\"", stream);
    CHECK(fclose(stream) == 0);

    uint8_t buffer[LIMIT_TOKEN_BYTES];
    Input again = {buffer, 0, sizeof buffer};
    bool same = !dictionary_parse_line((Bytes){(uint8_t *)line, size}, &again) &&
                bytes_equal(token, input_bytes(&again));
    free(line);
    return same;
}

static bool has_content(Bytes line) {
    for (size_t i = 0; i < line.size; i++)
        if (!isspace(line.data[i])) return line.data[i] != '#';
    return false;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Bytes line = {data, size};
    uint8_t buffer[LIMIT_TOKEN_BYTES];
    Input token = {buffer, 0, sizeof buffer};
    const char *problem = dictionary_parse_line(line, &token);
    CHECK(has_content(line) == (problem || token.size));
    if (!problem && token.size)
        CHECK(token.size + 2 <= size && survives_spelling(input_bytes(&token)));
    CHECK(survives_spelling(line) == (size >= 1 && size <= LIMIT_TOKEN_BYTES));
    return 0;
}
