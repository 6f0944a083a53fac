#include "callers.h"

/* A tree walker comes back to itself soon: eval, eval_call, eval_arguments, eval. Along longer
 * chains, most of an interpreter is recursive. */
enum { LONGEST_RECURSION = 3 };

List callers_calls(const Function *function) {
    List calls = {0};
    FOR_EACH_USE (use, function->llvm) {
        Value *call = LLVMGetUser(use);
        if (!is_call(call) || LLVMGetCalledValue(call) != function->llvm) continue;
        if (LLVMGetCalledFunctionType(call) != LLVMGlobalGetValueType(function->llvm)) continue;
        const Function *caller = function_of(function->module, call);
        if (caller && flow_block(&caller->flow, call)) list_add(&calls, call);
    }
    return calls;
}

/* Adds the functions that name the value, or a table that holds it. */
static void add_users(const Module *module, Value *value, Map *seen, List *users) {
    FOR_EACH_USE (use, value) {
        Value *user = LLVMGetUser(use);
        if (LLVMIsAInstruction(user)) {
            Function *function = function_of(module, user);
            if (function && map_visit(seen, function)) list_add(users, function->llvm);
        } else if (!LLVMIsABlockAddress(user) && map_visit(seen, user)) {
            add_users(module, user, seen, users);
        }
    }
}

bool callers_include_itself(const Function *function) {
    Map seen = {0};
    List callees = {0};
    list_add(&callees, function->llvm);
    for (int length = 0; length < LONGEST_RECURSION; length++) {
        List callers = {0};
        FOR_EACH (Value, callee, callees) add_users(function->module, callee, &seen, &callers);
        if (list_has(callers, function->llvm)) return true;
        callees = callers;
    }
    return false;
}

bool callers_include_loop(const Function *function) {
    List calls = callers_calls(function);
    FOR_EACH (Value, call, calls)
        if (flow_loop(&function_of(function->module, call)->flow, call)) return true;
    return false;
}
