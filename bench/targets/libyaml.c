/* Loads each document of a stream, and writes it out again. */
#include <stddef.h>
#include <stdint.h>
#include <yaml.h>

static void copy_documents(yaml_parser_t *parser, yaml_emitter_t *emitter) {
    yaml_document_t document;
    while (yaml_parser_load(parser, &document)) {
        int is_last = !yaml_document_get_root_node(&document);
        /* Dumping frees the document. */
        if (!yaml_emitter_dump(emitter, &document) || is_last) return;
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static unsigned char output[64 * 1024];
    size_t written;
    yaml_parser_t parser;
    yaml_emitter_t emitter;
    if (!yaml_parser_initialize(&parser)) return 0;
    if (yaml_emitter_initialize(&emitter)) {
        yaml_parser_set_input_string(&parser, data, size);
        yaml_emitter_set_output_string(&emitter, output, sizeof output, &written);
        copy_documents(&parser, &emitter);
        yaml_emitter_delete(&emitter);
    }
    yaml_parser_delete(&parser);
    return 0;
}
