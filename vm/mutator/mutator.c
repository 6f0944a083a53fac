#include "vm/mutator/mutator.h"

/* With no custom mutator linked, the engine mutates bytes already. */
void mutator_choose_bytes(void) {}
