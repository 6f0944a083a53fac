/* Makes Python code a target: it becomes the argument of lpcfuzz-python, which runs the adapter. */
#include <stdlib.h>
#include <string.h>

#include "fuzzer/frontends/cli/commands.h"

static size_t module_length(const char *operand) {
    const char *colon = strrchr(operand, ':');
    return colon && !strchr(colon, '/') ? (size_t)(colon - operand) : strlen(operand);
}

bool python_is_named_by(const char *operand) {
    size_t length = module_length(operand);
    return length > 3 && strncmp(operand + length - 3, ".py", 3) == 0;
}

/* "src/shop.py:Cart.add" has the campaign "shop-Cart.add". */
static const char *campaign_name(const char *operand) {
    size_t length = module_length(operand);
    const char *name = operand + length;
    length -= python_is_named_by(operand) ? strlen(".py") : 0;
    while (length > 1 && operand[length - 1] == '/') length--;
    Path module = path_format("%.*s", (int)length, operand);
    const char *base = basename(module.text);
    return strdup(path_format("%s%s%s", base[strspn(base, ".")] ? base : "python", *name ? "-" : "",
                              name + (*name != '\0'))
                      .text);
}

static void add_copy(Words *words, Path word) {
    char *copy;
    if (asprintf(&copy, "%s", word.text) < 0) abort();
    words_add(words, copy);
}

bool python_take_target(Settings *settings, Error *error) {
    const char *launcher = installed_path("lpcfuzz-python"), *operand = settings->operands.items[0];
    if (!launcher)
        return fail(error, "this lpcfuzz was built without Python; install Python 3.11 or later "
                           "with its headers, and build it again");
    Words given = settings->given, arguments = {0};
    settings->given = (Words){0};
    if (!option_set(settings, "max-steps", PYTHON_MAX_STEPS, error)) return false;
    for (size_t i = 0; i < given.count; i++) {
        const char *option = given.items[i];
        if (option_is_in(option, OPTIONS_PYTHON))
            add_copy(&arguments, option_as_typed(option));
        else
            words_add(&settings->given, option);
    }
    for (size_t i = 0; i < settings->target_arguments.count; i++)
        words_add(&arguments, settings->target_arguments.items[i]);
    Path here = path_of_current_folder();
    add_copy(&arguments, path_format("--directory=%s", *here.text ? here.text : "."));
    add_copy(&arguments, path_format("%s%s", *operand == '-' ? "./" : "", operand));

    settings->name = campaign_name(operand);
    settings->operands.items[0] = launcher;
    settings->target_arguments = arguments;
    return true;
}
