#include "fuzzer/engine/execute/coroutine.h"

#include <stddef.h>
#include <stdint.h>
#include <sys/mman.h>

enum { STACK_SIZE = 8 << 20, GUARD_SIZE = 1 << 20 };

/* Calls the entry, in a frame that tells unwinders that the stack ends here. */
__attribute__((visibility("hidden"))) void coroutine_begin(void);

#define FUNCTION(name, code)                                                                       \
    __asm__(".pushsection .text\n.balign 16\n.globl " name "\n.hidden " name "\n.type " name       \
            ", %function\n" name ":\n" code ".size " name ", . - " name "\n.popsection")

/* A continuation is the registers that a call must preserve, as the switch has pushed them. */
#ifdef __x86_64__

struct Continuation {
    uintptr_t r12_to_r15[4];
    void (*entry)(void); /* rbx */
    uintptr_t frame;
    void (*return_address)(void);
};

FUNCTION("coroutine_switch", "push %rbp; push %rbx; push %r15; push %r14; push %r13; push %r12\n"
                             "mov %rsp, (%rdi)\n"
                             "mov %rsi, %rsp\n"
                             "pop %r12; pop %r13; pop %r14; pop %r15; pop %rbx; pop %rbp\n"
                             "mov $1, %eax\n"
                             "ret\n");
FUNCTION("coroutine_begin", ".cfi_startproc\n.cfi_undefined rip\ncall *%rbx\nud2\n.cfi_endproc\n");

#else

struct Continuation {
    void (*entry)(void); /* x19 */
    uintptr_t x20_to_x28[9];
    uintptr_t frame;
    void (*return_address)(void);
    double d8_to_d15[8];
};

#define EACH_PAIR(op)                                                                              \
    op " x19, x20, [sp, 0]\n" op " x21, x22, [sp, 16]\n" op " x23, x24, [sp, 32]\n" op             \
       " x25, x26, [sp, 48]\n" op " x27, x28, [sp, 64]\n" op " x29, x30, [sp, 80]\n" op            \
       " d8, d9, [sp, 96]\n" op " d10, d11, [sp, 112]\n" op " d12, d13, [sp, 128]\n" op            \
       " d14, d15, [sp, 144]\n"
#define PUSH_ALL "sub sp, sp, 160\n" EACH_PAIR("stp")
#define POP_ALL EACH_PAIR("ldp") "add sp, sp, 160\n"

FUNCTION("coroutine_switch",
         PUSH_ALL "mov x2, sp\nstr x2, [x0]\nmov sp, x1\n" POP_ALL "mov w0, 1\nret\n");
FUNCTION("coroutine_begin", ".cfi_startproc\n.cfi_undefined x30\nblr x19\nbrk 0\n.cfi_endproc\n");

#endif

Continuation *coroutine_create_shared(void (*entry)(void)) {
    char *stack = mmap(NULL, GUARD_SIZE + STACK_SIZE, PROT_READ | PROT_WRITE,
                       MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (stack == MAP_FAILED || mprotect(stack, GUARD_SIZE, PROT_NONE) != 0) return NULL;
    Continuation *start = (Continuation *)(stack + GUARD_SIZE + STACK_SIZE) - 1;
    *start = (Continuation){.entry = entry, .return_address = coroutine_begin};
    return start;
}
