/* A shared library counts if instrumented code imports one of its functions. An archive leaves no
 * name in a program, so its functions are found one by one, from the calls in instrumented code. */
#include "fuzzer/campaign/supervisor/uninstrumented.h"

#include <dlfcn.h>
#include <fnmatch.h>
#include <link.h>
#include <string.h>

#include "fuzzer/base/elf_file.h"
#include "fuzzer/base/hash.h"
#include "fuzzer/base/table.h"
#include "fuzzer/campaign/failure/symbolizer.h"
#include "instrument/mix.h"

/* Each stands for libNAME.so and libNAME-VERSION.so. The last two add to the C library. */
static const char *const runtime_libraries[] = {
    "c",    "m",     "mvec",   "dl",     "rt",         "pthread", "util",   "resolv", "anl",
    "nsl",  "gcc_s", "atomic", "stdc++", "c++",        "c++abi",  "unwind", "gomp",   "omp",
    "asan", "lsan",  "tsan",   "ubsan",  "clang_rt.*", "std",     "bsd",    "md",
};

/* Names that are reserved in C, those of C++'s standard library, Rust's (whose standard library
 * comes compiled), and the engine's. */
static const char *const runtime_functions[] = {
    "_[!Z]*",     "_Z[nd][wal]*", "_ZS*",   "_ZNS*", "_ZNKS*",      "_ZN*__gnu_*",
    "_ZN*__cxx*", "_ZN*17h*E",    "rust_*", "lpc_*", "LLVMFuzzer*",
};

/* The program, or a shared library. */
typedef struct {
    const struct link_map *map;
    Bytes file;
    const Elf64_Shdr *pcs; /* the table of its edges; NULL if it is not instrumented */
    bool is_reported;
} Object;

typedef struct {
    Arena *arena;
    ARRAY(Object) objects; /* the program first */
    Table needed;          /* the names of the libraries that some object was linked with */
    Uninstrumented found;
} Scan;

static const struct link_map *object_at(const void *address) {
    Dl_info info;
    void *map;
    return address && dladdr1(address, &info, &map, RTLD_DL_LINKMAP) ? map : NULL;
}

static void report(Scan *scan, const char *code) {
    Path text = path_format("the target calls %s, which is not instrumented", code);
    ARRAY_PUSH(scan->arena, &scan->found, arena_strdup(scan->arena, text.text));
}

static void add_object(Scan *scan, const struct link_map *map) {
    Bytes file = elf_map(map->l_prev ? map->l_name : "/proc/self/exe");
    ARRAY_PUSH(scan->arena, &scan->objects,
               ((Object){map, file, .pcs = elf_section(file, "__sancov_pcs")}));
    Bytes names = elf_content(file, ".dynstr");
    for (const Elf64_Dyn *entry = map->l_ld; entry && entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == DT_NEEDED)
            table_put_text(&scan->needed, scan->arena,
                           basename(elf_text(names, entry->d_un.d_val)));
}

static bool is_runtime_library(const char *name) {
    for (size_t i = 0; i < COUNT_OF(runtime_libraries); i++)
        if (!fnmatch(path_format("lib%s.so*", runtime_libraries[i]).text, name, 0) ||
            !fnmatch(path_format("lib%s-*.so*", runtime_libraries[i]).text, name, 0))
            return true;
    return !fnmatch("ld-linux*", name, 0);
}

/* One that nothing was linked with has come by LD_PRELOAD, and is no part of the target. */
static void judge_library(Scan *scan, Object *library) {
    const char *name = basename(library->map->l_name);
    if (library->is_reported || library->pcs || !elf_section(library->file, ".text") ||
        !table_find(&scan->needed, hash_text(name)) || is_runtime_library(name))
        return;
    library->is_reported = true;
    report(scan, library->map->l_name);
}

static void scan_imports(Scan *scan, const Object *caller) {
    ElfSymbols symbols = elf_symbols(caller->file, ".dynsym");
    FOR_EACH_SYMBOL (symbols) {
        int type = ELF64_ST_TYPE(symbol->st_info);
        if (symbol->st_shndx != SHN_UNDEF || (type != STT_FUNC && type != STT_NOTYPE)) continue;
        /* The search starts after the program, which may have a stub of the same name. */
        const struct link_map *map =
            object_at(dlsym(RTLD_NEXT, elf_text(symbols.names, symbol->st_name)));
        for (size_t i = 1; i < scan->objects.count; i++)
            if (scan->objects.items[i].map == map) judge_library(scan, &scan->objects.items[i]);
    }
}

/* A sanitizer and the engine stand in for functions of the C library. */
static bool is_runtime_function(const char *name) {
    for (size_t i = 0; i < COUNT_OF(runtime_functions); i++)
        if (!fnmatch(runtime_functions[i], name, 0)) return true;
    return dlsym(RTLD_NEXT, name);
}

static Bytes code_of(const Object *program, const Elf64_Sym *function) {
    return (Bytes){(const uint8_t *)(program->map->l_addr + function->st_value), function->st_size};
}

/* Clang leaves a function alone if it goes straight to abort or the like, so only one that returns
 * shows how it was compiled. The byte of `ret` is also common in operands. It is trusted at the
 * function's end unless it is a short jump's distance, and after a pop unless it is followed by the
 * high bytes of a long distance. */
static bool returns(Bytes code) {
    enum { RET = 0xc3, SHORT_JUMP = 0xeb, SHORT_BRANCH = 0x70, POP = 0x58 };
    for (size_t i = 1; i < code.size; i++) {
        if (code.data[i] != RET) continue;
        uint8_t before = code.data[i - 1];
        if (i + 1 == code.size) return before != SHORT_JUMP && (before & 0xf0) != SHORT_BRANCH;
        bool is_distance = i + 2 < code.size && (code.data[i + 2] == 0 || code.data[i + 2] == 0xff);
        if ((before & 0xf8) == POP && !is_distance) return true;
    }
    return false;
}

static bool is_function(const Elf64_Sym *symbol) {
    return ELF64_ST_TYPE(symbol->st_info) == STT_FUNC && symbol->st_shndx != SHN_UNDEF;
}

/* The addresses of the program's instrumented functions. */
static Table instrumented_functions(const Object *program, Arena *arena) {
    Table functions = {0};
    const uintptr_t *pcs = (const uintptr_t *)(program->map->l_addr + program->pcs->sh_addr);
    for (size_t i = 0; i + 1 < program->pcs->sh_size / sizeof *pcs; i += 2)
        if (pcs[i] && pcs[i + 1] & 1) table_put(&functions, arena, mix(pcs[i], 0))->value = pcs[i];
    return functions;
}

/* Counts the direct calls and jumps to each of the `callees`. */
static void count_calls(Bytes code, const Table *callees) {
    enum { CALL = 0xe8, JUMP = 0xe9, LENGTH = 5 };
    for (size_t i = 0; i + LENGTH <= code.size; i++) {
        if (code.data[i] != CALL && code.data[i] != JUMP) continue;
        int32_t distance;
        bytes_move(&distance, code.data + i + 1, sizeof distance);
        Cell *callee = table_find(callees, mix((uintptr_t)code.data + i + LENGTH + distance, 0));
        if (callee) callee->value++;
    }
}

/* A function that is called, and the instrumented functions on either side of it. */
typedef struct {
    const char *name;
    uintptr_t start, before, after;
} Callee;

static Callee callee_at(uintptr_t start, const char *name, const Table *instrumented) {
    Callee callee = {name, start, 0, UINTPTR_MAX};
    for (size_t i = 0; i < instrumented->capacity; i++) {
        uintptr_t other = instrumented->cells[i].value;
        if (other < start) callee.before = MAX(callee.before, other);
        if (other > start) callee.after = MIN(callee.after, other);
    }
    return callee;
}

static void request_frame(uintptr_t address) {
    CodePlace place = {.address = address};
    if (code_place_locate(&place)) symbolizer_request_own(&place);
}

static Frame frame_at(uintptr_t address) {
    enum { MOST_INLINED = 32 };
    CodePlace place = {.address = address};
    if (!code_place_locate(&place)) return (Frame){.function = "", .file = ""};
    Frame frames[MOST_INLINED];
    return frames[symbolizer_frames(&place, frames, MOST_INLINED) - 1];
}

/* A function whose source file is instrumented otherwise has been marked no_sanitize. */
static bool is_left_out_on_purpose(const Callee *callee) {
    const char *file = frame_at(callee->start).file;
    return *file && (strcmp(file, frame_at(callee->before).file) == 0 ||
                     strcmp(file, frame_at(callee->after).file) == 0);
}

static void report_callees(Scan *scan, const Callee *callees, const Callee *end) {
    enum { MOST_NAMED = 3 };
    for (const Callee *callee = callees; callee < end; callee++) {
        request_frame(callee->start);
        request_frame(callee->before);
        request_frame(callee->after);
    }
    symbolizer_run();
    Path names = {""};
    size_t count = 0;
    for (const Callee *callee = callees; callee < end; callee++) {
        if (is_left_out_on_purpose(callee) || count++ >= MOST_NAMED) continue;
        Frame frame = frame_at(callee->start);
        names = path_format("%s%s%.200s%s%s", names.text, *names.text ? ", " : "",
                            *frame.function ? frame.function : callee->name,
                            *frame.file ? " in " : "", basename(frame.file));
    }
    const char *more = count > MOST_NAMED ? " and more" : "";
    if (count)
        report(scan, path_format("a static library or object (%s%s)", names.text, more).text);
}

static void judge_functions(Scan *scan, ElfSymbols symbols, const Table *calls,
                            const Table *instrumented) {
    enum { MOST_JUDGED = 64 };
    Callee callees[MOST_JUDGED], *end = callees;
    FOR_EACH_SYMBOL (symbols) {
        uintptr_t start = (uintptr_t)code_of(scan->objects.items, symbol).data;
        const Cell *cell = table_find(calls, mix(start, 0));
        const char *name = elf_text(symbols.names, symbol->st_name);
        if (end < callees + MOST_JUDGED && cell && cell->item == symbol && cell->value &&
            !is_runtime_function(name))
            *end++ = callee_at(start, name, instrumented);
    }
    if (end > callees) report_callees(scan, callees, end);
}

/* What a harness calls to set itself up or to mutate is not under test. */
static bool runs_inputs(const char *function) {
    return strcmp(function, "LLVMFuzzerInitialize") != 0 &&
           fnmatch("LLVMFuzzerCustom*", function, 0) != 0;
}

/* Only global functions count. A local one that is not instrumented was marked so on purpose, or
 * made by the compiler, and a weak one may be a sanitizer's. */
static void scan_program(Scan *scan, const Object *program) {
    ElfSymbols symbols = elf_symbols(program->file, ".symtab");
    Table instrumented = instrumented_functions(program, scan->arena), callees = {0};
    FOR_EACH_SYMBOL (symbols) {
        Bytes code = code_of(program, symbol);
        uint64_t key = mix((uintptr_t)code.data, 0);
        if (is_function(symbol) && ELF64_ST_BIND(symbol->st_info) == STB_GLOBAL &&
            !table_find(&instrumented, key) && returns(code))
            table_put(&callees, scan->arena, key)->item = (void *)symbol;
    }
    FOR_EACH_SYMBOL (symbols) {
        Bytes code = code_of(program, symbol);
        if (is_function(symbol) && table_find(&instrumented, mix((uintptr_t)code.data, 0)) &&
            runs_inputs(elf_text(symbols.names, symbol->st_name)))
            count_calls(code, &callees);
    }
    judge_functions(scan, symbols, &callees, &instrumented);
}

Uninstrumented uninstrumented_find(Arena *arena) {
    Scan scan = {.arena = arena};
    /* In a static program the C library looks like any other archive. An interpreter that loads
     * the engine, as Python does, is not the user's to build. */
    const struct link_map *program = object_at(runtime_libraries);
    if (!program || program->l_prev) return scan.found;
    for (const struct link_map *map = program; map; map = map->l_next) add_object(&scan, map);
    Object *objects = scan.objects.items, *end = objects + scan.objects.count;
    for (const Object *object = objects; object < end; object++)
        if (object->pcs) scan_imports(&scan, object);
    if (objects->pcs) scan_program(&scan, objects);
    for (const Object *object = objects; object < end; object++) elf_unmap(object->file);
    dlerror(); /* so that the target is not told of our failed look-ups */
    return scan.found;
}
