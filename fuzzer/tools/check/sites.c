/* Lists the target's annotation sites in source order. A site that never fires leaves no trace in
 * the coverage map, but its name, "FILE:LINE: MACRO", is a string in the target's file. The same
 * pass over that file counts the messages of assertions. */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "fuzzer/base/text.h"
#include "fuzzer/tools/check/facts.h"
#include "lpcfuzz.h"

/* Where ":LINE: " begins in a site's name, or NULL. */
static const char *find_line(const char *name, const char **macro) {
    for (const char *colon = strchr(name, ':'); colon; colon = strchr(colon + 1, ':')) {
        size_t digits = strspn(colon + 1, "0123456789");
        if (!digits || !starts_with(colon + 1 + digits, ": ")) continue;
        *macro = colon + 1 + digits + strlen(": ");
        return colon;
    }
    return NULL;
}

static void add_site(Facts *facts, uint64_t id, const char *name) {
    FOR_EACH_SITE (facts)
        if (site->id == id) return;
    SiteFacts site = {.id = id, .name = arena_strdup(facts->arena, name), .macro = ""};
    char *file = arena_strdup(facts->arena, name);
    const char *line = find_line(site.name, &site.macro);
    if (line) {
        file[line - site.name] = '\0';
        site.line = strtoul(line + 1, NULL, 10);
    }
    site.file = file;
    site.throttled = table_find(&facts->throttled_sites, id);
    ARRAY_PUSH(facts->arena, &facts->sites, site);
}

/* LPC_FINDING has a name too, but is meant to stay silent. */
static bool names_a_site(const char *text) {
    const char *macro;
    return find_line(text, &macro) && (starts_with(macro, "LPC_") || starts_with(macro, "IJON_")) &&
           !starts_with(macro, "LPC_FINDING");
}

/* Other data may precede a name with no zero byte between them, so `text` may only end in the name.
 * The first `fired` sites are therefore recognized by a search, and not by their id. */
static void add_string(Facts *facts, const char *text, size_t fired) {
    for (size_t i = 0; i < fired; i++)
        if (strstr(text, facts->sites.items[i].name)) return;
    while (iscntrl((unsigned char)*text)) text++;
    add_site(facts, lpc_unit_id(text, strlen(text)), text);
}

/* A space tells a message from a symbol's name. */
static bool tells_of_assertion(const char *text) {
    return strcasestr(text, "assert") && strcasestr(text, "fail") && strchr(text, ' ');
}

static bool add_silent_sites(Facts *facts, Error *error) {
    FILE *file = fopen(facts->settings.target, "re");
    if (!file) return fail(error, "cannot read the target %s: %m", facts->settings.target);
    char *text = NULL;
    size_t capacity = 0, fired = facts->sites.count;
    while (getdelim(&text, &capacity, '\0', file) > 0) {
        if (names_a_site(text)) add_string(facts, text, fired);
        facts->assertion_texts += tells_of_assertion(text);
    }
    free(text);
    fclose(file);
    return true;
}

static int in_source_order(const void *a, const void *b) {
    return strverscmp(((const SiteFacts *)a)->name, ((const SiteFacts *)b)->name);
}

bool facts_list_sites(Facts *facts, Error *error) {
    for (MeasurementKind kind = 0; kind < MEASUREMENTS; kind++) {
        const Records *fired = &facts->measurements[kind].parts[PART_SITES];
        for (size_t i = 0; i < fired->count; i++) {
            const Site *site = (const Site *)fired->items[i].data;
            add_site(facts, site->id, path_format("%.*s", (int)sizeof site->name, site->name).text);
        }
    }
    if (!add_silent_sites(facts, error)) return false;
    ARRAY_SORT(&facts->sites, in_source_order);
    return true;
}
