/* A program whose handler apologizes and exits, and which recovers from a division by zero. */
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static int *volatile nowhere;
static void (*volatile missing)(void);
static volatile int zero;
static jmp_buf recovery;
static int command;

static void apologize(int number) {
    if (number == SIGFPE) longjmp(recovery, 1);
    command == 'a' ? exit(1) : _exit(1); /* NOLINT(bugprone-signal-handler): as targets do */
}

int main(void) {
    sigaction(SIGSEGV, &(struct sigaction){.sa_handler = apologize, .sa_flags = SA_NODEFER}, NULL);
    signal(SIGFPE, apologize);
    command = getchar();
    if (setjmp(recovery)) return 1;
    if (command == 'a') nowhere[0] = 1;
    if (command == 'b') nowhere[1] = 2;
    if (command == 'c') missing();
    return command == 'd' ? command / zero : 0;
}
