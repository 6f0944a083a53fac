#include "fuzzer/campaign/sandbox/marker.h"

#include <ftw.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const char explanation[] = "While this file is here, lpcfuzz runs the inputs in this folder "
                                  "only with --sandbox.\n";

static Path marker_path(const char *campaign) {
    return path_format("%s/needs-sandbox", campaign);
}

bool marker_is_in(const char *campaign) {
    return path_exists(marker_path(campaign).text);
}

bool marker_write(const char *campaign, Error *error) {
    return marker_is_in(campaign) ||
           file_write_in_place(marker_path(campaign).text, bytes_of_text(explanation), error);
}

bool marker_find_above(const char *path, Path *marker) {
    Path folder;
    if (!realpath(path, folder.text)) return false;
    for (char *slash; !marker_is_in(folder.text); *slash = '\0')
        if (!(slash = strrchr(folder.text, '/'))) return false;
    *marker = marker_path(folder.text);
    return true;
}

/* nftw's callback takes no argument of ours. */
static Path *found_marker;

/* A plain file is where its folder is, which has been visited before it. */
static int visit(const char *path, const struct stat *info, int type, struct FTW *place) {
    (void)info;
    if (type == FTW_D && place->level && path[place->base] == '.') return FTW_SKIP_SUBTREE;
    struct stat own;
    bool leads_elsewhere = type == FTW_D || (lstat(path, &own) == 0 && S_ISLNK(own.st_mode));
    return leads_elsewhere && marker_find_above(path, found_marker) ? FTW_STOP : FTW_CONTINUE;
}

/* The walk goes where a listing's does: through links, and not into hidden folders. */
bool marker_find(const char *path, Path *marker) {
    enum { OPEN_FOLDERS = 8 };
    found_marker = marker;
    return marker_find_above(path, marker) ||
           nftw(path, visit, OPEN_FOLDERS, FTW_ACTIONRETVAL) == FTW_STOP;
}
