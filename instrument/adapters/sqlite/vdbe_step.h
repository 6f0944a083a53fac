/* The annotation of SQLite's bytecode engine. It is included into sqlite3.c, ahead of that loop. */
#pragma once

#include <lpcfuzz.h>

#include "steps.h"

/* The id of the code that last ran. Entering or leaving a trigger swaps the code. */
typedef struct {
    const Op *code;
    uint64_t id;
} VdbeUnit;

/* A trigger's first instruction holds its name. A foreign key's action has only its length. */
LPC_UNTRACED uint64_t vdbe_unit_id(const Vdbe *vm, VdbeUnit *unit) {
    if (unit->code != vm->aOp) {
        const char *name = vm->pFrame ? vm->aOp->p4.z : vm->zSql;
        *unit = (VdbeUnit){vm->aOp, (name ? lpc_unit_id(name, strlen(name)) : 0) + vm->nOp};
    }
    return unit->id;
}

/* The host compares only as many bytes as the shorter text has. */
LPC_UNTRACED void vdbe_report_operands(const Mem *a, const Mem *b) {
    int both = a->flags & b->flags;
    if (both & MEM_Int)
        LPC_CMP(a->u.i, b->u.i);
    else if (both & (MEM_Str | MEM_Blob))
        LPC_CMP_BYTES(a->z, a->n, b->z, b->n);
}

/* SQLite's table of opcodes says which operands are registers that an instruction reads. */
LPC_UNTRACED void vdbe_report_types(const Vdbe *vm, const Op *op) {
    int reads = sqlite3OpcodeProperty[op->opcode], types = MEM_AffMask | MEM_Zero;
    if (!(reads & (OPFLG_IN1 | OPFLG_IN2 | OPFLG_IN3))) return;
    int first = reads & OPFLG_IN1 ? vm->aMem[op->p1].flags : 0, second = 0;
    if (reads & (OPFLG_IN2 | OPFLG_IN3))
        second = vm->aMem[reads & OPFLG_IN2 ? op->p2 : op->p3].flags;
    LPC_TYPES(first & types, second & types);
}

void vdbe_describe_opcodes(void) {
    for (int opcode = 0; opcode < ArraySize(sqlite3OpcodeProperty); opcode++)
        lpc_describe_opcode(opcode, sqlite3OpcodeName(opcode));
}

/* An interrupt is used since SQLite acts on it only where it is safe to stop. */
LPC_UNTRACED void vdbe_step(Vdbe *vm, const Op *op, VdbeUnit *unit) {
    int is_fixed = sql_steps.job == SQL_FIXED_GUEST;
    if (sql_steps.job != SQL_SETUP &&
        LPC_STEP(is_fixed ? vdbe_unit_id(vm, unit) : 0, op - vm->aOp, op->opcode, vm->nFrame))
        sql_steps.left = 0;
    if (sql_steps.job == SQL_PROGRAM) {
        sql_steps.pc = op - vm->aOp;
        vdbe_report_types(vm, op);
    }
    if (is_fixed && (op->opcode == OP_Eq || op->opcode == OP_Ne) && lpc_wants_comparisons())
        vdbe_report_operands(&vm->aMem[op->p1], &vm->aMem[op->p3]);
    if (sql_steps.left)
        sql_steps.left--;
    else
        sqlite3_interrupt(vm->db);
}
