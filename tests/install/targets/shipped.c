/* A project's ordinary build, which must get the header and none of lpcfuzz's own flags. */
#include <lpcfuzz.h>

int main(void) {
    int evaluated = 0;
    LPC_SET(++evaluated);
    return evaluated;
}
