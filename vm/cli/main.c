/* lpcvm: assembles, verifies, runs and fuzzes programs for the bundled VM. */
#include <locale.h>
#include <string.h>

#include "vm/cli/commands.h"

typedef struct {
    const char *name;
    Syntax syntax;
    Command *run;
    const char *help;
} Verb;

static const Verb verbs[] = {
    {"asm", {"FILE", .keys = "o"}, command_asm, "write a program as bytecode"},
    {"disasm", {"FILE", .keys = ""}, command_disasm, "print a program as assembly"},
    {"expr",
     {"TEXT", .keys = ""},
     command_expr,
     "print assembly for arithmetic such as '1 + 2 * 3'"},
    {"verify",
     {"FILE", .keys = "nj"},
     command_verify,
     "prove the stack safe and print its greatest depth"},
    {"run", {"FILE", .keys = "asigutj"}, command_run, "verify a program and run it"},
    {"fuzz",
     {"FILE", "nsgb", .wraps_engine = true},
     command_fuzz,
     "find inputs that fail a guest's ASSERTs; with no FILE, fuzz the VM itself"},
};

enum { VERB_COUNT = sizeof verbs / sizeof *verbs };

static ExitStatus print_usage(FILE *out, ExitStatus status) {
    fputs("usage: lpcvm COMMAND FILE|TEXT [options]\n", out);
    for (const Verb *verb = verbs; verb < verbs + VERB_COUNT; verb++) {
        fprintf(out, "\n  %s %s: %s\n", verb->name, verb->syntax.operand, verb->help);
        options_describe(verb->syntax, out);
        if (verb->syntax.wraps_engine) fputs("    and the options of `lpcfuzz run`\n", out);
    }
    fputs("\nFILE is assembly or bytecode. Numbers are decimal or 0x hexadecimal.\n"
          "Exit status: 0 ok; 1 bad assembly, rejected, failed or a finding;\n"
          "2 wrong use or unreadable file.\n",
          out);
    return status;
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
    else
        status = options.help ? print_usage(stdout, EXIT_OK) : verb->run(&options, &program);
    program_free(&program);
    options_free(&options);
    return status;
}

static ExitStatus dispatch(int argc, char **argv) {
    if (argc < 2) return print_usage(stderr, EXIT_WRONG_USE);
    const char *name = argv[1];
    if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0) return print_usage(stdout, EXIT_OK);
    for (const Verb *verb = verbs; verb < verbs + VERB_COUNT; verb++)
        if (strcmp(name, verb->name) == 0) return perform(verb, argc - 1, argv + 1);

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
