/* lpcvm: assembles, verifies, runs and fuzzes programs for the bundled VM. */
#include <locale.h>
#include <string.h>

#include "man/help.h"
#include "vm/cli/commands.h"

typedef struct {
    const char *name;
    Syntax syntax;
    Command *run;
    const char *purpose, *examples;
} Verb;

/* clang-format off */
static const Verb verbs[] = {
    {"asm", {"FILE", .keys = "o"}, command_asm,
     "Write a program as bytecode.",
     "asm sum.asm -o sum.lvm"},
    {"disasm", {"FILE", .keys = ""}, command_disasm,
     "Print a program as assembly.",
     "disasm sum.lvm"},
    {"expr", {"TEXT", .keys = ""}, command_expr,
     "Print assembly for an arithmetic expression.",
     "expr '1 + 2 * 3' > sum.asm"},
    {"verify", {"FILE", .keys = "nj"}, command_verify,
     "Prove the stack safe and print its greatest depth.",
     "verify sum.asm\n"
     "verify fibonacci.asm --args 1 --json"},
    {"run", {"FILE", .keys = "asigutj"}, command_run,
     "Verify a program and run it.",
     "run sum.asm --trace\n"
     "run fibonacci.asm --arg 90"},
    {"fuzz", {"FILE", "nsgb", .wraps_engine = true}, command_fuzz,
     "Find inputs that fail a guest's ASSERTs; with no FILE, fuzz the VM itself.",
     "fuzz vault.asm --stop-on-finding\n"
     "fuzz transfer.asm --args 1 --store 1=100 --time 60\n"
     "fuzz --time 60 --jobs 2"},
};
/* clang-format on */

enum { VERB_COUNT = sizeof verbs / sizeof *verbs };

static ExitStatus print_overview(FILE *out, ExitStatus status) {
    help_usage(out, "lpcvm COMMAND FILE|TEXT [options]");
    help_paragraph(out, "Assemble, verify, run and fuzz programs for lpcfuzz's bundled VM.");
    help_paragraph(out, "FILE is assembly or bytecode. Numbers are decimal or 0x hexadecimal. The "
                        "exit status is 1 for bad assembly, a rejected program, a failed run or a "
                        "finding, and 2 for wrong use or an unreadable file.");
    help_heading(out, "Commands");
    for (const Verb *verb = verbs; verb < verbs + VERB_COUNT; verb++)
        help_command(out, verb->name, verb->purpose);
    options_describe_all(out);
    help_examples(out, "lpcvm", "expr '1 + 2 * 3' > sum.asm\nrun sum.asm\nhelp fuzz");
    return status;
}

static ExitStatus print_usage(const Verb *verb) {
    help_usage(stdout,
               verb->syntax.wraps_engine ? "lpcvm %s [%s] [options] [lpcfuzz run's options]"
                                         : "lpcvm %s %s [options]",
               verb->name, verb->syntax.operand);
    help_paragraph(stdout, verb->purpose);
    options_describe(verb->syntax, stdout);
    help_examples(stdout, "lpcvm", verb->examples);
    return EXIT_OK;
}

static ExitStatus print_version(void) {
    help_version(stdout, "lpcvm");
    return EXIT_OK;
}

static ExitStatus wrong_use(const Diagnostic *why) {
    diagnostic_print(why, "lpcvm");
    return EXIT_WRONG_USE;
}

static ExitStatus perform(const Verb *verb, int argc, char **argv) {
    Options options;
    Program program = {0};
    Diagnostic why;
    ExitStatus status;
    if (!options_parse(&options, verb->syntax, argc, argv, &why))
        status = wrong_use(&why);
    else if (options.help)
        status = print_usage(verb);
    else
        status = options.version ? print_version() : verb->run(&options, &program);
    program_free(&program);
    options_free(&options);
    return status;
}

static bool asks_for_help(const char *word) {
    return strcmp(word, "help") == 0 || strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

static ExitStatus dispatch(int argc, char **argv) {
    if (argc < 2) return print_overview(stderr, EXIT_WRONG_USE);
    bool explains = argc > 2 && asks_for_help(argv[1]);
    const char *name = argv[explains ? 2 : 1];
    if (asks_for_help(name)) return print_overview(stdout, EXIT_OK);
    if (strcmp(name, "--version") == 0) return print_version();
    for (const Verb *verb = verbs; verb < verbs + VERB_COUNT; verb++)
        if (strcmp(name, verb->name) == 0)
            return explains ? print_usage(verb) : perform(verb, argc - 1, argv + 1);

    Diagnostic why;
    diagnostic_set(&why, 0, "unknown command '%s'; see lpcvm --help", name);
    return wrong_use(&why);
}

int main(int argc, char **argv) {
    setlocale(LC_CTYPE, ""); /* so that messages escape only what the terminal cannot show */
    ExitStatus status = dispatch(argc, argv);
    if (status == EXIT_WRONG_USE || (fflush(stdout) == 0 && !ferror(stdout))) return (int)status;
    perror("lpcvm: cannot print the result");
    return EXIT_WRONG_USE;
}
