/* Linked last, this empty piece makes a module's edge counters start and end on a page boundary,
 * so that a fork server can share exactly those pages with its children.
 *
 * It is no part of liblpcfuzz.a, which may stand anywhere on a link line: a gap among the counters
 * would put them out of step with their addresses. */
__asm__(".pushsection __sancov_cntrs, \"awR\", @progbits\n"
        ".balign 4096\n"
        ".popsection");
