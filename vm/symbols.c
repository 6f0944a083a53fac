#include "vm/symbols.h"

#include <ctype.h>
#include <string.h>

#include "vm/array.h"

static const char *kind(const Symbol *symbol) {
    return symbol->scope == FUNCTION_SCOPE ? "function" : "label";
}

static bool is_name(Token token) {
    for (size_t i = 0; i < token.length; i++)
        if (!isalnum((unsigned char)token.text[i]) && !strchr("_.", token.text[i])) return false;
    return token.length > 0 && !isdigit((unsigned char)token.text[0]);
}

bool symbols_add(Symbols *symbols, Symbol symbol, Diagnostic *why) {
    if (!is_name(symbol.name))
        return DIAGNOSE(why, symbol.line,
                        "'%.*s' is not a %s name; use letters, digits, '_' and '.', and no digit "
                        "first",
                        TOKEN_QUOTE(symbol.name), kind(&symbol));
    Symbol *items = array_grow(symbols->items, symbols->count, &symbols->capacity, sizeof *items);
    if (!items) return OUT_OF_MEMORY(why);
    symbols->items = items;
    items[symbols->count++] = symbol;
    return true;
}

static int compare_names(const void *left, const void *right) {
    const Symbol *a = left;
    const Symbol *b = right;
    if (a->scope != b->scope) return a->scope < b->scope ? -1 : 1;
    if (a->name.length != b->name.length) return a->name.length < b->name.length ? -1 : 1;
    return memcmp(a->name.text, b->name.text, a->name.length);
}

static int compare_names_then_lines(const void *left, const void *right) {
    const Symbol *a = left;
    const Symbol *b = right;
    int order = compare_names(a, b);
    return order ? order : (a->line > b->line) - (a->line < b->line);
}

bool symbols_sort(Symbols *symbols, Diagnostic *why) {
    if (symbols->count == 0) return true;
    qsort(symbols->items, symbols->count, sizeof *symbols->items, compare_names_then_lines);
    for (uint32_t i = 1; i < symbols->count; i++) {
        const Symbol *first = &symbols->items[i - 1];
        const Symbol *second = &symbols->items[i];
        if (compare_names(first, second) == 0)
            return DIAGNOSE(why, second->line, "%s '%.*s' is already defined on line %u",
                            kind(first), TOKEN_QUOTE(first->name), first->line);
    }
    return true;
}

bool symbols_resolve(const Symbols *symbols, const Symbol *use, uint32_t *value, Diagnostic *why) {
    const Symbol *found =
        symbols->count ? bsearch(use, symbols->items, symbols->count, sizeof *use, compare_names)
                       : NULL;
    if (!found)
        return DIAGNOSE(why, use->line, "undefined %s '%.*s'%s", kind(use), TOKEN_QUOTE(use->name),
                        use->scope == FUNCTION_SCOPE ? "" : "; labels are local to their function");
    *value = found->value;
    return true;
}

void symbols_free(Symbols *symbols) {
    free(symbols->items);
    *symbols = (Symbols){0};
}
