/* Fuzzes libmawk with the least that a newcomer would write. The input is an AWK program, which
 * reads a few fixed records. */
#include <libmawk.h>
#include <lpcfuzz.h>
#include <lpcfuzz/heap.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

#include "hooks.h"

#define UNTRACED __attribute__((noinline, no_sanitize("coverage")))

enum { BUDGET = 20000, BYTES_PER_STEP = 128, MEMORY = 4 << 20 };

static const char RECORDS[] = "apple 3 1.50\npear 12 0.25\n\nroot:x:0,a b\n";

static mawk_state_t *interpreter;
static size_t budget = SIZE_MAX;
static jmp_buf way_out;

UNTRACED void spend(size_t cost) {
    if (cost > budget) longjmp(way_out, 1);
    budget -= cost;
}

UNTRACED void spend_on_width(long width) {
    spend(labs(width) / BYTES_PER_STEP);
}

UNTRACED const char *spend_on_widths(const char *format) {
    for (const char *at = format; *at; at++)
        if (*at == '%' || *at == '.')
            spend_on_width(strtol(at + 1 + strspn(at + 1, "-+ #'"), NULL, 10));
    return format;
}

UNTRACED void *allocate(void *block, size_t size) {
    spend(size / BYTES_PER_STEP);
    block = lpc_heap_resize_no_fault(block, size);
    if (size && !block) longjmp(way_out, 1);
    return block;
}

UNTRACED void *allocate_zeroed(size_t size) {
    return memset(allocate(NULL, size), 0, size);
}

UNTRACED void release(void *block) {
    lpc_heap_free(block);
}

/* Every file and pipe is this stream, which is empty and drops what is written to it. */
/* NOLINTBEGIN(misc-unused-parameters,readability-non-const-parameter) */
/* clang-format off */
static int put_char(mawk_state_t *awk, mawk_vio_t *stream, char c) { return 1; }
static int put_text(mawk_state_t *awk, mawk_vio_t *stream, const char *text) { return 1; }
static int put_bytes(mawk_state_t *awk, mawk_vio_t *stream, const char *data, int n) { return n; }
static int put_format(mawk_state_t *awk, mawk_vio_t *stream, const char *format, ...) { return 1; }
static int get_bytes(mawk_state_t *awk, mawk_vio_t *stream, char *data, long size) { return 0; }
static int succeed(mawk_state_t *awk, mawk_vio_t *stream) { return 0; }
static void keep_open(mawk_state_t *awk, mawk_vio_t *stream) {}
/* clang-format on */

static mawk_vio_t *open_file(mawk_state_t *awk, const char *name, mawk_vio_open_mode_t mode) {
    static const mawk_vio_imp_t methods = {put_char, put_text, put_bytes, put_format, get_bytes,
                                           succeed,  succeed,  succeed,   keep_open};
    mawk_vio_t *stream = allocate_zeroed(sizeof *stream);
    stream->imp = &methods;
    return stream;
}

static mawk_vio_t *open_pipe(mawk_state_t *awk, const char *command, int type) {
    return open_file(awk, command, MAWK_VIO_I);
}

int LLVMFuzzerInitialize(int *argc, char ***argv) {
    mawk_state_t *awk = interpreter = libmawk_initialize_stage1();
    awk->vio_init = (mawk_vio_init_t){.vopen = open_file, .vopen_pipe = open_pipe};
    mawk_file_register(awk, "/dev/stdin", F_IN, mawk_vio_fifo_open(awk, NULL, MAWK_VIO_I));
    mawk_file_register(awk, "/dev/stdout", F_APPEND, open_file(awk, NULL, MAWK_VIO_O_APPEND));
    mawk_file_register(awk, "/dev/stderr", F_APPEND, open_file(awk, NULL, MAWK_VIO_O_APPEND));
    libmawk_append_input(awk, RECORDS);
    libmawk_close_input(awk);
    lpc_heap_save(MEMORY);
    return 0;
}
/* NOLINTEND(misc-unused-parameters,readability-non-const-parameter) */

static void compile_and_run(mawk_state_t *awk, char *text) {
    char *arguments[] = {"awk", "--", text, NULL};
    if (!libmawk_initialize_stage2(awk, 3, arguments) || awk->wants_to_exit) {
        LPC_REJECT();
        return;
    }
    libmawk_initialize_stage3(awk); /* BEGIN */
    if (!awk->wants_to_exit) libmawk_run_main(awk);
    if (!awk->wants_to_exit) libmawk_uninitialize_stage1(awk); /* END */
    if (awk->final_exit_code) LPC_ERROR();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = strndup((const char *)data, size);
    if (!text) return 0;
    budget = BUDGET;
    if (setjmp(way_out))
        LPC_ERROR();
    else
        compile_and_run(interpreter, text);
    lpc_heap_restore();
    free(text);
    return 0;
}
