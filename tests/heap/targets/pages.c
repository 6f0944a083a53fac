/* Prints how many pages each of a series of restores of a 4 MB heap copies, and checks the bytes.
 *
 * It is also C++, and gets its block from another translation unit. With the argument no-files or
 * no-file-size it lowers that limit, so that the kernel refuses what the heap asks of it. */
#include <assert.h>
#include <lpcfuzz/heap.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PAGES = 1000 };

char *allocate_elsewhere(size_t size);

static char *block;
static size_t page_size;

static void write_pages(size_t first, size_t count, size_t step) {
    for (size_t i = 0; i < count; i++) block[(first + i * step) * page_size] = 1;
}

static void restore(const char *name) {
    size_t copied = lpc_heap_restore();
    for (size_t page = 0; page < PAGES; page++) assert(block[page * page_size] == 0);
    if (name) printf("%s %zu\n", name, copied / page_size);
    fflush(stdout);
}

static void restore_in_a_child(void) {
    int status;
    if (fork() == 0) {
        write_pages(700, 5, 1);
        restore("child");
        _exit(0);
    }
    assert(wait(&status) > 0 && status == 0);
}

static void write_through_the_kernel(void) {
    int ends[2];
    assert(pipe(ends) == 0 && write(ends[1], "x", 1) == 1);
    assert(read(ends[0], block + 900 * page_size, 1) == 1);
}

int main(int argc, char **argv) {
    const struct rlimit none = {0, 0};
    const char *limit = argc > 1 ? argv[1] : "";
    page_size = (size_t)sysconf(_SC_PAGESIZE);
    block = allocate_elsewhere(PAGES * page_size);
    assert(lpc_heap_block_id(block));
    if (strcmp(limit, "no-file-size") == 0) setrlimit(RLIMIT_FSIZE, &none);
    lpc_heap_save(1000);

    write_pages(10, 3, 50);
    restore("three");
    write_pages(200, 300, 1);
    restore("many");
    for (int i = 0; i < 100; i++) {
        write_pages(10, 3, 50);
        restore(i == 99 ? "three-again" : NULL);
    }
    restore_in_a_child();
    write_through_the_kernel();
    if (strcmp(limit, "no-files") == 0) setrlimit(RLIMIT_NOFILE, &none);
    restore("kernel");
    return 0;
}
