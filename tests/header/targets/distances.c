/* Prints what ijon_strdist and ijon_memdist make of some pairs. */
#include <lpcfuzz/ijon.h>
#include <stdio.h>

int main(void) {
    static const char zeros[300], last[300] = {[299] = 1};
    printf("%u %u %u ", ijon_strdist("kitten", "sitting"), ijon_strdist("same", "same"),
           ijon_strdist("ab", "abcd"));
    printf("%u %u %u\n", ijon_memdist("abcd", "bcde", 4), ijon_memdist("a\0b", "a\0c", 3),
           ijon_memdist(zeros, last, sizeof zeros));
    return 0;
}
