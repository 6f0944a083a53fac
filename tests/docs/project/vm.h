/* The interpreter that the manual's examples call their own. */
#pragma once

#include <stddef.h>
#include <stdint.h>

void vm_run(const uint8_t *input, size_t size);
