/* Three ways for one interpreter to reach its handlers, which are labels named at_OPCODE.
 * It defines OPCODES(X) and FETCH(), begins with START, and ends each handler with NEXT. */
#pragma once

// NOLINTBEGIN(bugprone-macro-parentheses)
// clang-format off
#define ENUMERATOR(name) name,
#define ADDRESS(name) &&at_##name,
#define CASE(name) case name: goto at_##name;
#define SWITCH switch (FETCH()) { OPCODES(CASE) default: __builtin_unreachable(); }

#if defined(THREADED)
/* Clang joins computed gotos in one block, instruments that, and only then copies it back into the
 * handlers. So the machine code is threaded, but no counter tells which handler followed which. */
#define START static const void *const handlers[] = {OPCODES(ADDRESS)}; NEXT
#define NEXT goto *handlers[FETCH()]
#elif defined(REPLICATED)
/* With a switch in each handler, each pair of handlers does have an edge of its own. */
#define START SWITCH
#define NEXT SWITCH
#else
#define START dispatch: SWITCH
#define NEXT goto dispatch
#endif
// clang-format on
// NOLINTEND(bugprone-macro-parentheses)
