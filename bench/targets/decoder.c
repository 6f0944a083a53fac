/* A table-driven decoder of a protocol's handshake. The bug is in its accepting state. */
#include <ctype.h>
#include <lpcfuzz.h>
#include <stdlib.h>

/* A state a character. Letters match in either case, # is a number and % a hexadecimal one. */
static const char handshake[] = "SETUP /track# RTSP/1.0\r\n"
                                "CSeq: #\r\n"
                                "Session: %;timeout=#\r\n"
                                "Transport: RTP/AVP;unicast;client_port=#-#;ssrc=%\r\n"
                                "Blocksize: #\r\n"
                                "\r\n";

enum { REFUSED, START, ACCEPTED = START + sizeof handshake - 1 };

static uint8_t transitions[ACCEPTED + 1][256];

__attribute__((constructor)) static void build_transitions(void) {
    for (int state = START; state < ACCEPTED; state++) {
        char wanted = handshake[state - START];
        for (int byte = 0; byte < 256; byte++) {
            if ((wanted == '#' && isdigit(byte)) || (wanted == '%' && isxdigit(byte)))
                transitions[state][byte] = transitions[state + 1][byte] = state + 1;
            else if (wanted != '#' && wanted != '%' && tolower(byte) == tolower(wanted))
                transitions[state][byte] = state + 1;
        }
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    uint8_t state = START;
    for (size_t i = 0; i < size && state != REFUSED; i++) {
        state = transitions[state][data[i]];
        LPC_SET(state);
        if (state == ACCEPTED) abort();
    }
    return 0;
}
