#include "instrument/map.h"

#include <string.h>
#include <sys/mman.h>

CoverageMap coverage_map;

#define ALIAS_IN_MAP(name, member)                                                                 \
    __asm__(".globl " name "\n.set " name ", coverage_map + %c0"                                   \
            :                                                                                      \
            : "i"(offsetof(CoverageMap, member)))

/* Gives the gates the names that the target's code knows them by. C has no alias for a member. */
__attribute__((used)) static void name_the_gates(void) {
    ALIAS_IN_MAP(GATES_SYMBOL, run.gates);
    ALIAS_IN_MAP(LOCAL_GATES_SYMBOL, run.gates);
}

CoverageMap *map_create_shared(void) {
    CoverageMap *shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE,
                               MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (shared == MAP_FAILED) return NULL;
    if (coverage_map.source.line_count) shared->source = coverage_map.source;
    return shared;
}

void map_destroy_shared(CoverageMap *shared) {
    munmap(shared, sizeof *shared);
}

/* Modules that an earlier process loaded with dlopen keep their edge numbers, but are gone. */
static void carry_modules(CoverageMap *shared) {
    uint32_t linked = coverage_map.module_count;
    memcpy(shared->modules, coverage_map.modules, linked * sizeof(Module));
    if (shared->module_count < linked) shared->module_count = linked;
    for (uint32_t i = linked; i < MAP_MODULES && i < shared->module_count; i++) {
        shared->modules[i].counters = shared->modules[i].section = NULL;
        shared->modules[i].pcs = NULL;
    }
}

bool map_adopt(CoverageMap *shared) {
    carry_modules(shared);
    shared->limits_reached |= coverage_map.limits_reached;
    /* The last process may have died in a run, and this one's start-up is no part of that. The
     * slots that the run touched are still to be cleared. */
    shared->run = (Run){.touched = shared->run.touched};
    /* An old size of 0 maps the same pages twice. A fixed address spares callbacks a load. */
    return mremap(shared, 0, sizeof *shared, MREMAP_MAYMOVE | MREMAP_FIXED, &coverage_map) !=
           MAP_FAILED;
}

void map_begin_logging(bool host_too) {
    memset(&coverage_map.log, 0, offsetof(ComparisonLog, entries));
    coverage_map.run.logging = true;
    coverage_map.run.logs_host = host_too;
    for (int gate = 0; gate < GATE_COUNT && host_too; gate++)
        coverage_map.run.gates.comparisons[gate] = GATE_OPEN;
}
