#include "instrument/modules.h"

#include <dlfcn.h>
#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>

#include "instrument/callbacks.h"
#include "lpcfuzz.h"

extern uint8_t __start___libfuzzer_extra_counters[] __attribute__((weak));
extern uint8_t __stop___libfuzzer_extra_counters[] __attribute__((weak));

/* Every call from C into Go begins with this. */
extern uintptr_t _cgo_wait_runtime_init_done(void) __attribute__((weak));

/* Code built with -fsanitize=fuzzer-no-link refers to this; we do not use stack depth. */
__attribute__((tls_model("initial-exec"))) _Thread_local uintptr_t __sancov_lowest_stack;

/* A module announces its counters and then, in a second call, their addresses. */
static Module *newest_module;

static Module *find_or_add(uint64_t name, size_t size) {
    CoverageMap *map = &coverage_map;
    uint32_t next_edge = 0;
    for (Module *module = map->modules; module < map->modules + map->module_count; module++) {
        if (module->name == name && module->section_size == size) return module;
        next_edge = module->first_edge + roundup(module->section_size, MAP_PAGE);
    }
    if (map->module_count == MAP_MODULES || size > MAP_EDGES - next_edge) {
        map_reach_limit(map->module_count == MAP_MODULES ? MAP_LIMIT_MODULES : MAP_LIMIT_EDGES);
        return NULL;
    }
    Module *module = &map->modules[map->module_count++];
    *module = (Module){.name = name, .first_edge = next_edge, .edges = size, .section_size = size};
    return module;
}

/* Only whole pages can be shared; lpcfuzz-cc pads the section so that it has no others. */
static void share(Module *module) {
    module->counters = coverage_map.shared_counters + module->first_edge;
    size_t size = (size_t)module->section_size / MAP_PAGE * MAP_PAGE;
    if (size && (uintptr_t)module->section % MAP_PAGE == 0)
        mremap(module->counters, 0, size, MREMAP_MAYMOVE | MREMAP_FIXED, module->section);
}

static Module *add(uint64_t name, uint8_t *begin, const uint8_t *end) {
    Module *module = find_or_add(name, end - begin);
    if (!module) return NULL;
    module->counters = module->section = begin;
    if (coverage_map.shared_counters) share(module);
    return module;
}

void __sanitizer_cov_8bit_counters_init(uint8_t *begin, uint8_t *end) {
    if (begin == end || (newest_module && newest_module->section == begin)) return;
    Dl_info object = {.dli_fname = ""};
    /* dlclose would unmap the counters without a word to us, so the module stays loaded. */
    if (dladdr(begin, &object)) dlopen(object.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
    newest_module = add(lpc_unit_id(object.dli_fname, strlen(object.dli_fname)), begin, end);
}

void __sanitizer_cov_pcs_init(const uintptr_t *begin, const uintptr_t *end) {
    if (!newest_module) return;
    newest_module->pcs = begin;
    newest_module->edges = MIN((end - begin) / 2, newest_module->section_size);
}

void modules_wait_for_go(void) {
    if (_cgo_wait_runtime_init_done) _cgo_wait_runtime_init_done();
}

void modules_add_extra_counters(void) {
    uint8_t *begin = __start___libfuzzer_extra_counters;
    Module *module = begin ? add(0, begin, __stop___libfuzzer_extra_counters) : NULL;
    if (module) module->extra = true;
}

static bool is_any_padded(void) {
    for (uint32_t i = 0; i < coverage_map.module_count; i++) {
        const Module *module = &coverage_map.modules[i];
        if (((uintptr_t)module->section | module->section_size) % MAP_PAGE == 0) return true;
    }
    return false;
}

bool modules_share_counters(void) {
    errno = ENOEXEC;
    if (!is_any_padded()) return false;
    void *pages = mmap(NULL, MAP_EDGES, PROT_READ | PROT_WRITE,
                       MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (pages == MAP_FAILED) return false;
    coverage_map.shared_counters = pages;
    for (uint32_t i = 0; i < coverage_map.module_count; i++)
        if (coverage_map.modules[i].section) share(&coverage_map.modules[i]);
    return true;
}

bool modules_have_function(uintptr_t start) {
    for (uint32_t i = 0; i < coverage_map.module_count; i++) {
        const Module *module = &coverage_map.modules[i];
        for (size_t edge = 0; module->pcs && edge < module->edges; edge++)
            if (module->pcs[2 * edge] == start) return true;
    }
    return false;
}

uint64_t modules_edge_count(const CoverageMap *map) {
    uint64_t edges = 0;
    for (uint32_t i = 0; i < map->module_count && i < MAP_MODULES; i++)
        if (!map->modules[i].extra) edges += map->modules[i].edges;
    return edges;
}
