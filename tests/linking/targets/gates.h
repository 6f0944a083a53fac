#pragma once

#include <stddef.h>
#include <stdint.h>

void pass_gates(const uint8_t *data, size_t size);
