#include <lpcfuzz.h>
#include <stdlib.h>
#include <string.h>

int parse(const char *text) {
    LPC_SET(text[0] & 3);
    if (text[0] == '<' && strncmp(text + 1, "script>", 7) == 0) abort();
    return 0;
}
