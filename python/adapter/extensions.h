/* Serves the C extensions that were built with lpcfuzz-cc. */
#pragma once

/* Lets those that are loaded from now on link to the engine's callbacks. */
void extensions_offer_callbacks(void);

/* Has those that were loaded since the last call report their calls of memcmp and its kin. */
void extensions_trace_strings(void);
