/* The hooks that need Lua's internals. annotate.sh includes this in lvm.c. */
#include <lpcfuzz.h>

#include "lopnames.h"

#ifdef FIXED_GUEST
#include "guest_hooks.h"
#else
#include "program_hooks.h"
#endif

enum { MOST_REPORTED_KEYS = 128, MOST_INDEX_LINKS = 4 };

HOOK void describe_opcodes(void) {
    for (int opcode = 0; opcode < NUM_OPCODES; opcode++)
        lpc_describe_opcode(opcode, opnames[opcode]);
}

/* A float counts as its integer part, which is what an input is likely to spell. */
LPC_UNTRACED int as_integer(const TValue *value, lua_Integer *integer) {
    if (ttisfloat(value)) return lua_numbertointeger(fltvalue(value), integer);
    if (ttisinteger(value)) *integer = ivalue(value);
    return ttisinteger(value);
}

LPC_UNTRACED void report_number(const TValue *value, lua_Integer other) {
    lua_Integer integer;
    if (lpc_wants_comparisons() && as_integer(value, &integer)) LPC_CMP(integer, other);
}

/* Short strings are interned and compared by address, so the host never compares their bytes. */
LPC_UNTRACED void report_contents(const TValue *a, const TValue *b) {
    lua_Integer integer;
    if (ttisstring(a) && ttisstring(b)) {
        const TString *left = tsvalue(a), *right = tsvalue(b);
        LPC_CMP_BYTES(getstr(left), tsslen(left), getstr(right), tsslen(right));
    } else if (as_integer(b, &integer)) {
        report_number(a, integer);
    }
}

/* In a binary format, a string's size is a field of its own, which must be solved first. */
LPC_UNTRACED void report_sizes(const TValue *a, const TValue *b) {
    if (ttisstring(a) && ttisstring(b)) LPC_CMP(tsslen(tsvalue(a)), tsslen(tsvalue(b)));
}

LPC_UNTRACED void report_values(const TValue *a, const TValue *b) {
    if (!lpc_wants_comparisons()) return;
    report_sizes(a, b);
    report_contents(a, b);
}

typedef void Report(const TValue *a, const TValue *b);

/* In a large table, each key that misses is shown another stretch. */
LPC_UNTRACED void report_own_keys(const Table *table, const TValue *key, Report *report) {
    lua_Integer start = ttisstring(key) ? tsvalue(key)->hash : 0;
    if (as_integer(key, &start) && table->alimit) LPC_CMP(start, 1);
    if (sizenode(table) <= MOST_REPORTED_KEYS) start = 0;
    for (int i = 0; i < sizenode(table) && i < MOST_REPORTED_KEYS; i++) {
        const Node *node = gnode(table, ((lua_Unsigned)start + i) % sizenode(table));
        TValue present = {.value_ = keyval(node), .tt_ = keytt(node)};
        if (!isempty(gval(node))) report(key, &present);
    }
}

/* luaH_get would do, but its edges would be coverage that only some runs have. */
LPC_UNTRACED const TValue *index_of(const Table *metatable) {
    for (int i = 0; metatable && i < sizenode(metatable) && i < MOST_REPORTED_KEYS; i++) {
        const Node *node = gnode(metatable, i);
        if (isempty(gval(node)) || !keyisshrstr(node)) continue;
        const char *name = getstr(keystrval(node)), *wanted = "__index";
        while (*name && *name == *wanted) name++, wanted++;
        if (*name == *wanted) return gval(node);
    }
    return NULL;
}

/* A lookup has compared its key with each of the table's, in effect. */
LPC_UNTRACED void report_keys(const TValue *table, const TValue *key) {
    if (!lpc_wants_comparisons()) return;
    for (int link = 0; link < MOST_INDEX_LINKS && table && ttistable(table); link++) {
        if (ttisstring(key)) report_own_keys(hvalue(table), key, report_sizes);
        report_own_keys(hvalue(table), key, report_contents);
        table = index_of(hvalue(table)->metatable);
    }
}

/* Which name was found says as much as which was not. */
LPC_UNTRACED void report_name(const TValue *table, const TValue *key) {
    if (ttisstring(key)) report_keys(table, key);
}

/* Only a miss: most hits just walk an array. */
LPC_UNTRACED void report_index(const TValue *table, const TValue *key) {
    if (!ttisstring(key)) report_keys(table, key);
}

/* The script names the field, so the input can only have named the keys; and not an object's. */
LPC_UNTRACED void report_field(const TValue *table, const TValue *key) {
    if (lpc_wants_comparisons() && ttistable(table) && !hvalue(table)->metatable)
        report_own_keys(hvalue(table), key, report_contents);
}
