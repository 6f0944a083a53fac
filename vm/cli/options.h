/* The options of lpcvm's commands. */
#ifndef VM_CLI_OPTIONS_H
#define VM_CLI_OPTIONS_H

#include <stdio.h>

#include "vm/diagnostic.h"
#include "vm/storage.h"

/* Part of a command line. The words themselves stay in argv. */
typedef struct {
    const char **items;
    size_t count;
} Words;

typedef struct {
    const char *operand; /* FILE or TEXT */
    const char *output;
    const char *input;
    Word *arguments;
    uint32_t argument_count; /* from --args, or the number of --arg */
    uint32_t argument_capacity;
    Storage storage;
    uint64_t gas;
    bool unverified, trace, json, byte_mutations, help, version;
    Words for_guest, for_engine; /* what `fuzz` passes on, as it was typed */
} Options;

/* What a command accepts. */
typedef struct {
    const char *operand; /* its name in messages */
    const char *keys;    /* of its options, from the table in options.c */
    bool wraps_engine;   /* the operand is optional, and other options are for `lpcfuzz run` */
} Syntax;

/* argv[0] is the command's name. Call options_free afterwards, even on failure. */
bool options_parse(Options *options, Syntax syntax, int argc, char **argv, Diagnostic *why);
void options_free(Options *options);

/* The part of the help that lists a command's options, or those of all commands. */
void options_describe(Syntax syntax, FILE *out);
void options_describe_all(FILE *out);

#endif
