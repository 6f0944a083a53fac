/* The steps of a fixed script. annotate.sh includes this in lvm.c. */

/* Since 5.4.5 the stack is a union, whose first member is this pointer. */
#define HEIGHT (base - *(StkId *)&L->stack)

#define STEP() hook_step(cl->p->unit, pcRel(pc, cl->p), GET_OPCODE(i), HEIGHT)

HOOK void hook_compiled(Proto *function) {
    const char *source = getstr(function->source);
    if (!(function->unit = hook_unit(source))) return;
    for (int pc = 0; pc < function->sizecode; pc++) {
        OpCode opcode = GET_OPCODE(function->code[pc]);
        int is_branch = testTMode(opcode) || opcode == OP_FORLOOP || opcode == OP_TFORLOOP;
        lpc_describe(function->unit, pc, source + 1, luaG_getfuncline(function, pc), is_branch);
    }
}
