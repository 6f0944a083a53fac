/* Slots for the marks that find no room in the map, because one run has so many. */
#pragma once

#include "instrument/map.h"

/* The index of the slot for `key`, which is counted as hit. MAP_SLOTS if there is no room here
 * either. If it is new, `*is_new` says that its mark must be written. */
uint32_t extra_slots_hit(uint64_t key, bool *is_new);

/* The index of the slot that holds `key`, or MAP_SLOTS. */
uint32_t extra_slots_find(uint64_t key);

/* Empties them, as executor_reset_slots does the map's own. */
void extra_slots_reset(void);
