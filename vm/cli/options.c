#include "vm/cli/options.h"

#include <getopt.h>
#include <string.h>

#include "man/help.h"
#include "vm/array.h"
#include "vm/bounds.h"
#include "vm/setting.h"

typedef struct {
    char key;
    const char *name, *value, *help;
} Option;

static const Option table[] = {
    {'o', "output", "OUT", "where to write the bytecode (or -o OUT); required"},
    {'n', "args", "N", "how many words are on the stack at the start; default 0"},
    {'a', "arg", "WORD", "an argument, the first at the bottom of the stack; repeatable"},
    {'s', "store", "KEY=WORD", "a slot of the starting storage; repeatable"},
    {'i', "input", "FILE", "the bytes that INSIZE and INBYTE read"},
    {'g', "gas", "N", "the most instructions to run; default 10000"},
    {'u', "unverified", NULL, "skip the verifier"},
    {'t', "trace", NULL, "print each instruction with the stack before it"},
    {'j', "json", NULL, "print the result as JSON"},
    {'b', "byte-mutations", NULL, "with no FILE: mutate bytes, not instructions"},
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
    case 'b': options->byte_mutations = true; break;
    case 'V': options->version = true; break;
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
static void list_long_options(struct option list[static OPTION_COUNT + 3]) {
    for (size_t i = 0; i < OPTION_COUNT; i++)
        list[i] = (struct option){.name = table[i].name,
                                  .has_arg = table[i].value ? required_argument : no_argument,
                                  .val = table[i].key};
    list[OPTION_COUNT] = (struct option){.name = "help", .val = 'h'};
    list[OPTION_COUNT + 1] = (struct option){.name = "version", .val = 'V'};
    list[OPTION_COUNT + 2] = (struct option){0};
}

static bool parse_words(Options *options, Syntax syntax, int argc, char **argv, Diagnostic *why) {
    enum { OPERAND = 1 }; /* what getopt returns for one, given a leading '-' */
    struct option list[OPTION_COUNT + 3];
    list_long_options(list);
    for (;;) {
        const char *word = argv[optind];
        int key = getopt_long(argc, argv, "-:ho:", list, NULL);
        if (key == -1) break;
        if (key == ':') return DIAGNOSE(why, 0, "%s needs a value", word);
        if (key != OPERAND && key != 'h' && key != 'V' && !strchr(syntax.keys, key))
            return DIAGNOSE(why, 0, "%s has no option '%s'; see lpcvm %s --help", argv[0], word,
                            argv[0]);
        if (!(key == OPERAND ? add_operand(options, syntax, optarg, why)
                             : apply(options, key, optarg, why)))
            return false;
    }
    for (int i = optind; i < argc; i++)
        if (!add_operand(options, syntax, argv[i], why)) return false;
    return true;
}

/* Finds --name or --name=value. */
static const Option *find_option(const char *word) {
    if (word[1] != '-') return NULL;
    size_t length = strcspn(word + 2, "=");
    for (const Option *option = table; option < table + OPTION_COUNT; option++)
        if (strlen(option->name) == length && memcmp(option->name, word + 2, length) == 0)
            return option;
    return NULL;
}

static void pass_on(Words *words, const char *word) {
    words->items[words->count++] = word;
}

/* These two take an option from the front of `*rest`, with its value. */
static bool take_own_option(Options *options, const Option *option, char ***rest, Diagnostic *why) {
    const char *word = *(*rest)++;
    const char *equals = strchr(word, '=');
    if (!option->value)
        return equals ? DIAGNOSE(why, 0, "--%s takes no value", option->name)
                      : apply(options, option->key, NULL, why);
    pass_on(&options->for_guest, word);
    if (equals) return apply(options, option->key, equals + 1, why);
    if (!**rest) return DIAGNOSE(why, 0, "%s needs a value", word);
    pass_on(&options->for_guest, **rest);
    return apply(options, option->key, *(*rest)++, why);
}

/* lpcfuzz judges its own options. To tell a value from FILE, we need only know which have none. */
static bool take_engine_option(Options *options, char ***rest, Diagnostic *why) {
    const char *word = *(*rest)++;
    pass_on(&options->for_engine, word);
    bool is_flag = strcmp(word, "--quiet") == 0 || strcmp(word, "--stop-on-finding") == 0 ||
                   strcmp(word, "--sandbox") == 0;
    bool holds_value = word[1] == '-' ? strchr(word, '=') != NULL : word[2] != '\0';
    if (is_flag || holds_value) return true;
    if (!**rest)
        return DIAGNOSE(why, 0, "%s is unknown or needs a value; see lpcfuzz run --help", word);
    pass_on(&options->for_engine, *(*rest)++);
    return true;
}

static bool take_word(Options *options, Syntax syntax, char ***rest, Diagnostic *why) {
    const char *word = **rest;
    if (word[0] != '-' || !word[1]) return add_operand(options, syntax, *(*rest)++, why);
    if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0)
        return apply(options, 'h', *(*rest)++, why);
    if (strcmp(word, "--version") == 0) return apply(options, 'V', *(*rest)++, why);
    const Option *option = find_option(word);
    if (!option) return take_engine_option(options, rest, why);
    if (strchr(syntax.keys, option->key)) return take_own_option(options, option, rest, why);
    return DIAGNOSE(why, 0, "fuzz has no option '%s'; see lpcvm fuzz --help", word);
}

/* Not with getopt, which would read the engine's --out as our --output. */
static bool sort_words(Options *options, Syntax syntax, int argc, char **argv, Diagnostic *why) {
    options->for_guest.items = (const char **)calloc(argc, sizeof *argv);
    options->for_engine.items = (const char **)calloc(argc, sizeof *argv);
    if (!options->for_guest.items || !options->for_engine.items) return OUT_OF_MEMORY(why);
    char **rest = argv + 1;
    while (*rest && strcmp(*rest, "--") != 0)
        if (!take_word(options, syntax, &rest, why)) return false;
    while (*rest && *++rest)
        if (!add_operand(options, syntax, *rest, why)) return false;
    return true;
}

bool options_parse(Options *options, Syntax syntax, int argc, char **argv, Diagnostic *why) {
    *options = (Options){.gas = DEFAULT_GAS};
    if (syntax.wraps_engine) return sort_words(options, syntax, argc, argv, why);
    /* In `expr -1`, the fault is the expression's. */
    if (!*syntax.keys && argc == 2 && argv[1][0] == '-' && strcspn(argv[1], "0123456789( ") == 1)
        return add_operand(options, syntax, argv[1], why);

    if (!parse_words(options, syntax, argc, argv, why)) return false;
    if (options->help || options->version) return true;
    if (!options->operand)
        return DIAGNOSE(why, 0, "%s needs a %s; see lpcvm %s --help", argv[0], syntax.operand,
                        argv[0]);
    if (strchr(syntax.keys, 'o') && !options->output)
        return DIAGNOSE(why, 0, "%s needs -o OUT", argv[0]);
    return true;
}

void options_free(Options *options) {
    free(options->arguments);
    free((void *)options->for_guest.items);
    free((void *)options->for_engine.items);
    storage_free(&options->storage);
}

void options_describe(Syntax syntax, FILE *out) {
    if (*syntax.keys) help_heading(out, "Options");
    for (const Option *option = table; option < table + OPTION_COUNT; option++)
        if (strchr(syntax.keys, option->key))
            help_option(out, option->name, option->value, option->help);
}

void options_describe_all(FILE *out) {
    help_heading(out, "Options");
    for (const Option *option = table; option < table + OPTION_COUNT; option++)
        help_option(out, option->name, option->value, option->help);
    help_standard_options(out);
}
