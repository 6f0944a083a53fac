/* A parser that looks its keywords up in a hash table. The bug is in one rare statement. */
#include <lpcfuzz.h>
#include <stdlib.h>
#include <string.h>

enum { BUCKETS = 64 };

static const char vocabulary[] =
    "abort after alter and before begin between by cascade case check collate column commit "
    "conflict constraint create default deferred delete distinct drop each else end exists for "
    "foreign from group having if index insert instead into join key limit not null of on or order "
    "primary references replace rollback row select set table temporary then transaction trigger "
    "union unique update values view when where";

static const char *const rare_statement[] = {
    "create", "temporary", "trigger", "if", "not", "exists", "instead", "of", "delete",
};

enum { STATEMENT_WORDS = sizeof rare_statement / sizeof *rare_statement };

struct keyword {
    const char *name;
    size_t size;
    uint32_t hash;
    struct keyword *next;
};

static struct keyword keywords[sizeof vocabulary / 2], *buckets[BUCKETS];
static const struct keyword *expected[STATEMENT_WORDS];

static uint32_t fnv1a(const char *text, size_t size) {
    uint32_t hash = 2166136261;
    for (size_t i = 0; i < size; i++) hash = (hash ^ (uint8_t)text[i]) * 16777619;
    return hash;
}

static const struct keyword *look_up(const char *word, size_t size) {
    uint32_t hash = fnv1a(word, size);
    for (const struct keyword *entry = buckets[hash % BUCKETS]; entry; entry = entry->next) {
        LPC_CMP_BYTES(word, size, entry->name, entry->size);
        if (entry->hash == hash && entry->size == size && memcmp(entry->name, word, size) == 0)
            return entry;
    }
    return NULL;
}

__attribute__((constructor)) static void build_table(void) {
    struct keyword *entry = keywords;
    for (const char *name = vocabulary; *name; name += strspn(name, " ")) {
        size_t size = strcspn(name, " ");
        uint32_t hash = fnv1a(name, size);
        *entry = (struct keyword){name, size, hash, buckets[hash % BUCKETS]};
        buckets[hash % BUCKETS] = entry++;
        name += size;
    }
    for (size_t i = 0; i < STATEMENT_WORDS; i++)
        expected[i] = look_up(rare_statement[i], strlen(rare_statement[i]));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    size_t at = 0;
    for (size_t state = 0; state < STATEMENT_WORDS; state++) {
        LPC_STEP(0, state, 0, 0);
        while (at < size && data[at] == ' ') at++;
        size_t start = at;
        while (at < size && data[at] != ' ') at++;
        if (look_up((const char *)data + start, at - start) != expected[state]) return 0;
    }
    abort();
}
