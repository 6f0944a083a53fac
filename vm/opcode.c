#include "vm/opcode.h"

const OpcodeInfo opcode_info[OPCODE_COUNT] = {
#define OP(name, operand, pops, pushes, flow, ...)                                                 \
    {#name, OPERAND_##operand, FLOW_##flow, pops, pushes},
#include "vm/instructions.def"
};
