/* Parses a document with namespaces, in two pieces. */
#include <expat.h>
#include <stddef.h>
#include <stdint.h>

/* Without handlers, the parser skips much of its work. */
static void on_start(void *user, const XML_Char *name, const XML_Char **attributes) {
    (void)user, (void)name, (void)attributes;
}

static void on_string(void *user, const XML_Char *string) {
    (void)user, (void)string;
}

static void on_text(void *user, const XML_Char *text, int length) {
    (void)user, (void)text, (void)length;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    XML_Parser parser = XML_ParserCreateNS(NULL, '|');
    if (!parser) return 0;
    XML_SetHashSalt(parser, 1); /* a random one would make coverage vary */
    XML_SetParamEntityParsing(parser, XML_PARAM_ENTITY_PARSING_ALWAYS);
    XML_SetElementHandler(parser, on_start, on_string);
    XML_SetCommentHandler(parser, on_string);
    XML_SetCharacterDataHandler(parser, on_text);

    const char *text = (const char *)data;
    int half = (int)size / 2;
    if (XML_Parse(parser, text, half, XML_FALSE) == XML_STATUS_OK)
        XML_Parse(parser, text + half, (int)size - half, XML_TRUE);
    XML_ParserFree(parser);
    return 0;
}
