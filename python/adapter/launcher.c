/* lpcfuzz-python: the target that lpcfuzz starts. It becomes a Python that runs the adapter. */
#include <stdlib.h>
#include <unistd.h>

#include "fuzzer/base/files.h"
#include "fuzzer/campaign/launch/launch.h"

/* lpcfuzz looks for this text in a target. */
__attribute__((used, retain)) static const char marker[] = MARKER_HEAD MARKER_TAIL;

/* Our package's folder is on sys.path only for this import, since other packages in it could hide
 * the user's own. */
static const char boot[] = "import sys; sys.path.insert(0, sys.argv.pop(1)); "
                           "from lpcfuzz import runner, sanitizers; del sys.path[0]; "
                           "sanitizers.load_runtime(sys.argv.pop(1)); runner.main()";

/* The active environment has the user's packages. It must be of the adapter's version. */
static Path find_python(void) {
    const char *chosen = getenv("LPCFUZZ_PYTHON");
    if (chosen && *chosen) return path_format("%s", chosen);
    Path own_prefix = path_beside_program("..");
    const char *prefixes[] = {getenv("VIRTUAL_ENV"), getenv("CONDA_PREFIX"), own_prefix.text};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
        Path path = path_format("%s/bin/" PYTHON_NAME, prefixes[i] ? prefixes[i] : "");
        if (prefixes[i] && *prefixes[i] && access(path.text, X_OK) == 0) return path;
    }
    return path_format("%s", access(PYTHON_PATH, X_OK) == 0 ? PYTHON_PATH : PYTHON_NAME);
}

int main(int argc, char **argv) {
    if (!*path_of_program().text) {
        notice("cannot find this program's own folder: %m");
        return STATUS_MISUSE;
    }
    Path python = find_python(), packages = path_beside_program(PACKAGES);
    Path compiler = path_beside_program("lpcfuzz-cc");
    const char *words[] = {python.text, "-P", "-c", boot, packages.text, compiler.text};
    Words arguments = {0};
    for (size_t i = 0; i < COUNT_OF(words); i++) words_add(&arguments, words[i]);
    for (int i = 1; i < argc; i++) words_add(&arguments, argv[i]);

    setenv("PYTHONHASHSEED", "0", false); /* sets must have one order in every process */
    execvp(python.text, (char **)arguments.items);
    notice("cannot run %s: %m; name a " PYTHON_NAME " in LPCFUZZ_PYTHON", python.text);
    return STATUS_MISUSE;
}
