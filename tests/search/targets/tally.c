/* Tally, a made-up language, whose input is the program. Each line is one statement:
 *
 *     let NAME NUMBER    define a variable         add NAME NUMBER    add to it
 *     times NUMBER       repeat up to `end`        def NAME           a function, up to `end`
 *     call NAME          run a function            seen NAME          report the variable's value
 *     load NAME          fails: there are no files hang, crash        do just that
 *
 * `#` starts a comment, and `;` ends a statement as a line's end does. Each value that `seen` gives
 * is a feature, so a test can tell from the corpus which programs ran.
 *
 * With -DMUTE the harness calls neither LPC_REJECT nor LPC_ERROR. With -DFIXED the input is data.
 */
#include <lpcfuzz.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LET, ADD, TIMES, DEF, CALL, SEEN, LOAD, HANG, CRASH, END, OPCODES };
enum { MOST_STATEMENTS = 4096, LONGEST_LINE = 200, DEEPEST = 16, MOST_STEPS = 5000, VALUES = 1000 };

static const struct {
    const char *word;
    bool has_name, has_number;
} forms[OPCODES] = {{"let", 1, 1},   {"add", 1, 1},  {"times", 0, 1}, {"def", 1, 0},
                    {"call", 1, 0},  {"seen", 1, 0}, {"load", 1, 0},  {"hang", 0, 0},
                    {"crash", 0, 0}, {"end", 0, 0}};

typedef struct {
    int opcode, end; /* `end` is that of its block */
    unsigned number;
    char name[LONGEST_LINE];
} Statement;

static Statement program[MOST_STATEMENTS];
static Statement *bound[MOST_STEPS]; /* each `let` and `def` that has run */
static unsigned values[MOST_STEPS];
static int count, bound_count, steps;

static bool parse_statement(char *line, Statement *statement) {
    const char *word = strtok(line, " ");
    statement->opcode = 0;
    while (statement->opcode < OPCODES && strcmp(word, forms[statement->opcode].word) != 0)
        statement->opcode++;
    if (statement->opcode == OPCODES) return false;
    if (forms[statement->opcode].has_name) {
        if (!(word = strtok(NULL, " "))) return false;
        snprintf(statement->name, sizeof statement->name, "%s", word);
    }
    if (forms[statement->opcode].has_number) {
        if (!(word = strtok(NULL, " ")) || word[strspn(word, "0123456789")]) return false;
        statement->number = strtoul(word, NULL, 10);
    }
    return !strtok(NULL, " ");
}

/* Copies the next statement's text, without its comment, and moves past it. */
static void read_line(const uint8_t *data, size_t size, size_t *at, char line[LONGEST_LINE]) {
    size_t length = 0;
    for (bool in_comment = false; *at < size;) {
        char letter = (char)data[(*at)++];
        in_comment |= letter == '#';
        if (letter == '\n' || (letter == ';' && !in_comment)) break;
        if (!in_comment && length < LONGEST_LINE - 1) line[length++] = letter;
    }
    line[length] = '\0';
}

static bool compile(const uint8_t *data, size_t size) {
    int open[DEEPEST], depth = 0;
    count = 0;
    for (size_t at = 0; at < size;) {
        char line[LONGEST_LINE];
        read_line(data, size, &at, line);
        if (!line[strspn(line, " ")]) continue;
        if (count == MOST_STATEMENTS || !parse_statement(line, &program[count])) return false;
        int opcode = program[count].opcode;
        if ((opcode == END && !depth) || depth == DEEPEST) return false;
        if (opcode == END) program[open[--depth]].end = count;
        if (opcode == TIMES || opcode == DEF) open[depth++] = count;
        count++;
    }
    return !depth;
}

static int look_up(const char *name, int opcode) {
    int i = bound_count - 1;
    while (i >= 0 && (bound[i]->opcode != opcode || strcmp(bound[i]->name, name) != 0)) i--;
    return i;
}

/* Returns whether it ran to `end`. */
static bool run(int pc, int end, int depth) {
    for (; pc < end; pc++) {
        Statement *statement = &program[pc];
        int opcode = statement->opcode;
        if (LPC_STEP(0, pc, opcode, depth) || ++steps >= MOST_STEPS || depth > DEEPEST)
            return false;
        bool uses_name = opcode == ADD || opcode == SEEN || opcode == CALL;
        int slot = uses_name ? look_up(statement->name, opcode == CALL ? DEF : LET) : 0;
        if (slot < 0 || opcode == LOAD) return false;
        if (opcode == LET || opcode == DEF) {
            values[bound_count] = statement->number;
            bound[bound_count++] = statement;
        }
        if (opcode == ADD) values[slot] += statement->number;
        if (opcode == SEEN) LPC_SET(values[slot] % VALUES);
        if (opcode == SEEN && getenv("TALLY_PRINTS")) printf("seen %u\n", values[slot]);
        if (opcode == CALL && !run((int)(bound[slot] - program) + 1, bound[slot]->end, depth + 1))
            return false;
        for (unsigned turn = 0; opcode == TIMES && turn < statement->number % VALUES; turn++)
            if (!run(pc + 1, statement->end, depth + 1)) return false;
        if (opcode == TIMES || opcode == DEF) pc = statement->end;
        if (opcode == HANG) pause();
        if (opcode == CRASH) abort();
    }
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    bound_count = steps = 0;
#ifdef FIXED
    static const uint8_t guest[] =
        "let a 1\ntimes 2\nadd a 1\nadd a 2\nend\nlet b 2\nadd b 1\nseen a";
    LPC_SET(size % 64);
    data = guest, size = sizeof guest - 1;
#endif
    bool compiles = compile(data, size), finishes = compiles && run(0, count, 0);
    if (getenv("TALLY_PRINTS")) printf("%s\n", finishes ? "finished" : "stopped");
#ifndef MUTE
    if (!compiles) LPC_REJECT();
    if (compiles && !finishes) LPC_ERROR();
#endif
    return 0;
}
