/* Parses Markdown, and renders it in each format. */
#include <cmark.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

enum { OPTIONS = CMARK_OPT_SMART | CMARK_OPT_VALIDATE_UTF8, WIDTH = 40 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    cmark_node *document = cmark_parse_document((const char *)data, size, OPTIONS);
    free(cmark_render_html(document, OPTIONS));
    free(cmark_render_xml(document, OPTIONS));
    free(cmark_render_man(document, OPTIONS, WIDTH));
    free(cmark_render_latex(document, OPTIONS, WIDTH));
    free(cmark_render_commonmark(document, OPTIONS, WIDTH));
    cmark_node_free(document);
    return 0;
}
