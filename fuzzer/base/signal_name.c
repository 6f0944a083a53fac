/* glibc has sigabbrev_np for this only from 2.32. */
#include "fuzzer/base/signal_name.h"

#include <signal.h>

#define NAMED(name) [SIG##name] = #name

static const char *const names[NSIG] = {
    NAMED(HUP),   NAMED(INT),  NAMED(QUIT), NAMED(ILL),  NAMED(TRAP),   NAMED(ABRT), NAMED(BUS),
    NAMED(FPE),   NAMED(KILL), NAMED(USR1), NAMED(SEGV), NAMED(USR2),   NAMED(PIPE), NAMED(ALRM),
    NAMED(TERM),  NAMED(CHLD), NAMED(CONT), NAMED(STOP), NAMED(STKFLT), NAMED(TSTP), NAMED(TTIN),
    NAMED(TTOU),  NAMED(URG),  NAMED(XCPU), NAMED(XFSZ), NAMED(VTALRM), NAMED(PROF), NAMED(POLL),
    NAMED(WINCH), NAMED(PWR),  NAMED(SYS),
};

const char *signal_name(int number) {
    return number > 0 && number < NSIG && names[number] ? names[number] : "RT";
}
