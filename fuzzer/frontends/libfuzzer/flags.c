#include "fuzzer/frontends/libfuzzer/flags.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "fuzzer/base/files.h"
#include "fuzzer/base/limits.h"
#include "fuzzer/base/text.h"
#include "fuzzer/campaign/failure/fault_text.h"
#include "fuzzer/campaign/launch/options.h"
#include "fuzzer/campaign/sandbox/marker.h"

typedef struct {
    const char *name, *help;
    size_t field;
    bool is_text;
} Flag;

#define AS_NUMBER_FLAG(name, value, help) {#name, help, offsetof(Flags, name), false},
#define AS_TEXT_FLAG(name, help) {#name, help, offsetof(Flags, name), true},
static const Flag table[] = {NUMBER_FLAGS(AS_NUMBER_FLAG) TEXT_FLAGS(AS_TEXT_FLAG)};

#define AS_NUMBER_DEFAULT(name, value, help) .name = (value),
#define AS_TEXT_DEFAULT(name, help) .name = "",
static const Flags defaults = {NUMBER_FLAGS(AS_NUMBER_DEFAULT) TEXT_FLAGS(AS_TEXT_DEFAULT)};

#define AS_NAME(name) #name,
static const char *const refused_names[] = {REFUSED_FLAGS(AS_NAME)};

#define FIELD(type, flags, flag) (*(type *)((char *)(flags) + (flag)->field))

static void warn(FILE *out, const char *problem, const char *word) {
    if (out) text_print_line(out, "WARNING: %s '%s'; use -help=1 to list all flags", problem, word);
}

static bool assigns(const char *word, const char *name) {
    size_t length = strlen(name);
    return strncmp(word, name, length) == 0 && word[length] == '=';
}

static const Flag *flag_assigned_by(const char *word) {
    for (const Flag *flag = table; flag < table + COUNT_OF(table); flag++)
        if (assigns(word, flag->name)) return flag;
    return NULL;
}

/* Such a flag asks for nothing if its value is 0. */
static bool read_refused_flag(Flags *flags, const char *word) {
    for (size_t i = 0; i < COUNT_OF(refused_names); i++) {
        if (!assigns(word + 1, refused_names[i])) continue;
        if (strcmp(strchr(word, '='), "=0") != 0) flags->refused = refused_names[i];
        return true;
    }
    return false;
}

static void read_flag(Flags *flags, const char *word, FILE *warnings) {
    if (read_refused_flag(flags, word)) return;
    const Flag *flag = flag_assigned_by(word + 1);
    if (!flag) {
        /* Two dashes are how a harness takes options of its own. */
        if (word[1] != '-')
            warn(warnings, "unrecognized flag", word);
        else if (flag_assigned_by(word + 2))
            warn(warnings, "flags have one dash, so ignoring", word);
        return;
    }
    const char *value = strchr(word, '=') + 1;
    if (flag->is_text) {
        FIELD(const char *, flags, flag) = value;
        return;
    }
    char *end;
    FIELD(int64_t, flags, flag) = strtoll(value, &end, 10);
    if (*end || end == value) warn(warnings, "taking only the leading digits of", word);
}

Flags flags_parse(int argc, char **argv, FILE *warnings) {
    Flags flags = defaults;
    flags.program = argc ? argv[0] : "the target";
    for (int i = 1; i < argc && !flags.ignore_remaining_args; i++)
        argv[i][0] == '-' ? read_flag(&flags, argv[i], warnings) : words_add(&flags.paths, argv[i]);
    return flags;
}

static bool is_folder(const char *path) {
    struct stat info;
    return stat(path, &info) == 0 && S_ISDIR(info.st_mode);
}

static bool names_only_files(const Flags *flags) {
    for (size_t i = 0; i < flags->paths.count; i++)
        if (!path_exists(flags->paths.items[i]) || is_folder(flags->paths.items[i])) return false;
    return flags->paths.count;
}

Mode flags_mode(const Flags *flags) {
    if (flags->help) return MODE_HELP;
    if (flags->minimize_crash) return MODE_MINIMIZE;
    if (flags->cleanse_crash) return MODE_CLEANSE;
    if (names_only_files(flags)) return MODE_REPLAY;
    if (flags->jobs > 0) return MODE_JOBS;
    return flags->merge || flags->set_cover_merge ? MODE_MERGE : MODE_FUZZ;
}

static bool require_folder(const char *path, Error *error) {
    return is_folder(path) || fail(error, "The required directory \"%s\" does not exist", path);
}

static bool require_parent(const char *path, Error *error) {
    const char *slash = strrchr(path, '/');
    return !slash || require_folder(path_format("%.*s", (int)(slash - path + 1), path).text, error);
}

/* An artifact must reproduce alone, so there are no faults unless the user asks. */
static bool read_faults(const Flags *flags, Settings *settings, Error *error) {
    return fault_list_read(*flags->faults ? flags->faults : "off", "-faults", &settings->faults,
                           &settings->pinned_faults, error);
}

static bool takes_files(Mode mode) {
    return mode == MODE_REPLAY || mode == MODE_MINIMIZE || mode == MODE_CLEANSE;
}

static bool check_faults(const Flags *flags, Mode mode, Error *error) {
    Settings settings;
    if (!read_faults(flags, &settings, error)) return false;
    return !settings.pinned_faults.count || takes_files(mode) ||
           fail(error, "-faults can pin a fault only in files that are run, minimized or cleansed");
}

/* A harness that is started directly has no sandbox. */
static bool require_unmarked(Words paths, Error *error) {
    Path marker;
    for (size_t i = 0; i < paths.count; i++)
        if (marker_find(paths.items[i], &marker))
            return fail(error,
                        "%s needs --sandbox, because of %s; use lpcfuzz replay or lpcfuzz run, or "
                        "a copy of an input that you trust",
                        paths.items[i], marker.text);
    return true;
}

bool flags_check(const Flags *flags, Error *error) {
    if (flags->refused)
        return fail(error, "lpcfuzz does not implement -%s; leave it out, or use libFuzzer",
                    flags->refused);
    if (flags->max_len < 0 || flags->max_len > (int64_t)LIMIT_INPUT_BYTES)
        return fail(error, "-max_len must be from 0 to %zu", LIMIT_INPUT_BYTES);
    if (flags->fork > LIMIT_JOBS || flags->workers > LIMIT_JOBS)
        return fail(error, "-fork and -workers must be at most %d", LIMIT_JOBS);
    Mode mode = flags_mode(flags);
    if (!check_faults(flags, mode, error) || !require_unmarked(flags->paths, error)) return false;
    if (mode == MODE_MINIMIZE && flags->paths.count != 1)
        return fail(error, "-minimize_crash should be given one input file");
    if (mode == MODE_CLEANSE && (flags->paths.count != 1 || is_folder(flags->paths.items[0]) ||
                                 !*flags->exact_artifact_path))
        return fail(error,
                    "-cleanse_crash should be given one input file and -exact_artifact_path");
    for (size_t i = 0; !takes_files(mode) && i < flags->paths.count; i++)
        if (!require_folder(flags->paths.items[i], error)) return false;
    return require_parent(flags->artifact_prefix, error) &&
           require_parent(flags->exact_artifact_path, error);
}

static uint64_t limit_of(int64_t value) {
    return MIN(MAX(value, 0), INT32_MAX);
}

Settings flags_settings(const Flags *flags) {
    Settings settings = settings_default();
    settings.as_libfuzzer = true;
    settings.target = flags->program;
    settings.operands = flags->paths;
    if (*flags->dict) settings.dictionaries = (Words){(const char **)&flags->dict, 1};
    if (flags->seed) settings.seed = flags->seed;
    if (flags->runs >= 0) settings.runs = flags->runs;
    settings.jobs = MAX(flags->fork, 1);
    settings.seconds = (double)limit_of(flags->max_total_time);
    settings.timeout = (double)limit_of(flags->timeout);
    settings.start_timeout = (double)limit_of(flags->start_timeout);
    settings.max_len = flags->max_len;
    settings.max_rss_mb = limit_of(flags->rss_limit_mb);
    settings.max_malloc_mb = limit_of(flags->malloc_limit_mb);
    settings.only_ascii = flags->only_ascii;
    settings.ignore_leaks = !flags->detect_leaks;
    read_faults(flags, &settings, &(Error){{0}}); /* flags_check has refused a bad list */
    return settings;
}

void flags_print_help(FILE *out, const char *program) {
    fputs("Usage:\n\nTo fuzz, with new inputs going to the first folder:\n", out);
    fprintf(out, "%s [-flag=value ...] [FOLDER ...]\n\n", program);
    fprintf(out, "To run files:\n%s [-flag=value ...] FILE ...\n\n", program);
    fputs("Flags: (strictly in form -flag=value)\n", out);
    for (const Flag *flag = table; flag < table + COUNT_OF(table); flag++)
        fprintf(out, " %-22s\t%ld\t%s\n", flag->name,
                flag->is_text ? 0 : FIELD(int64_t, &defaults, flag), flag->help);
    fputs("\nThis is lpcfuzz " LPCFUZZ_VERSION
          ". libFuzzer's other flags draw a warning, or an error if they would end the run.\n",
          out);
}
