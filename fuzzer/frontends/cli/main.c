/* lpcfuzz: a front end that starts targets and reads campaign folders. */
#include <stdlib.h>
#include <string.h>

#include "fuzzer/campaign/launch/launch.h"
#include "fuzzer/frontends/cli/commands.h"
#include "fuzzer/frontends/cli/own_inputs.h"
#include "man/help.h"

typedef struct {
    const char *name, *operands;
    size_t least, most; /* operands */
    unsigned options;
    int (*run)(Settings *settings); /* NULL: the target carries out the command of this name */
    const char *purpose, *examples; /* one to a line */
} Command;

Path default_campaign_folder(const Settings *settings) {
    return path_format("lpcfuzz-out/%s",
                       settings->name ? settings->name : basename(settings->target));
}

const char *installed_path(const char *relative) {
    return realpath(path_beside_program(relative).text, NULL);
}

bool take_target_and_folder(Settings *settings, Error *error) {
    return launch_take_target(settings, error) &&
           (settings->out ||
            option_set(settings, "out", default_campaign_folder(settings).text, error));
}

static int hand_over(const char *command, Settings *settings) {
    Error error;
    if (take_target_and_folder(settings, &error)) launch(command, settings, &error);
    return error_report(&error);
}

static int command_minimize(Settings *settings) {
    Error error;
    const char *out = settings->out;
    if (!out)
        fail(&error, "minimize needs -o OUT, the file to write");
    else if (launch_take_target(settings, &error) &&
             output_spares_target(out, settings, ".", &error))
        launch("minimize", settings, &error);
    return error_report(&error);
}

static int command_check(Settings *settings) {
    Error error;
    if (settings->out &&
        (settings->seeds.count || settings->dictionaries.count || settings->seconds ||
         settings->runs != NO_RUN_LIMIT || settings->input != INPUT_AUTO))
        fail(&error, "check --out replays that campaign's corpus and does not fuzz; leave out "
                     "--seeds, --dict, --time, --runs and --input");
    else if (launch_take_target(settings, &error))
        launch("check", settings, &error);
    return error_report(&error);
}

static const Command commands[] = {
    {"run", "TARGET", 1, 1, OPTIONS_RUN | OPTIONS_WRITER, NULL,
     "Fuzz a target, or resume its campaign in --out (default lpcfuzz-out/NAME).",
     "run ./target --time 60 --seeds examples/\n"
     "run ./target --jobs 4 --dict words.dict --stop-on-finding\n"
     "run ./interpreter --suffix .lua -- --strict @@"},
    {"replay", "TARGET PATH...", 2, SIZE_MAX, OPTIONS_REPLAY | OPTIONS_LIMITS | OPTIONS_QUIET, NULL,
     "Run files, or folders of them. The status is 1 if any fails.",
     "replay ./target lpcfuzz-out/target/findings/*/input\n"
     "replay ./target script.lua --faults alloc:212"},
    {"minimize", "TARGET FILE -o OUT", 2, 2,
     OPTIONS_OUT | OPTIONS_TIME | OPTIONS_REPLAY | OPTIONS_LIMITS, command_minimize,
     "Shorten a failing input, keeping the same bug.", "minimize ./target crash -o smaller"},
    {"merge", "TARGET OUT IN...", 3, SIZE_MAX, OPTIONS_FEEDBACK | OPTIONS_LIMITS, NULL,
     "Add to the folder OUT the inputs that have a feature that it lacks.",
     "merge ./target corpus lpcfuzz-out/target/corpus more/"},
    {"compare", "TARGET", 1, 1, OPTIONS_FUZZING, command_compare,
     "Fuzz with edges only, then with the logical PC too (default 10 s each).",
     "compare ./target --runs 5000000"},
    {"check", "TARGET", 1, 1,
     OPTIONS_OUT | OPTIONS_START | OPTIONS_TIME | OPTIONS_LIMITS | OPTIONS_JSON, command_check,
     "Test a target's annotations, stability and speed, on a short campaign or the one in --out.",
     "check ./target --seeds examples/\n"
     "check ./target --out lpcfuzz-out/target"},
    {"status", "DIR", 1, 1, OPTIONS_JSON, command_status, "Show a campaign's figures and findings.",
     "status lpcfuzz-out/target --json"},
    {"report", "DIR", 1, 1, OPTIONS_OUT | OPTIONS_REPORT | OPTIONS_LIMITS, command_report,
     "Replay a campaign's corpus, and write a page on it (default DIR/report.html).",
     "report lpcfuzz-out/target -o report.html\n"
     "report lpcfuzz-out/target --lcov"},
    {"python", "MODULE_OR_FILE[:NAME]", 1, 1, OPTIONS_RUN | OPTIONS_WRITER | OPTIONS_PYTHON, NULL,
     "Fuzz Python functions, classes and methods from their type hints.",
     "python shop.py --time 30\n"
     "python shop.cart:Cart.add --allow KeyError\n"
     "python shop.py --list"},
    {"cluster", "TARGET --nodes N", 1, 1, OPTIONS_RUN | OPTIONS_CLUSTER, command_cluster,
     "Submit a Slurm job array whose tasks share one campaign folder.",
     "cluster ./target --nodes 20 --jobs 8 --sbatch=--mem=32G\n"
     "cluster ./target --nodes 4 --print-script"},
    {"demo", "", 0, 0, OPTIONS_FUZZING, command_demo, "Run compare on a guest of the bundled VM.",
     "demo\n"
     "demo --time 2"},
};

static void print_overview(FILE *out) {
    help_usage(out, "lpcfuzz COMMAND [arguments]");
    help_paragraph(out,
                   "A coverage-guided fuzzer that follows an interpreter's logical PC. Build a "
                   "target with lpcfuzz-cc, as you would with clang.");
    help_heading(out, "Commands");
    for (const Command *command = commands; command < commands + COUNT_OF(commands); command++)
        help_command(out, command->name, command->purpose);
    help_heading(out, "Options");
    help_standard_options(out);
    help_examples(out, "lpcfuzz", "demo\nrun ./target --time 60\nhelp run");
}

static bool takes_target(const Command *command) {
    return strncmp(command->operands, "TARGET", 6) == 0;
}

static int print_usage(const Command *command) {
    bool has_target = takes_target(command);
    help_usage(stdout, "lpcfuzz %s %s [options]%s", command->name, command->operands,
               has_target ? " [-- target's arguments]" : "");
    help_paragraph(stdout, command->purpose);
    if (has_target) help_paragraph(stdout, "In the target's arguments, @@ is the input's file.");
    options_print_help(stdout, command->options);
    help_examples(stdout, "lpcfuzz", command->examples);
    return STATUS_OK;
}

static int print_version(void) {
    help_version(stdout, "lpcfuzz");
    return STATUS_OK;
}

static int carry_out(const Command *command, Settings *settings) {
    Error error;
    bool is_python = command->options & OPTIONS_PYTHON ||
                     (takes_target(command) && python_is_named_by(settings->operands.items[0]));
    if (is_python && !python_take_target(settings, &error)) return error_report(&error);
    if (command->run) return command->run(settings);
    return hand_over(command->options & OPTIONS_PYTHON ? "run" : command->name, settings);
}

static int run_command(const Command *command, int argc, char **argv) {
    Settings settings = settings_default();
    Error error;
    ParseResult result = options_parse(&settings, command->options, argc, argv, &error);
    if (result == PARSE_FAILED) return error_report(&error);
    if (result == PARSED_HELP) return print_usage(command);
    if (result == PARSED_VERSION) return print_version();
    size_t count = settings.operands.count;
    if (count >= command->least && count <= command->most) return carry_out(command, &settings);
    if (count < command->least)
        notice("%s needs %s; see lpcfuzz %s --help", command->name, command->operands,
               command->name);
    else
        notice("%s does not expect '%s'; see lpcfuzz %s --help", command->name,
               settings.operands.items[command->most], command->name);
    return STATUS_MISUSE;
}

static bool asks_for_help(const char *word) {
    return strcmp(word, "help") == 0 || strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

int main(int argc, char **argv) {
    if (argc < 2) {
        print_overview(stderr);
        return STATUS_MISUSE;
    }
    bool explains = argc > 2 && asks_for_help(argv[1]);
    const char *word = argv[explains ? 2 : 1];
    if (asks_for_help(word)) {
        print_overview(stdout);
        return STATUS_OK;
    }
    if (strcmp(word, "--version") == 0) return print_version();
    for (const Command *command = commands; command < commands + COUNT_OF(commands); command++)
        if (strcmp(word, command->name) == 0)
            return explains ? print_usage(command) : run_command(command, argc - 1, argv + 1);
    notice("there is no command '%s'; see lpcfuzz --help", word);
    return STATUS_MISUSE;
}
