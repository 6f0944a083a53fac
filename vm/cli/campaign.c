#include "vm/cli/campaign.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    char text[PATH_MAX];
} Path;

/* The texts of the command line that the user did not type. */
typedef struct {
    Path engine, harness, seeds, guest, folder;
} Places;

/* lpcfuzz run HARNESS, a default and its value, "--", the harness's first argument, and NULL. */
enum { OWN_WORDS = 8 };

static bool resolve(const char *path, Path *absolute, Diagnostic *why) {
    return realpath(path, absolute->text) ||
           DIAGNOSE(why, 0, "cannot find %s: %s", path, strerror(errno));
}

/* Relative to this program, so that an installation can be moved. */
static bool find_installed(const char *relative, Path *found, Diagnostic *why) {
    Path self;
    if (!resolve("/proc/self/exe", &self, why)) return false;
    *strrchr(self.text, '/') = '\0';
    char joined[2 * PATH_MAX];
    snprintf(joined, sizeof joined, "%s/%s", self.text, relative);
    return realpath(joined, found->text) ||
           DIAGNOSE(why, 0, "fuzz needs a whole installation, and cannot find %s", joined);
}

/* Else every guest would resume one campaign, named after the harness. */
static void name_folder(const char *guest, Path *folder) {
    const char *name = basename(guest);
    const char *suffix = strrchr(name + strspn(name, "."), '.');
    int length = (int)(suffix ? (size_t)(suffix - name) : strlen(name));
    snprintf(folder->text, sizeof folder->text, "lpcfuzz-out/%.*s", length, name);
}

static bool find_places(const char *guest, Places *places, Diagnostic *why) {
    if (!find_installed("lpcfuzz", &places->engine, why)) return false;
    if (!guest)
        return find_installed(HARNESS_DIR "/lpcvm-bytecode", &places->harness, why) &&
               find_installed(SEEDS_DIR "/bytecode", &places->seeds, why);
    name_folder(guest, &places->folder);
    return find_installed(HARNESS_DIR "/lpcvm-guest", &places->harness, why) &&
           resolve(guest, &places->guest, why); /* so that a replay works from any folder */
}

static const char **append(const char **end, Words words) {
    for (size_t i = 0; i < words.count; i++) *end++ = words.items[i];
    return end;
}

/* Our --out comes before the user's, because the last one counts. */
static void write_command(const char **end, const Options *options, const Places *places) {
    bool has_guest = options->operand;
    *end++ = places->engine.text;
    *end++ = "run";
    *end++ = places->harness.text;
    *end++ = has_guest ? "--out" : "--seeds";
    *end++ = has_guest ? places->folder.text : places->seeds.text;
    end = append(end, options->for_engine);
    *end++ = "--";
    if (has_guest)
        *end++ = places->guest.text;
    else if (options->byte_mutations)
        *end++ = "--byte-mutations";
    *append(end, options->for_guest) = NULL;
}

void campaign_exec(const Options *options, Diagnostic *why) {
    Places places;
    if (!find_places(options->operand, &places, why)) return;
    const char *command[OWN_WORDS + options->for_engine.count + options->for_guest.count];
    write_command(command, options, &places);
    execv(places.engine.text, (char **)command);
    diagnostic_set(why, 0, "cannot run %s: %s", places.engine.text, strerror(errno));
}
