/* AddressSanitizer does not know the blocks of <lpcfuzz/heap.h>. It calls an address in one a wild
 * pointer, and the heap can describe the block only after the report has ended. */
#pragma once

/* Puts that description in place of the line about the wild pointer, where a malloc block's would
 * be. Any other text is left as it is. */
void block_description_move_up(char *report);
