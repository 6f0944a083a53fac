#include "fuzzer/campaign/sandbox/scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

/* Looking into the folder after every input would cost a system call. So the kernel sends a signal
 * when a file is made there. This one is ignored by default, should the target reset it. */
#define SIGNAL_FILE_MADE SIGURG

/* A signal handler takes no argument of ours. */
static struct {
    Path path;
    bool is_watched;
    Executor *executor;
    struct dirent **lasting; /* what the target made while it started */
    int lasting_count;
} scratch;

/* Returns the folder's descriptor, which holds the lock. */
static int lock_free_folder(const char *parent, Error *error) {
    for (unsigned number = 1;; number++) {
        Path path = path_format("%s/sandbox-%u", parent, number);
        if (!folder_make(path.text, error)) return -1;
        FOR_EACH_TRY {
            int folder = realpath(path.text, scratch.path.text) ? open(path.text, O_RDONLY) : -1;
            if (folder >= 0 && flock(folder, LOCK_EX | LOCK_NB) == 0) return folder;
            if (folder >= 0) close(folder);
        }
        if (errno == EWOULDBLOCK) continue;
        fail(error, "cannot lock %s: %m", path.text);
        return -1;
    }
}

/* The function log stays, since any worker may take over the folder of one that has just ended,
 * before the supervisor has read the log's last lines. */
static bool is_lasting(const char *name) {
    for (int i = 0; i < scratch.lasting_count; i++)
        if (strcmp(name, scratch.lasting[i]->d_name) == 0) return true;
    return strcmp(name, ".") == 0 || strcmp(name, "..") == 0 || strcmp(name, FUNCTIONS_LOG) == 0;
}

static void remove_new_files(void) {
    DIR *folder = opendir(scratch.path.text);
    if (!folder) return;
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (!is_lasting(entry->d_name))
            path_remove(path_format("%s/%s", scratch.path.text, entry->d_name).text);
    closedir(folder);
}

int scratch_claim(const char *parent, Path *path, Error *error) {
    int folder = lock_free_folder(parent, error);
    if (folder < 0) return -1;
    remove_new_files();
    scratch.is_watched = fcntl(folder, F_SETSIG, SIGNAL_FILE_MADE) == 0 &&
                         fcntl(folder, F_NOTIFY, DN_CREATE | DN_MULTISHOT) == 0;
    *path = scratch.path;
    return folder;
}

static void clean_once(void) {
    scratch.executor->chore = NULL;
    remove_new_files();
}

static void on_file_made(int number) {
    (void)number;
    scratch.executor->chore = clean_once;
}

static bool handle_signal_if_free(void) {
    struct sigaction present, ours = {.sa_handler = on_file_made, .sa_flags = SA_RESTART};
    sigset_t blocked;
    return sigprocmask(SIG_BLOCK, NULL, &blocked) == 0 &&
           !sigismember(&blocked, SIGNAL_FILE_MADE) &&
           sigaction(SIGNAL_FILE_MADE, NULL, &present) == 0 && present.sa_handler == SIG_DFL &&
           sigaction(SIGNAL_FILE_MADE, &ours, NULL) == 0;
}

void scratch_keep_clean(Executor *executor) {
    scratch.executor = executor;
    scratch.lasting_count = scandir(scratch.path.text, &scratch.lasting, NULL, NULL);
    executor->chore = scratch.is_watched && handle_signal_if_free() ? NULL : remove_new_files;
}
