/* What instructions.def says of each instruction, as data. */
#ifndef VM_OPCODE_H
#define VM_OPCODE_H

#include <stdint.h>

typedef enum {
#define OP(name, ...) OP_##name,
#include "vm/instructions.def"
} Opcode;

/* Not a member of Opcode, so that a switch over opcodes is complete without it. */
enum {
#define OP(name, ...) OPCODE_COUNTED_##name,
#include "vm/instructions.def"
    OPCODE_COUNT
};

typedef enum { OPERAND_NONE, OPERAND_WORD, OPERAND_TARGET, OPERAND_FUNCTION } OperandKind;

/* Where control can go after an instruction. */
typedef enum {
    FLOW_NEXT,
    FLOW_JUMP,   /* the target */
    FLOW_BRANCH, /* the target or the next */
    FLOW_CALL,   /* the function, then the next */
    FLOW_RETURN,
    FLOW_HALT,
} Flow;

typedef struct {
    const char *name;
    OperandKind operand;
    Flow flow;
    uint32_t pops, pushes;
} OpcodeInfo;

extern const OpcodeInfo opcode_info[OPCODE_COUNT];

#endif
