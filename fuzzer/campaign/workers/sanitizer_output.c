#include "fuzzer/campaign/workers/sanitizer_output.h"

#include <fcntl.h>
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include "fuzzer/engine/execute/sanitizer.h"
#include "fuzzer/engine/execute/startup.h"

enum { OUT_OF_THE_WAY = 230 };

/* The handlers take no argument of ours. */
static Recorder *recorder;
static pid_t worker;
static int report_file;

static void set_report_file(int file) {
    report_file = fcntl(file, F_DUPFD_CLOEXEC, OUT_OF_THE_WAY);
    if (report_file >= 0) close(file);
    if (report_file < 0) report_file = file;
    __sanitizer_set_report_fd((void *)(intptr_t)report_file);
}

/* The recorder takes no text from such a process as it is printed, since most of them end well. */
static void report_death(void) {
    if (recorder->phase != PHASE_RUNNING || recorder->reported) return;
    ssize_t size = pread(report_file, recorder->text, RECORDER_TEXT, 0);
    if (size <= 0) return;
    recorder->text_size = (uint32_t)size;
    recorder->is_noted = false;
    recorder->reported = true;
}

/* A forked child must be told again. Else it writes its report to a new file in the current folder,
 * or, if it may not, dies without one. */
static void after_fork(void) {
    bool is_servers_child = getppid() == worker && recorder->phase != PHASE_STARTING;
    sanitizer_enter_engine();
    int file = startup.has_harness || is_servers_child ? -1 : memfd_create("report", MFD_CLOEXEC);
    if (file >= 0) {
        set_report_file(file);
        __sanitizer_set_death_callback(report_death);
    } else {
        __sanitizer_set_report_fd((void *)(intptr_t)report_file);
    }
    sanitizer_enter_target();
}

void sanitizer_output_drop(Recorder *into) {
    recorder = into;
    worker = getpid();
    set_report_file(open("/dev/null", O_WRONLY));
    pthread_atfork(NULL, NULL, after_fork);
}
