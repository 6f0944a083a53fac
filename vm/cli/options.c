#include "vm/cli/options.h"

#include <getopt.h>
#include <string.h>

#include "vm/array.h"
#include "vm/bounds.h"
#include "vm/setting.h"

static const struct {
    char key;
    const char *name, *value, *help;
} table[] = {
    {'o', "output", "OUT", "where to write the bytecode (or -o OUT); required"},
    {'n', "args", "N", "how many words are on the stack at the start; default 0"},
    {'a', "arg", "WORD", "an argument, the first at the bottom of the stack; repeatable"},
    {'s', "store", "KEY=WORD", "a slot of the starting storage; repeatable"},
    {'i', "input", "FILE", "the bytes that INSIZE and INBYTE read"},
    {'g', "gas", "N", "the most instructions to run; default 10000"},
    {'u', "unverified", NULL, "skip the verifier"},
    {'t', "trace", NULL, "print each instruction with the stack before it"},
    {'j', "json", NULL, "print the result as JSON"},
};

enum { OPTION_COUNT = sizeof table / sizeof *table };

static bool add_argument(Options *options, const char *text, Diagnostic *why) {
    Word *arguments = array_grow(options->arguments, options->argument_count,
                                 &options->argument_capacity, sizeof *arguments);
    if (!arguments) return OUT_OF_MEMORY(why);
    options->arguments = arguments;
    return setting_arg(text, &arguments[options->argument_count++], why);
}

static bool apply(Options *options, int key, const char *value, Diagnostic *why) {
    switch (key) {
    case 'n': return setting_args(value, &options->argument_count, why);
    case 'a': return add_argument(options, value, why);
    case 's': return setting_store(value, &options->storage, why);
    case 'g': return setting_gas(value, &options->gas, why);
    case 'o': options->output = value; break;
    case 'i': options->input = value; break;
    case 'u': options->unverified = true; break;
    case 't': options->trace = true; break;
    case 'j': options->json = true; break;
    default: options->help = true; break;
    }
    return true;
}

static bool add_operand(Options *options, Syntax syntax, const char *text, Diagnostic *why) {
    if (options->operand)
        return DIAGNOSE(why, 0, "unexpected '%s'; give one %s, quoted if it has spaces", text,
                        syntax.operand);
    options->operand = text;
    return true;
}

/* Lists every option, not just the command's: else `verify --arg 5` would pass as `--args 5`. */
static void list_long_options(struct option list[static OPTION_COUNT + 2]) {
    for (size_t i = 0; i < OPTION_COUNT; i++)
        list[i] = (struct option){.name = table[i].name,
                                  .has_arg = table[i].value ? required_argument : no_argument,
                                  .val = table[i].key};
    list[OPTION_COUNT] = (struct option){.name = "help", .val = 'h'};
    list[OPTION_COUNT + 1] = (struct option){0};
}

static bool parse_words(Options *options, Syntax syntax, int argc, char **argv, Diagnostic *why) {
    enum { OPERAND = 1 }; /* what getopt returns for one, given a leading '-' */
    struct option list[OPTION_COUNT + 2];
    list_long_options(list);
    for (;;) {
        const char *word = argv[optind];
        int key = getopt_long(argc, argv, "-:ho:", list, NULL);
        if (key == -1) break;
        if (key == ':') return DIAGNOSE(why, 0, "%s needs a value", word);
        if (key != OPERAND && key != 'h' && !strchr(syntax.keys, key))
            return DIAGNOSE(why, 0, "%s has no option '%s'; see lpcvm --help", argv[0], word);
        if (!(key == OPERAND ? add_operand(options, syntax, optarg, why)
                             : apply(options, key, optarg, why)))
            return false;
    }
    for (int i = optind; i < argc; i++)
        if (!add_operand(options, syntax, argv[i], why)) return false;
    return true;
}

bool options_parse(Options *options, Syntax syntax, int argc, char **argv, Diagnostic *why) {
    *options = (Options){.gas = DEFAULT_GAS};
    /* In `expr -1`, the fault is the expression's. */
    if (!*syntax.keys && argc == 2 && argv[1][0] == '-' && strcspn(argv[1], "0123456789( ") == 1)
        return add_operand(options, syntax, argv[1], why);

    if (!parse_words(options, syntax, argc, argv, why)) return false;
    if (options->help) return true;
    if (!options->operand)
        return DIAGNOSE(why, 0, "%s needs a %s; see lpcvm --help", argv[0], syntax.operand);
    if (strchr(syntax.keys, 'o') && !options->output)
        return DIAGNOSE(why, 0, "%s needs -o OUT", argv[0]);
    return true;
}

void options_free(Options *options) {
    free(options->arguments);
    storage_free(&options->storage);
}

void options_describe(Syntax syntax, FILE *out) {
    enum { HELP_COLUMN = 24 };
    for (size_t i = 0; i < OPTION_COUNT; i++) {
        if (!strchr(syntax.keys, table[i].key)) continue;
        int width =
            fprintf(out, "    --%s %s", table[i].name, table[i].value ? table[i].value : "");
        fprintf(out, "%*s%s\n", HELP_COLUMN - width, "", table[i].help);
    }
}
