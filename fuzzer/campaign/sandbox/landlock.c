#include "fuzzer/campaign/sandbox/landlock.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/landlock.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <unistd.h>

/* The first version lets no file move between folders. */
enum { OLDEST_VERSION = 2, VERSION_WITH_SIGNALS = 6 };

/* The system's headers may be older than its kernel, so the newer parts are spelled out here. */
enum { ACCESS_REFER = 1 << 13, SCOPE_SIGNAL = 1 << 1 };

typedef struct {
    uint64_t file_access, network_access, scopes;
} Ruleset;

enum {
    ORDINARY_CHANGES = LANDLOCK_ACCESS_FS_WRITE_FILE | LANDLOCK_ACCESS_FS_REMOVE_DIR |
                       LANDLOCK_ACCESS_FS_REMOVE_FILE | LANDLOCK_ACCESS_FS_MAKE_DIR |
                       LANDLOCK_ACCESS_FS_MAKE_REG | LANDLOCK_ACCESS_FS_MAKE_SYM | ACCESS_REFER,
    SPECIAL_FILES = LANDLOCK_ACCESS_FS_MAKE_CHAR | LANDLOCK_ACCESS_FS_MAKE_BLOCK |
                    LANDLOCK_ACCESS_FS_MAKE_SOCK | LANDLOCK_ACCESS_FS_MAKE_FIFO,
};

static long kernel_version(void) {
    return syscall(SYS_landlock_create_ruleset, NULL, 0, LANDLOCK_CREATE_RULESET_VERSION);
}

bool landlock_check(Error *error) {
    long version = kernel_version();
    if (version >= OLDEST_VERSION) return true;
    if (version >= 0)
        return fail(error, "--sandbox needs the Landlock of Linux 5.19 or later; this is older");
    if (errno == EOPNOTSUPP)
        return fail(error, "--sandbox needs Landlock, which is switched off; add landlock to the "
                           "kernel's lsm= boot option");
    return fail(error, "--sandbox needs Landlock, which the kernel lacks or a container blocks "
                       "(%m); use Linux 5.19 or later, built with CONFIG_SECURITY_LANDLOCK");
}

bool landlock_confines_signals(void) {
    return kernel_version() >= VERSION_WITH_SIGNALS;
}

static bool allow(int rules, int file, uint64_t access) {
    struct landlock_path_beneath_attr rule = {.allowed_access = access, .parent_fd = file};
    return syscall(SYS_landlock_add_rule, rules, LANDLOCK_RULE_PATH_BENEATH, &rule, 0) == 0;
}

bool landlock_confine(int folder, Error *error) {
    Ruleset ruleset = {.file_access = ORDINARY_CHANGES | SPECIAL_FILES,
                       .scopes = landlock_confines_signals() ? SCOPE_SIGNAL : 0};
    int null = open("/dev/null", O_PATH);
    int rules = (int)syscall(SYS_landlock_create_ruleset, &ruleset, sizeof ruleset, 0);
    bool confined = rules >= 0 && allow(rules, folder, ORDINARY_CHANGES) &&
                    allow(rules, null, LANDLOCK_ACCESS_FS_WRITE_FILE) &&
                    syscall(SYS_landlock_restrict_self, rules, 0) == 0;
    if (!confined) fail(error, "--sandbox cannot apply its Landlock rules: %m");
    if (rules >= 0) close(rules);
    if (null >= 0) close(null);
    return confined;
}
