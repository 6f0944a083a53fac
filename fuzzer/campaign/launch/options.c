#include "fuzzer/campaign/launch/options.h"

#include <bsd/stdlib.h>
#include <errno.h>
#include <getopt.h>
#include <string.h>

#include "fuzzer/base/limits.h"
#include "fuzzer/base/text.h"
#include "fuzzer/campaign/failure/fault_text.h"
#include "man/help.h"

typedef struct Option Option;
typedef bool Reader(const Option *option, const char *value, Settings *settings, Error *error);

struct Option {
    const char *name, *value_name; /* no value name: a flag */
    unsigned group;
    Reader *read;
    size_t field;
    const char *help;
    uint64_t least, most;
};

#define FIELD(type, option, settings) ((type *)((char *)(settings) + (option)->field))

void words_add(Words *words, const char *word) {
    words->items = reallocarray(words->items, words->count + 2, sizeof word);
    if (!words->items) abort();
    words->items[words->count++] = word;
    words->items[words->count] = NULL;
}

static bool read_flag(const Option *option, const char *value, Settings *settings, Error *error) {
    (void)value, (void)error;
    return *FIELD(bool, option, settings) = true;
}

/* Enough by itself for an option that only another program reads. */
static bool require_value(const Option *option, const char *value, Settings *settings,
                          Error *error) {
    (void)settings;
    return *value || !option->value_name || fail(error, "--%s must not be empty", option->name);
}

static bool read_text(const Option *option, const char *value, Settings *settings, Error *error) {
    *FIELD(const char *, option, settings) = value;
    return require_value(option, value, settings, error);
}

static bool read_word(const Option *option, const char *value, Settings *settings, Error *error) {
    words_add(FIELD(Words, option, settings), value);
    return require_value(option, value, settings, error);
}

static bool read_count(const Option *option, const char *value, Settings *settings, Error *error) {
    char *end;
    errno = 0;
    uint64_t count = *FIELD(uint64_t, option, settings) = strtoull(value, &end, 10);
    if (*value >= '0' && *value <= '9' && !*end && !errno && count >= option->least &&
        count <= option->most)
        return true;
    return fail(error, "--%s takes a whole number from %lu to %lu, not '%s'", option->name,
                option->least, option->most, value);
}

static bool read_seconds(const Option *option, const char *value, Settings *settings,
                         Error *error) {
    char *end;
    double seconds = *FIELD(double, option, settings) = strtod(value, &end);
    if (end != value && !*end && seconds > 0 && seconds < 1e12) return true;
    return fail(error, "--%s takes a number of seconds above 0, such as 30 or 0.5, not '%s'",
                option->name, value);
}

/* A comma-separated list of names, as a bit for each. */
static bool read_names(const Option *option, const char *value, const char *const *names,
                       size_t count, uint64_t *bits, Error *error) {
    for (const char *item = value;; item += strcspn(item, ",") + 1) {
        size_t length = strcspn(item, ",");
        size_t i = text_index(path_format("%.*s", (int)length, item).text, names, count, count);
        if (i == count) break;
        *bits |= 1ULL << i;
        if (!item[length]) return true;
    }
    char known[1024] = "";
    for (size_t i = 0, used = 0; i < count; i++)
        used += snprintf(known + used, sizeof known - used, i ? ", %s" : "%s", names[i]);
    return fail(error, "--%s takes %s, not '%s'. A LIST is made of %s", option->name,
                option->value_name, value, known);
}

static bool read_feedback(const Option *option, const char *value, Settings *settings,
                          Error *error) {
    bool host_only = strcmp(value, "edges") == 0, blind = strcmp(value, "none") == 0;
    settings->follow_guest = !host_only && !blind;
    settings->domains = host_only ? HOST_DOMAINS : strcmp(value, "all") == 0 ? ALL_DOMAINS : 0;
    return settings->domains || blind ||
           read_names(option, value, domain_names, DOMAIN_COUNT, &settings->domains, error);
}

static bool read_input(const Option *option, const char *value, Settings *settings, Error *error) {
    settings->input = text_index(value, input_kind_names, INPUT_KINDS, INPUT_KINDS);
    return settings->input != INPUT_KINDS ||
           fail(error, "--%s takes auto, data or program, not '%s'", option->name, value);
}

static bool read_without(const Option *option, const char *value, Settings *settings,
                         Error *error) {
#define AS_NAME(id, name) name,
    static const char *const names[] = {MECHANISMS(AS_NAME)};
    return read_names(option, value, names, MECHANISM_COUNT, &settings->disabled, error);
}

static bool read_faults(const Option *option, const char *value, Settings *settings, Error *error) {
    return require_value(option, value, settings, error) &&
           fault_list_read(value, "--faults", &settings->faults, &settings->pinned_faults, error);
}

#define AT(field) offsetof(Settings, field)
#define QUOTE(number) #number
#define DEFAULT(number) " (default " QUOTE(number) ")"

/* clang-format off */
static const Option options[] = {
    {"out", "PATH", OPTIONS_OUT, read_text, AT(out), .help = "the campaign folder, or where to write; -o for short"},
    {"seeds", "PATH", OPTIONS_CAMPAIGN | OPTIONS_START, read_word, AT(seeds), .help = "a file or folder of inputs to start from; repeatable"},
    {"dict", "PATH", OPTIONS_CAMPAIGN | OPTIONS_START, read_word, AT(dictionaries), .help = "a dictionary in libFuzzer's or AFL++'s form; repeatable"},
    {"time", "SECONDS", OPTIONS_TIME, read_seconds, AT(seconds), .help = "stop after this long"},
    {"runs", "N", OPTIONS_CAMPAIGN | OPTIONS_START, read_count, AT(runs), "stop after N executions; every seed is run even so", 0, INT64_MAX},
    {"stop-on-finding", NULL, OPTIONS_CAMPAIGN, read_flag, AT(stop_on_finding), .help = "stop at the first new finding"},
    {"stop-on-plateau", "SECONDS", OPTIONS_CAMPAIGN, read_seconds, AT(plateau), .help = "stop after this long without a new feature"},
    {"ignore", "PATTERN", OPTIONS_CAMPAIGN, read_word, AT(ignored), .help = "pass over findings whose id or summary has this glob"},
    {"feedback", "all|edges|none|LIST", OPTIONS_FEEDBACK, read_feedback, .help = "the domains that guide the search (default all)"},
    {"input", "auto|data|program", OPTIONS_CAMPAIGN | OPTIONS_FEEDBACK | OPTIONS_START, read_input, .help = "data for a fixed guest, or the guest program (default auto)"},
    {"faults", "auto|off|LIST", OPTIONS_CAMPAIGN | OPTIONS_START | OPTIONS_REPLAY, read_faults, .help = "the faults to inject: alloc,gc or -alloc; in a replay, alloc:212"},
    {"without", "LIST", OPTIONS_CAMPAIGN, read_without, .help = "switch parts of the search off, to measure them"},
    {"seed", "N", OPTIONS_CAMPAIGN | OPTIONS_START, read_count, AT(seed), "seed the random generator (default: at random)", 0, UINT64_MAX},
    {"jobs", "N", OPTIONS_CAMPAIGN, read_count, AT(jobs), "run N workers (default 1)", 1, LIMIT_JOBS},
    {"max-len", "BYTES", OPTIONS_LIMITS, read_count, AT(max_len), "the longest input (default 4096 or the longest given; 32000 for deep nesting)", 1, LIMIT_INPUT_BYTES},
    {"max-steps", "N", OPTIONS_LIMITS, read_count, AT(max_steps), "guest steps for one input, 0 for any" DEFAULT(DEFAULT_MAX_STEPS) "; for Python, " PYTHON_MAX_STEPS, 0, INT64_MAX},
    {"timeout", "SECONDS", OPTIONS_LIMITS, read_seconds, AT(timeout), .help = "time for one input" DEFAULT(DEFAULT_TIMEOUT)},
    {"start-timeout", "SECONDS", OPTIONS_LIMITS, read_seconds, AT(start_timeout), .help = "time for the target's start-up" DEFAULT(DEFAULT_START_TIMEOUT)},
    {"max-rss", "MB", OPTIONS_LIMITS, read_count, AT(max_rss_mb), "the target's memory, 0 for any" DEFAULT(DEFAULT_MAX_RSS_MB), 0, INT32_MAX},
    {"suffix", "TEXT", OPTIONS_LIMITS, read_text, AT(suffix), .help = "end the name of the file for @@ with this, such as .lua"},
    {"sandbox", NULL, OPTIONS_LIMITS, read_flag, AT(sandbox), .help = "keep the target from commands, sockets and changing files"},
    {"quiet", NULL, OPTIONS_QUIET, read_flag, AT(quiet), .help = "print only findings and problems"},
    {"json", NULL, OPTIONS_JSON, read_flag, AT(json), .help = "print JSON"},
    {"lcov", NULL, OPTIONS_REPORT, read_flag, AT(lcov), .help = "write line coverage for genhtml instead (default DIR/coverage.info)"},
    {"target", "PATH", OPTIONS_REPORT, read_text, AT(target), .help = "run this target, not the one that the folder names"},
    {"writer", "NAME", OPTIONS_WRITER, read_text, AT(writer), .help = "this run's name in a shared folder (default: the host's)"},
    {"nodes", "N", OPTIONS_CLUSTER, read_count, AT(nodes), "submit N tasks, each of which runs --jobs workers", 1, LIMIT_NODES},
    {"sbatch", "OPTION", OPTIONS_CLUSTER, read_word, AT(sbatch_options), .help = "an option for sbatch, such as --sbatch=--mem=4G; repeatable"},
    {"print-script", NULL, OPTIONS_CLUSTER, read_flag, AT(prints_script), .help = "print the job's script, and submit nothing"},
    {"allow", "EXCEPTION", OPTIONS_PYTHON, require_value, .help = "this class of exception is not a finding; repeatable"},
    {"report-raises", NULL, OPTIONS_PYTHON, require_value, .help = "make findings of deliberate exceptions too"},
    {"examples", "FILE", OPTIONS_PYTHON, require_value, .help = "a Python file that gives example values; repeatable"},
    {"tests", "PATH", OPTIONS_PYTHON, require_value, .help = "run these tests once, and start from the calls that they make; repeatable"},
    {"round-trip", "DUMPS:LOADS", OPTIONS_PYTHON, require_value, .help = "check that LOADS(DUMPS(x)) == x; repeatable"},
    {"trace", "MODULE", OPTIONS_PYTHON, require_value, .help = "count this module or package as code under test too; repeatable"},
    {"unguarded", NULL, OPTIONS_PYTHON, require_value, .help = "run in this folder, and allow writes, subprocesses and sockets"},
    {"list", NULL, OPTIONS_PYTHON, require_value, .help = "list what would be fuzzed, and what cannot be, and stop"},
    {"program", "", OPTIONS_INTERNAL, read_text, .field = AT(program)},
    {"operand", "", OPTIONS_INTERNAL, read_word, .field = AT(operands)},
};
/* clang-format on */

Settings settings_default(void) {
    return (Settings){.program = "lpcfuzz",
                      .suffix = "",
                      .domains = ALL_DOMAINS,
                      .follow_guest = true,
                      .seed = arc4random(),
                      .jobs = 1,
                      .runs = NO_RUN_LIMIT,
                      .max_steps = DEFAULT_MAX_STEPS,
                      .max_rss_mb = DEFAULT_MAX_RSS_MB,
                      .timeout = DEFAULT_TIMEOUT};
}

static const Option *option_named(const char *name) {
    size_t length = strcspn(name, "=");
    for (const Option *option = options; option < options + COUNT_OF(options); option++)
        if (strlen(option->name) == length && strncmp(option->name, name, length) == 0)
            return option;
    return NULL;
}

bool option_is_in(const char *assignment, unsigned groups) {
    const Option *option = option_named(assignment);
    return option && option->group & groups;
}

Path option_as_typed(const char *assignment) {
    const Option *option = option_named(assignment);
    return path_format("--%s", option && !option->value_name ? option->name : assignment);
}

bool option_apply(Settings *settings, const char *assignment, Error *error) {
    const Option *option = option_named(assignment);
    const char *equals = strchr(assignment, '=');
    if (!option || !equals)
        return fail(error,
                    "the target does not know the option %s; build it again with this lpcfuzz",
                    assignment);
    words_add(&settings->given, assignment);
    return option->read(option, equals + 1, settings, error);
}

bool option_set(Settings *settings, const char *name, const char *value, Error *error) {
    char *assignment;
    if (asprintf(&assignment, "%s=%s", name, value) < 0) abort();
    return option_apply(settings, assignment, error);
}

static bool take_option(Settings *settings, int key, const char *word, const char *command,
                        Error *error) {
    if (key == 1) {
        words_add(&settings->operands, optarg);
        return *optarg || fail(error, "a path must not be empty");
    }
    if (key == ':') return fail(error, "%s needs a value; see lpcfuzz %s --help", word, command);
    /* An abbreviation that works today would break when an option is added. */
    const Option *option = key == '?' ? NULL : option_named(key == 'o' ? "out" : word + 2);
    if (!option)
        return fail(error, "%s has no option %s; see lpcfuzz %s --help", command, word, command);
    return option_set(settings, option->name, optarg ? optarg : "", error);
}

ParseResult options_parse(Settings *settings, unsigned groups, int argc, char **argv,
                          Error *error) {
    struct option known[COUNT_OF(options) + 3], *end = known;
    *end++ = (struct option){"help", no_argument, NULL, 'h'};
    *end++ = (struct option){"version", no_argument, NULL, 'V'};
    for (const Option *option = options; option < options + COUNT_OF(options); option++)
        if (option->group & groups)
            *end++ = (struct option){option->name, !!option->value_name, NULL, 0};
    *end = (struct option){0};

    const char *letters = groups & OPTIONS_OUT ? "-:ho:" : "-:h";
    for (int at = optind, key; (key = getopt_long(argc, argv, letters, known, NULL)) != -1;
         at = optind) {
        if (key == 'h') return PARSED_HELP;
        if (key == 'V') return PARSED_VERSION;
        if (!take_option(settings, key, argv[at], argv[0], error)) return PARSE_FAILED;
    }
    if (settings->pinned_faults.count && !(groups & OPTIONS_REPLAY)) {
        fail(error,
             "only replay and minimize can pin a fault; give %s the name alone, as in "
             "--faults %s",
             argv[0], settings->pinned_faults.faults[0].name);
        return PARSE_FAILED;
    }
    settings->target_arguments = (Words){(const char **)argv + optind, argc - optind};
    return PARSED;
}

void options_print_help(FILE *out, unsigned groups) {
    if (groups) help_heading(out, "Options");
    for (const Option *option = options; option < options + COUNT_OF(options); option++)
        if (option->group & groups)
            help_option(out, option->name, option->value_name, option->help);
}
