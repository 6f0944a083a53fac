#include "fuzzer/campaign/failure/symbolizer.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <jansson.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "fuzzer/campaign/failure/machine_code.h"
#include "instrument/loaded_objects.h"
#include "instrument/modules.h"

/* They go on one command line. */
enum { MOST_REQUESTS = 16384 };

/* Both map a module's path to its offsets. In the cache each has {"own": ..., "symbols": [...]}.
 * A forked triage process inherits it. */
static json_t *cache, *requests;

/* From a module's path to a path in /proc that leads to the file that was loaded. */
static json_t *held_modules;

static json_t *member(json_t **object, const char *key, json_t *(*make)(void)) {
    if (!*object) *object = json_object();
    if (!json_object_get(*object, key)) json_object_set_new_nocheck(*object, key, make());
    return json_object_get(*object, key);
}

static json_t *cached(const CodePlace *place) {
    char offset[32];
    snprintf(offset, sizeof offset, "0x%lx", place->offset);
    json_t *module = member(&cache, place->module.text, json_object);
    return member(&module, offset, json_object);
}

/* Workers are forked from this process, so it has the same modules at the same addresses. Returns
 * the loader's name for the module, or NULL for one that a worker loaded later. */
static const char *module_here(const CodePlace *place) {
    LoadedObject module;
    if (!loaded_object_at(place->address, &module)) return NULL;
    return module.base + place->offset == place->address ? module.name : NULL;
}

/* The program's path is taken once, since it cannot be found out after a build has replaced it. */
static Path path_of_module(const LoadedObject *module) {
    static Path program;
    if (!*program.text) program = path_of_program();
    Path path;
    return *module->name && realpath(module->name, path.text) ? path
           : *module->name                                    ? path_format("%s", module->name)
                                                              : program;
}

static void hold_module(const void *address) {
    LoadedObject module;
    if (!loaded_object_at((uintptr_t)address, &module)) return;
    Path path = path_of_module(&module);
    int file = json_object_get(held_modules, path.text) ? -1 : open(path.text, O_PATH | O_CLOEXEC);
    if (file >= 0)
        json_object_set_new_nocheck(held_modules, path.text,
                                    json_sprintf("/proc/%d/fd/%d", getpid(), file));
}

void symbolizer_hold_modules(void) {
    if (!held_modules) held_modules = json_object();
    hold_module(&held_modules);
    for (uint32_t i = 0; i < coverage_map.module_count; i++)
        hold_module(coverage_map.modules[i].section);
}

/* The file's own path is better while it holds, since separate debug files are found beside it. */
static const char *file_of_module(const char *module) {
    const char *held = json_string_value(json_object_get(held_modules, module));
    struct stat then, now;
    if (!held || stat(held, &then) != 0) return module;
    return stat(module, &now) == 0 && now.st_ino == then.st_ino ? module : held;
}

bool code_place_locate(CodePlace *place) {
    LoadedObject module;
    if (!loaded_object_at(place->address, &module)) return false;
    place->offset = place->address - module.base;
    place->module = path_of_module(&module);
    return true;
}

static void enqueue(const CodePlace *place) {
    json_t *offsets = member(&requests, place->module.text, json_array);
    json_array_append_new(offsets, json_sprintf("0x%lx", place->offset));
    if (json_array_size(offsets) == MOST_REQUESTS) symbolizer_run();
}

void symbolizer_request_own(const CodePlace *place) {
    json_t *known = cached(place);
    if (json_object_size(known)) return;
    json_object_set_new(known, "own", json_true());
    enqueue(place);
}

void symbolizer_request(const CodePlace *place) {
    json_t *known = cached(place);
    if (json_object_size(known)) return;
    const char *module = module_here(place);
    bool is_own = !module || modules_have_function(code_function_start(place->address));
    json_object_set_new(known, "own", json_boolean(is_own));
    /* The system's libraries can take seconds to read, so their exported names must do. */
    Dl_info exported;
    if (is_own || !*module)
        enqueue(place);
    else if (dladdr((void *)place->address, &exported) && exported.dli_sname)
        json_object_set_new(known, "symbols",
                            json_pack("[{s:s}]", "FunctionName", exported.dli_sname));
}

static json_t *run_once(char *const *command, int *status) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) return NULL;
    pid_t pid;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    bool started = posix_spawnp(&pid, command[0], &actions, NULL, command, environ) == 0;
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    FILE *output = fdopen(ends[0], "r");
    json_t *answer = output ? json_loadf(output, 0, NULL) : NULL;
    if (output) fclose(output);
    if (started) waitpid(pid, status, 0);
    return answer;
}

/* Frames without names would make a known bug look new, so a run that was killed is repeated. */
static json_t *run_for_json(char *const *command) {
    int status = 0;
    json_t *answer = run_once(command, &status);
    return !answer && WIFSIGNALED(status) ? run_once(command, &status) : answer;
}

static void ask_about(const char *module, const json_t *offsets) {
    static bool warned;
    const char *program = getenv("LLVM_SYMBOLIZER_PATH");
    size_t count = json_array_size(offsets), index;
    Path object = path_format("--obj=%s", file_of_module(module));
    const char **command = calloc(count + 4, sizeof *command);
    if (!command) abort();
    command[0] = program ? program : "llvm-symbolizer";
    command[1] = "--output-style=JSON";
    command[2] = object.text;
    for (size_t i = 0; i < count; i++)
        command[3 + i] = json_string_value(json_array_get(offsets, i));

    json_t *answers = run_for_json((char **)command), *answer;
    if (!answers && !warned)
        notice("cannot run %s, so functions have addresses for names; install llvm", command[0]);
    warned |= !answers;
    json_array_foreach (answers, index, answer) {
        json_t *known = json_object_get(json_object_get(cache, module),
                                        json_string_value(json_array_get(offsets, index)));
        json_object_set(known, "symbols", json_object_get(answer, "Symbol"));
    }
    json_decref(answers);
    free(command);
}

void symbolizer_run(void) {
    const char *module;
    json_t *offsets;
    json_object_foreach (requests, module, offsets) ask_about(module, offsets);
    json_object_clear(requests);
}

static const char *text_of(const json_t *symbol, const char *key) {
    const char *text = json_string_value(json_object_get(symbol, key));
    return text && strcmp(text, "??") != 0 ? text : "";
}

size_t symbolizer_frames(const CodePlace *place, Frame *frames, size_t room) {
    const json_t *known = cached(place), *symbols = json_object_get(known, "symbols");
    size_t count = MIN(MAX(json_array_size(symbols), 1), room);
    for (size_t i = 0; i < count; i++) {
        const json_t *symbol = json_array_get(symbols, i);
        frames[i] = (Frame){
            .function = text_of(symbol, "FunctionName"),
            .file = text_of(symbol, "FileName"),
            .module = json_object_iter_key(json_object_iter_at(cache, place->module.text)),
            .line = json_integer_value(json_object_get(symbol, "Line")),
            .column = json_integer_value(json_object_get(symbol, "Column")),
            .offset = place->offset,
            .address = module_here(place) ? place->address : 0,
            .inlined = i + 1 < json_array_size(symbols),
            .is_own = json_is_true(json_object_get(known, "own")),
        };
    }
    return count;
}

bool frame_is_from(const Frame *frame, const char *folder) {
    int root = sizeof __FILE__ - sizeof "fuzzer/campaign/failure/symbolizer.c";
    return !frame->is_own &&
           strstr(frame->file, path_format("%.*s%s/", root, __FILE__, folder).text);
}
