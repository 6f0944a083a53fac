/* The steps of a program that is the input. annotate.sh includes this in lvm.c. */

/* Registers are allotted like a stack, so the one that an instruction writes is its height. In a
 * jump, those bits are part of the offset. */
#define HEIGHT(i) (GETARG_A(i) * (GET_OPCODE(i) != OP_JMP))

/* LPC_STEP is in the loop itself, so that the frames of a re-entry are all the interpreter's. */
#define STEP()                                                                                     \
    follow_step(LPC_STEP(0, pcRel(pc, cl->p), GET_OPCODE(i), HEIGHT(i)), cl->p, pc - 1, base)

enum { HAS_METATABLE = 1 << 6, ABSOLUTE_LINE = -0x80 };

/* The last step. Its line is worked out only for a fault, or when its function is freed. */
static struct {
    const Proto *function;
    int pc, line;
} last;

/* luaG_getfuncline would do, but its edges would be coverage that any fault earns. */
LPC_UNTRACED int line_at(const Proto *function, int pc) {
    int line = function->linedefined;
    const AbsLineInfo *absolute = function->abslineinfo;
    for (int i = 0; i <= pc && i < function->sizelineinfo; i++) {
        int change = function->lineinfo[i];
        line = change == ABSOLUTE_LINE ? absolute++->line : line + change;
    }
    return line;
}

HOOK void describe_fault(void) {
    if (last.function) last.line = line_at(last.function, last.pc);
    if (last.line) lpc_describe(0, last.pc, "input", last.line, 0);
}

HOOK void hook_freed(const Proto *function) {
    if (function != last.function) return;
    last.line = line_at(function, last.pc);
    last.function = NULL;
}

HOOK void forget_last_step(void) {
    last.function = NULL;
    last.line = 0;
}

LPC_UNTRACED int type_of(const TValue *value) {
    return ttypetag(value) | (ttistable(value) && hvalue(value)->metatable ? HAS_METATABLE : 0);
}

/* Arithmetic that fails goes on to an MMBIN instruction, so that needs no case of its own. */
LPC_UNTRACED void report_types(Instruction i, StkId base, const TValue *constants) {
    OpCode opcode = GET_OPCODE(i);
    const TValue *a = s2v(base + GETARG_A(i)), *first = NULL, *second = NULL;
    /* In an instruction of another format these fields are not operands, and go unused. */
    int b = getarg(i, POS_B, SIZE_B), c = getarg(i, POS_C, SIZE_C);
    switch (opcode) {
    case OP_ADD ... OP_SHR:
    case OP_GETTABLE: first = s2v(base + b), second = s2v(base + c); break;
    case OP_ADDK ... OP_BXORK: first = s2v(base + b), second = constants + c; break;
    case OP_UNM ... OP_LEN:
    case OP_ADDI:
    case OP_SHRI:
    case OP_SHLI:
    case OP_GETI:
    case OP_GETFIELD:
    case OP_SELF: first = s2v(base + b); break;
    case OP_EQ ... OP_LE:
    case OP_SETTABLE: first = a, second = s2v(base + b); break;
    case OP_EQK: first = a, second = constants + b; break;
    case OP_CONCAT:
    case OP_FORPREP: first = a, second = s2v(base + GETARG_A(i) + 1); break;
    case OP_EQI ... OP_GEI:
    case OP_SETI:
    case OP_SETFIELD:
    case OP_CALL:
    case OP_TAILCALL:
    case OP_TFORPREP:
    case OP_TBC: first = a; break;
    default: return;
    }
    LPC_TYPES(type_of(first), second ? type_of(second) : 0);
}

LPC_UNTRACED void follow_step(lpc_bool is_spent, const Proto *function, const Instruction *at,
                              StkId base) {
    last.function = function;
    last.pc = (int)(at - function->code);
    hook_count_step(is_spent);
    report_types(*at, base, function->k);
}

/* One finalizer is always there: the package library's. */
HOOK int has_finalizers(lua_State *lua) {
    const global_State *state = G(lua);
    return state->tobefnz || (state->finobj && state->finobj->next);
}
