/* An interpreter that walks the syntax tree of a packet filter. The bug is in what handles a
 * packet that passes. */
#include <lpcfuzz.h>
#include <stdlib.h>
#include <string.h>

/* (@ offset width) reads a big-endian field; & and | are logical, and stop early. */
static const char filter[] =
    "(& (& (= (@ 0 2) 0x0100) (= (@ 2 1) 0x5e) (< (@ 3 1) 128) (= (@ 6 2) 0x0242)"
    "      (= (@ 12 2) 0x8100) (= (% (@ 14 2) 4096) 42) (= (@ 16 2) 0x0800))"
    "   (& (= (/ (@ 18 1) 16) 4) (= (% (@ 18 1) 16) 5) (= (/ (@ 19 1) 4) 46)"
    "      (< 63 (@ 20 2)) (< (@ 20 2) 1500) (= (@ 24 2) 0x4000) (< 0 (@ 26 1))"
    "      (< (@ 26 1) 5) (= (@ 27 1) 17) (| (= (@ 30 1) 10) (= (@ 30 2) 0xc0a8))"
    "      (= (@ 34 4) 0xe00000fb))"
    "   (& (< 49151 (@ 38 2)) (= (@ 40 2) 5353) (= (+ (@ 42 2) 20) (@ 20 2)))"
    "   (& (< 0 (@ 46 2)) (= (/ (@ 48 1) 128) 1) (= (% (@ 49 1) 16) 3) (= (@ 50 2) 1)"
    "      (< 1 (@ 52 2)) (< (@ 52 2) 9) (= (@ 54 2) (@ 56 2)))"
    "   (& (= (@ 58 1) 4) (= (@ 59 4) 0x5f697070) (= (@ 63 1) 4)"
    "      (| (= (@ 64 4) 0x5f746370) (= (@ 64 4) 0x5f756470)) (= (@ 68 1) 5)"
    "      (= (@ 69 4) 0x6c6f6361) (= (@ 73 1) 0x6c) (= (@ 74 1) 0)"
    "      (| (= (@ 75 2) 12) (= (@ 75 2) 33)) (= (@ 77 2) 0x8001) (= (@ 79 2) 0xc00c)"
    "      (= (@ 81 2) (@ 75 2)) (< 86400 (@ 85 4))))";

enum { NUMBER };

struct node {
    char kind; /* NUMBER, or an operator's character */
    uint32_t value;
    struct node *child, *sibling;
};

struct packet {
    const uint8_t *bytes;
    size_t size;
};

static struct node nodes[sizeof filter / 2];
static size_t node_count;

static struct node *parse(const char **text) {
    struct node *node = &nodes[node_count++];
    if (**text == '(') {
        node->kind = (*text)[1];
        *text += strlen("(& ");
        for (struct node **link = &node->child; **text != ')'; link = &(*link)->sibling)
            *link = parse(text);
        ++*text;
    } else {
        char *end;
        node->value = strtoul(*text, &end, 0);
        *text = end;
    }
    *text += strspn(*text, " ");
    return node;
}

__attribute__((constructor)) static void parse_filter(void) {
    parse(&(const char *){filter});
}

/* Bytes past the end read as zero. */
static uint32_t read_field(const struct packet *packet, size_t offset, size_t width) {
    uint32_t value = 0;
    for (size_t i = offset; i < offset + width; i++)
        value = value << 8 | (i < packet->size ? packet->bytes[i] : 0);
    return value;
}

static uint32_t evaluate(const struct node *node, const struct packet *packet, int depth) {
    LPC_STEP(0, node - nodes, node->kind, depth);
    if (node->kind == NUMBER) return node->value;
    if (node->kind == '&' || node->kind == '|') {
        uint32_t decisive = node->kind == '|';
        for (const struct node *child = node->child; child; child = child->sibling)
            if (evaluate(child, packet, depth + 1) == decisive) return decisive;
        return !decisive;
    }

    uint32_t left = evaluate(node->child, packet, depth + 1);
    uint32_t right = evaluate(node->child->sibling, packet, depth + 1);
    switch (node->kind) {
    case '@': return read_field(packet, left, right);
    case '+': return left + right;
    case '/': return left / right;
    case '%': return left % right;
    case '<': return left < right;
    default: return left == right;
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (evaluate(nodes, &(struct packet){data, size}, 0)) abort();
    return 0;
}
