#include "fuzzer/frontends/cli/own_inputs.h"

#include <fts.h>
#include <string.h>
#include <sys/stat.h>

#include "fuzzer/base/files.h"

bool output_spares(const char *out, const char *input, const char *role, Error *error) {
    struct stat written, read;
    if (stat(out, &written) != 0 || !S_ISREG(written.st_mode) || stat(input, &read) != 0 ||
        written.st_dev != read.st_dev || written.st_ino != read.st_ino)
        return true;
    return fail(error, "%s is %s, and would be overwritten; name another file with -o", out, role);
}

bool output_spares_target(const char *out, const Settings *settings, const char *directory,
                          Error *error) {
    for (size_t i = 0; i < settings->target_arguments.count; i++) {
        const char *word = settings->target_arguments.items[i], *equals = strchr(word, '=');
        if (*word == '-' && equals) word = equals + 1;
        Path path = path_format("%s/%s", *word == '/' ? "" : directory, word);
        if (!output_spares(out, path.text, "an argument of the target", error)) return false;
    }
    return output_spares(out, settings->target, "the target", error);
}

static bool output_spares_tree(const char *out, Path root, Error *error) {
    FTS *walk =
        fts_open((char *[]){root.text, NULL}, FTS_COMFOLLOW | FTS_PHYSICAL | FTS_NOCHDIR, NULL);
    bool spares = true;
    for (const FTSENT *entry; walk && spares && (entry = fts_read(walk));)
        spares = output_spares(out, entry->fts_path, "one of the campaign's files", error);
    if (walk) fts_close(walk);
    return spares;
}

bool output_spares_campaign(const char *out, const char *folder, Error *error) {
    static const char *const parts[] = {"stats.json", "writers", "findings", "corpus"};
    for (size_t i = 0; i < COUNT_OF(parts) && path_exists(out); i++)
        if (!output_spares_tree(out, path_format("%s/%s", folder, parts[i]), error)) return false;
    return true;
}
