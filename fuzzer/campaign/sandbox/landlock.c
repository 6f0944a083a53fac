#include "fuzzer/campaign/sandbox/landlock.h"

#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <unistd.h>

/* The first version lets no file move between folders. */
enum { OLDEST_VERSION = 2, VERSION_WITH_SIGNALS = 6 };

/* The system's headers may be older than its kernel, and than Landlock, so the interface is spelled
 * out here. The calls have the same numbers on x86-64 and Arm. */
enum { CALL_CREATE_RULESET = 444, CALL_ADD_RULE = 445, CALL_RESTRICT_SELF = 446 };
enum { ASK_FOR_VERSION = 1, RULE_PATH_BENEATH = 1, SCOPE_SIGNAL = 1 << 1 };
enum {
    ACCESS_WRITE_FILE = 1 << 1,
    ACCESS_REMOVE_DIR = 1 << 4,
    ACCESS_REMOVE_FILE = 1 << 5,
    ACCESS_MAKE_CHAR = 1 << 6,
    ACCESS_MAKE_DIR = 1 << 7,
    ACCESS_MAKE_REG = 1 << 8,
    ACCESS_MAKE_SOCK = 1 << 9,
    ACCESS_MAKE_FIFO = 1 << 10,
    ACCESS_MAKE_BLOCK = 1 << 11,
    ACCESS_MAKE_SYM = 1 << 12,
    ACCESS_REFER = 1 << 13,
};

typedef struct __attribute__((packed)) {
    uint64_t allowed_access;
    int32_t parent_fd;
} PathRule;

typedef struct {
    uint64_t file_access, network_access, scopes;
} Ruleset;

enum {
    ORDINARY_CHANGES = ACCESS_WRITE_FILE | ACCESS_REMOVE_DIR | ACCESS_REMOVE_FILE |
                       ACCESS_MAKE_DIR | ACCESS_MAKE_REG | ACCESS_MAKE_SYM | ACCESS_REFER,
    SPECIAL_FILES = ACCESS_MAKE_CHAR | ACCESS_MAKE_BLOCK | ACCESS_MAKE_SOCK | ACCESS_MAKE_FIFO,
};

static long kernel_version(void) {
    return syscall(CALL_CREATE_RULESET, NULL, 0, ASK_FOR_VERSION);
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
    PathRule rule = {.allowed_access = access, .parent_fd = file};
    return syscall(CALL_ADD_RULE, rules, RULE_PATH_BENEATH, &rule, 0) == 0;
}

bool landlock_confine(int folder, Error *error) {
    Ruleset ruleset = {.file_access = ORDINARY_CHANGES | SPECIAL_FILES,
                       .scopes = landlock_confines_signals() ? SCOPE_SIGNAL : 0};
    int null = open("/dev/null", O_PATH);
    int rules = (int)syscall(CALL_CREATE_RULESET, &ruleset, sizeof ruleset, 0);
    bool confined = rules >= 0 && allow(rules, folder, ORDINARY_CHANGES) &&
                    allow(rules, null, ACCESS_WRITE_FILE) &&
                    syscall(CALL_RESTRICT_SELF, rules, 0) == 0;
    if (!confined) fail(error, "--sandbox cannot apply its Landlock rules: %m");
    if (rules >= 0) close(rules);
    if (null >= 0) close(null);
    return confined;
}
