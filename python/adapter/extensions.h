/* Serves the C extensions that were built with lpcfuzz-cc. */
#pragma once

/* Lets those that are loaded from now on link to the engine's callbacks. */
void extensions_offer_callbacks(void);

/* Has those that were loaded since the last call report their calls of memcmp and its kin, and
 * keeps the engine from taking them for a heavy interpreter. */
void extensions_adopt(void);
