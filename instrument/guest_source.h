/* Where guest instructions came from, as told to lpc_describe. */
#pragma once

#include "instrument/map.h"

/* NULL if nothing was said of this instruction. */
const SourceLine *guest_source_find(const GuestSource *source, uint64_t unit, uint64_t pc);
