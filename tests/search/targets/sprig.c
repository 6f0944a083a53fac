/* Sprig, a made-up language, whose input is the program. Each line is one statement:
 *
 *     set NAME = VALUE        twice STATEMENT done        VALUE
 *
 * A value is a number, a "text", a variable, or a call such as length("abc"). Names are looked up
 * by their hashes, so no comparison gives one away. The first argument chooses the bug. */
#include <ctype.h>
#include <lpcfuzz.h>
#include <setjmp.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

typedef enum { NUMBER, TEXT, BOX, ANY } Type;
enum { DEEPEST = 40, MOST_VARIABLES = 64, REJECTED = 1, FAILED };

/* Many names that are not built in, so that the right one is seldom drawn by chance. */
#define TEN(x) x "a", x "b", x "c", x "d", x "e", x "f", x "g", x "h", x "i", x "j"
#define HUNDRED(x)                                                                                 \
    TEN(x "a"), TEN(x "b"), TEN(x "c"), TEN(x "d"), TEN(x "e"), TEN(x "f"), TEN(x "g"),            \
        TEN(x "h"), TEN(x "i"), TEN(x "j")
#define THOUSAND(x)                                                                                \
    HUNDRED(x "a"), HUNDRED(x "b"), HUNDRED(x "c"), HUNDRED(x "d"), HUNDRED(x "e"),                \
        HUNDRED(x "f"), HUNDRED(x "g"), HUNDRED(x "h"), HUNDRED(x "i"), HUNDRED(x "j")
const char *const messages[] = {THOUSAND("xa"), THOUSAND("xb"), THOUSAND("xc"), THOUSAND("xd")};

enum { SUM, LENGTH, UPPER, LOWER, SPELL, NEW_BOX, FILL, SHOW, FUNCTIONS };
static const struct {
    const char *name;
    Type takes, gives;
} functions[FUNCTIONS] = {{"sum", NUMBER, NUMBER}, {"length", TEXT, NUMBER}, {"upper", TEXT, TEXT},
                          {"lower", TEXT, TEXT},   {"spell", NUMBER, TEXT},  {"box", NUMBER, BOX},
                          {"fill", BOX, BOX},      {"show", ANY, NUMBER}};

static const char *bug = "", *at;
static struct {
    uint64_t name;
    Type type;
} variables[MOST_VARIABLES];
static int variable_count, loops, pc;
static bool is_running; /* the first pass only parses */
static jmp_buf way_out;

/* The bugs give no feedback until they are hit. */
LPC_UNTRACED void check_for_bug(int function, int arguments) {
    const char *found = function == LOWER                    ? "lower"
                        : function == SUM && arguments > 100 ? "many-arguments"
                                                             : "none";
    if (lpc_unit_id(found, strlen(found)) == lpc_unit_id(bug, strlen(bug))) abort();
}

LPC_UNTRACED bool is_name(uint64_t hash, const char *name) {
    return hash == lpc_unit_id(name, strlen(name));
}

LPC_UNTRACED Type *find_variable(uint64_t name) {
    for (int i = variable_count; i-- > 0;)
        if (variables[i].name == name) return &variables[i].type;
    return NULL;
}

static void require(bool condition, int otherwise) {
    if (!condition && (is_running || otherwise == REJECTED)) longjmp(way_out, otherwise);
}

static bool take(char sign) {
    at += strspn(at, " ");
    return *at == sign && ++at;
}

static uint64_t take_word(void) {
    const char *start = at += strspn(at, " ");
    while (isalnum((unsigned char)*at)) at++;
    require(at > start, REJECTED);
    return lpc_unit_id(start, at - start);
}

static Type value(int depth);

static Type call(uint64_t name, int depth) {
    int function = 0, arguments = 0;
    while (function < FUNCTIONS && !is_name(name, functions[function].name)) function++;
    require(function < FUNCTIONS, FAILED);
    function %= FUNCTIONS;
    Type last;
    do {
        last = value(depth + 1);
        require(functions[function].takes == ANY || functions[function].takes == last, FAILED);
        arguments++;
    } while (take(','));
    require(take(')'), REJECTED);
    if (is_running) LPC_STEP(0, pc++, function, 0);
    if (is_running) check_for_bug(function, arguments);
    return functions[function].gives;
}

static Type value(int depth) {
    require(depth < DEEPEST, REJECTED);
    if (take('"')) {
        at += strcspn(at, "\"\n");
        require(take('"'), REJECTED);
        return TEXT;
    }
    bool is_number = isdigit((unsigned char)*at);
    uint64_t name = take_word();
    if (is_number) return NUMBER;
    require(!is_name(name, "set") && !is_name(name, "twice") && !is_name(name, "done"), REJECTED);
    if (take('(')) return call(name, depth);
    const Type *variable = find_variable(name);
    require(variable, FAILED);
    return variable ? *variable : NUMBER;
}

static void statement(void) {
    const char *start = at;
    uint64_t word = isalpha((unsigned char)at[strspn(at, " ")]) ? take_word() : 0;
    if (is_name(word, "set")) {
        uint64_t name = take_word();
        require(take('='), REJECTED);
        Type assigned = value(0);
        require(variable_count < MOST_VARIABLES, FAILED);
        variables[variable_count % MOST_VARIABLES].name = name;
        variables[variable_count++ % MOST_VARIABLES].type = assigned;
        variable_count *= is_running;
    } else if (is_name(word, "twice")) {
        require(++loops < 4, REJECTED);
        for (const char *body = at, *turn = is_running ? "12" : "1"; *turn; turn++)
            at = body, statement();
        loops--;
        require(is_name(take_word(), "done"), REJECTED);
    } else {
        at = start;
        value(0);
    }
}

static void run(const char *text, bool runs) {
    is_running = runs;
    variable_count = loops = pc = 0;
    for (at = text; *(at += strspn(at, " \n"));) {
        statement();
        require(take('\n') || !*at, REJECTED);
    }
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the signature is libFuzzer's */
int LLVMFuzzerInitialize(int *argc, char ***argv) {
    if (*argc > 1) bug = (*argv)[1];
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = strndup((const char *)data, size);
    switch (setjmp(way_out)) {
    case REJECTED: LPC_REJECT(); break;
    case FAILED: LPC_ERROR(); break;
    default: run(text, false), run(text, true);
    }
    free(text);
    return 0;
}
