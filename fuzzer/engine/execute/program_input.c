#include "fuzzer/engine/execute/program_input.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "fuzzer/base/limits.h"
#include "fuzzer/engine/execute/sanitizer.h"
#include "fuzzer/engine/execute/startup.h"

/* The program asks with no argument of ours. */
static Path input_path; /* what @@ stands for; empty when the input goes to standard input */
static Bytes current;
static bool has_input;
static uint8_t *buffer;
static bool reads_buffer;

/* Returns whether any argument had an @@. */
static bool name_input_file(const char *path) {
    bool named = false;
    for (char **argument = startup.argv + 1; *argument; argument++) {
        const char *word = *argument, *mark = strstr(word, "@@");
        if (!mark) continue;
        if (asprintf(argument, "%.*s%s%s", (int)(mark - word), word, path, mark + 2) < 0) abort();
        named = true;
    }
    return named;
}

/* The file is shared with every child, and the last one may have written to it. */
static bool write_standard_input(Bytes input) {
    return pwrite(STDIN_FILENO, input.data, input.size, 0) == (ssize_t)input.size &&
           ftruncate(STDIN_FILENO, (off_t)input.size) == 0 && lseek(STDIN_FILENO, 0, SEEK_SET) == 0;
}

/* Made anew each time, since the program may have removed, replaced or protected it. */
static bool try_input_file(Bytes input) {
    remove(input_path.text);
    int file = open(input_path.text, O_WRONLY | O_CREAT | O_EXCL, 0600);
    if (file < 0) return false;
    bool written = file_write_all(file, input);
    return close(file) == 0 && written;
}

static bool write_input_file(Bytes input) {
    FOR_EACH_TRY
        if (try_input_file(input)) return true;
    return false;
}

bool program_input_open(const char *path, Error *error) {
    if (name_input_file(path)) {
        input_path = path_format("%s", path);
        /* A set-up that comes before the first input may check that the file is there. */
        return !startup.is_deferred || write_input_file(bytes_of_text("")) ||
               fail(error, "cannot write %s: %m", path);
    }
    int file = memfd_create("input", MFD_CLOEXEC);
    if (file < 0 || dup2(file, STDIN_FILENO) < 0) return fail(error, "cannot make a file: %m");
    close(file);
    return true;
}

/* What is left of a longer input is erased, so that a read past the end repeats in a replay. */
static void fill_buffer(Bytes input, size_t old_size) {
    bytes_move(buffer, input.data, input.size);
    if (old_size > input.size) explicit_bzero(buffer + input.size, old_size - input.size);
    sanitizer_mark_initialized(buffer, MAX(input.size, old_size));
}

/* Drops what stdio has read ahead, and its memory of having reached the end. */
static void reset_stdio(void) {
    fflush(stdin);
    clearerr(stdin);
}

bool program_input_deliver(Bytes input, bool is_in_loop) {
    if (buffer) fill_buffer(input, current.size);
    current = input;
    has_input = true;
    if (is_in_loop && reads_buffer) return true;
    if (*input_path.text) return write_input_file(input);
    if (!is_in_loop && !startup.is_deferred) return write_standard_input(input);
    reset_stdio();
    /* A program that has closed or replaced its standard input can still use the buffer. */
    return write_standard_input(input) || errno == EBADF || errno == EINVAL;
}

uint8_t *program_input_buffer(void) {
    if (buffer) return buffer;
    /* Programs often end the input with a zero, in place. */
    buffer = mmap(NULL, LIMIT_INPUT_BYTES + 1, PROT_READ | PROT_WRITE,
                  MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (buffer == MAP_FAILED) abort();
    sanitizer_enter_engine();
    fill_buffer(current, 0);
    sanitizer_enter_target();
    return buffer;
}

static void read_standard_input(void) {
    uint8_t *into = program_input_buffer();
    has_input = true;
    for (ssize_t size = 1; size > 0 || (size < 0 && errno == EINTR);) {
        size = read(STDIN_FILENO, into + current.size, LIMIT_INPUT_BYTES - current.size);
        current.size += MAX(size, 0);
    }
}

size_t program_input_size(void) {
    if (!has_input) read_standard_input();
    reads_buffer = true;
    return current.size;
}
