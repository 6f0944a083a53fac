/* lpcfuzz cluster: writes a Slurm job array of `lpcfuzz run` on one folder, and hands it to sbatch.
 */
#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "fuzzer/base/text.h"
#include "fuzzer/frontends/cli/commands.h"

static void print_word(FILE *out, const char *before, const char *word) {
    fputs(before, out);
    text_print_word(out, word);
}

/* A task may pass its --time by the target's constructors, which come before it, and by listing the
 * corpus, minimizing the last findings and saving. */
static void print_time_limit(FILE *out, const Settings *settings) {
    enum { MINUTE = 60, SPARE_MINUTES = 5, MOST_MINUTES = 365 * 24 * 60 };
    double start = MAX(settings->start_timeout, MAX(settings->timeout, DEFAULT_START_TIMEOUT));
    double minutes = ceil((settings->seconds + start) / MINUTE) + SPARE_MINUTES;
    if (minutes > MOST_MINUTES)
        fputs("#SBATCH --time=UNLIMITED\n", out);
    else
        fprintf(out, "#SBATCH --time=%.0f\n", minutes);
}

/* Whether it is one word to sbatch as it stands, such as 4G or "two words". */
static bool is_one_word(const char *value) {
    size_t length = strlen(value);
    if (*value == '"' || *value == '\'')
        return strchr(value + 1, *value) == value + length - 1 && !strchr(value, '\\');
    return !strpbrk(value, " \"'\\#");
}

/* The length of what comes before the value: "--mem=", "--mem ", "-p " or "-p". */
static size_t name_length(const char *option) {
    size_t length = option[1] == '-' ? strcspn(option, "= ") : strnlen(option, 2);
    return length + (option[length] == '=' ? 1 : strspn(option + length, " "));
}

/* sbatch splits a directive at spaces and ends it at a #. Its quoting is not the shell's: a
 * backslash escapes the next character inside any quotes, and nothing is expanded. */
static void print_directive(FILE *out, const char *option) {
    char *text = text_escaped(option);
    const char *value = text + name_length(text);
    fprintf(out, "#SBATCH %.*s", (int)(value - text), text);
    if (is_one_word(value)) {
        fputs(value, out);
    } else {
        fputc('"', out);
        for (; *value; value++) fprintf(out, strchr("\"\\", *value) ? "\\%c" : "%c", *value);
        fputc('"', out);
    }
    fputc('\n', out);
    free(text);
}

/* Where the next option begins, as in "--mem=4G -p long"; the end if there is none. */
static size_t length_of_first_option(const char *options) {
    char quote = 0;
    size_t at = 0;
    for (; options[at]; at++) {
        const char *rest = options + at;
        if (!quote && *rest == ' ' && rest[1] == '-' &&
            isalpha((uint8_t)rest[rest[2] == '-' ? 3 : 2]))
            break;
        if (*rest == quote)
            quote = 0;
        else if (!quote && (*rest == '"' || *rest == '\''))
            quote = *rest;
    }
    return at;
}

static void print_options_as_directives(FILE *out, const char *options) {
    for (size_t length; *options; options += length + strspn(options + length, " ")) {
        length = length_of_first_option(options);
        if (length) print_directive(out, path_format("%.*s", (int)length, options).text);
    }
}

/* The user's options come last, so that they override ours. */
static void print_directives(FILE *out, const Settings *settings) {
    fprintf(out,
            "#!/bin/bash\n#SBATCH --job-name=lpcfuzz\n#SBATCH --array=0-%lu\n"
            "#SBATCH --cpus-per-task=%lu\n#SBATCH --requeue\n#SBATCH --open-mode=append\n",
            settings->nodes - 1, settings->jobs);
    if (settings->seconds) print_time_limit(out, settings);
    for (size_t i = 0; i < settings->sbatch_options.count; i++)
        print_options_as_directives(out, settings->sbatch_options.items[i]);
}

static void print_options(FILE *out, Words given) {
    for (size_t i = 0; i < given.count; i++) {
        const char *option = given.items[i];
        if (option_is_in(option, OPTIONS_RUN) && !starts_with(option, "seed="))
            print_word(out, " \\\n    ", option_as_typed(option).text);
    }
}

/* A requeued task keeps its job id and task id, so it resumes as the same writer. */
static void print_script(FILE *out, const Settings *settings, const char *directory) {
    print_directives(out, settings);
    print_word(out, "\ncd ", directory);
    print_word(out, " || exit 2\nexec ", installed_path("lpcfuzz"));
    print_word(out, " run ", settings->target);
    print_options(out, settings->given);
    fprintf(out,
            " \\\n    --writer=\"slurm-$SLURM_ARRAY_JOB_ID-$SLURM_ARRAY_TASK_ID\""
            " \\\n    --seed=$((%lu + SLURM_ARRAY_TASK_ID))",
            settings->seed % (INT64_MAX / 2));
    for (size_t i = 0; i < settings->target_arguments.count; i++)
        print_word(out, i ? " " : " \\\n    -- ", settings->target_arguments.items[i]);
    fputc('\n', out);
}

/* Returns 0, or the errno that kept sbatch from starting. */
static int submit(const Settings *settings, const char *directory, int *status) {
    FILE *script = fdopen(memfd_create("script", MFD_CLOEXEC), "w+");
    if (!script) return errno;
    print_script(script, settings, directory);
    rewind(script);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, fileno(script), STDIN_FILENO);
    pid_t child;
    int problem =
        posix_spawnp(&child, "sbatch", &actions, NULL, (char *[]){"sbatch", NULL}, environ);
    if (!problem && waitpid(child, status, 0) < 0) problem = errno;
    posix_spawn_file_actions_destroy(&actions);
    fclose(script);
    return problem;
}

static bool check_paths(Words paths, Error *error) {
    for (size_t i = 0; i < paths.count; i++)
        if (!path_exists(paths.items[i])) return fail(error, "cannot use %s: %m", paths.items[i]);
    return true;
}

/* Python code has become the target's last argument, FILE.py or FILE.py:NAME. */
static bool check_python_file(const Settings *settings, Error *error) {
    if (!settings->name) return true;
    Path file =
        path_format("%s", settings->target_arguments.items[settings->target_arguments.count - 1]);
    char *colon = strrchr(file.text, ':');
    if (colon && !strchr(colon, '/')) *colon = '\0';
    return path_exists(file.text) || fail(error, "cannot use %s: %m", file.text);
}

/* A mistake that would fail every task is refused here, and not in each task's log. */
static bool prepare(Settings *settings, Path *directory, Error *error) {
    if (!settings->nodes) return fail(error, "cluster needs --nodes N; see lpcfuzz cluster --help");
    if (!getcwd(directory->text, sizeof directory->text))
        return fail(error, "cannot tell the current folder: %m");
    for (size_t i = 0; i < settings->sbatch_options.count; i++)
        if (settings->sbatch_options.items[i][0] != '-')
            return fail(
                error,
                "--sbatch takes one of sbatch's options, such as --sbatch=--mem=4G, not '%s'",
                settings->sbatch_options.items[i]);
    return check_paths(settings->seeds, error) && check_paths(settings->dictionaries, error) &&
           check_python_file(settings, error) && take_target_and_folder(settings, error);
}

int command_cluster(Settings *settings) {
    Error error;
    Path directory;
    if (!prepare(settings, &directory, &error)) return error_report(&error);
    int status = 0,
        problem = settings->prints_script ? 0 : submit(settings, directory.text, &status);
    if (settings->prints_script || problem) print_script(stdout, settings, directory.text);
    if (problem == ENOENT)
        notice("Slurm is not here: there is no sbatch on the PATH. Nothing was submitted; this is "
               "the script");
    else if (problem)
        notice("cannot run sbatch: %s. Nothing was submitted; this is the script",
               strerror(problem));
    else if (status)
        notice("sbatch did not take the job; --print-script shows it");
    else if (!settings->prints_script && !settings->quiet)
        notice("the campaign is in %s; watch it with lpcfuzz status and squeue, and end it with "
               "scancel",
               settings->out);
    return problem || status ? STATUS_MISUSE : STATUS_OK;
}
