#include "fuzzer/campaign/storage/functions.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "fuzzer/base/limits.h"
#include "fuzzer/campaign/sandbox/scratch.h"
#include "instrument/mix.h"

typedef void LogVisitor(FunctionList *list, const char *path, const struct stat *status);

/* A sandboxed target can put anything there, so only a regular file of a sane size is a log. */
static void visit_log(FunctionList *list, const char *folder, LogVisitor *visit) {
    Path path = path_format("%s/" FUNCTIONS_LOG, folder);
    struct stat status;
    if (lstat(path.text, &status) == 0 && S_ISREG(status.st_mode) &&
        (size_t)status.st_size <= LIMIT_INPUT_BYTES)
        visit(list, path.text, &status);
}

/* Workers share one log, except in a sandbox, where each has a folder of its own. */
static void visit_logs(FunctionList *list, const Writer *writer, LogVisitor *visit) {
    visit_log(list, writer->scratch.text, visit);
    FOR_EACH_FILE (inner, "%s", writer->scratch.text) visit_log(list, inner.path.text, visit);
}

static void mark_log(FunctionList *list, const char *path, const struct stat *status) {
    (void)path;
    list->logs_mark += mix3(status->st_size, status->st_mtim.tv_sec, status->st_mtim.tv_nsec);
}

static void merge_line(FunctionList *list, const char *text) {
    json_t *line = json_loads(text, 0, NULL); /* the last may be half written */
    const char *name = json_text_at(line, "name");
    const json_t *known = json_object_get(list->by_name, name);
    if (*name && (!known || json_count_at(line, "weight") > json_count_at(known, "weight")))
        json_object_set(list->by_name, name, line);
    json_decref(line);
}

static void merge_log(FunctionList *list, const char *path, const struct stat *status) {
    (void)status;
    int file = file_open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK);
    FILE *log = file < 0 ? NULL : fdopen(file, "r");
    if (!log) return;
    char *text = NULL;
    for (size_t room; getline(&text, &room, log) > 0;) merge_line(list, text);
    free(text);
    fclose(log);
}

static json_t *list_json(const FunctionList *list) {
    json_t *missed = json_array(), *line;
    const char *name;
    json_object_foreach (list->by_name, name, line) {
        const char *status = json_text_at(line, "status");
        if (strcmp(status, "entered") == 0) continue;
        json_array_append_new(missed, json_pack("{s:s, s:s, s:s, s:s}", "name", name, "status",
                                                status, "reason", json_text_at(line, "reason"),
                                                "message", json_text_at(line, "message")));
    }
    json_int_t count = (json_int_t)json_object_size(list->by_name);
    return json_pack("{s:i, s:I, s:I, s:o}", "format", CAMPAIGN_FORMAT, "public", count, "entered",
                     count - (json_int_t)json_array_size(missed), "never_entered", missed);
}

bool function_list_save(FunctionList *list, const Writer *writer, Error *error) {
    uint64_t before = list->logs_mark;
    list->logs_mark = 0;
    visit_logs(list, writer, mark_log);
    if (list->logs_mark == before) return true;
    if (!list->by_name) list->by_name = json_object();
    visit_logs(list, writer, merge_log);
    return !json_object_size(list->by_name) ||
           json_write(path_format("%s/" FUNCTIONS_FILE, writer->root.text).text,
                      writer->staging.text, list_json(list), error);
}
