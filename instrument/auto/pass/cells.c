#include "cells.h"

#include <string.h>

#include "emit.h"

/* In function->writes, a local's only store is under this number, which no cell has. */
#define ONLY_STORE INT64_MIN

static int64_t key_of(Cell cell) {
    return (int64_t)((uint64_t)cell.offset << 2 >> 1) + cell.is_indirect;
}

static Value *local_loaded_by(Value *value) {
    return LLVMIsALoadInst(value) ? LLVMIsAAllocaInst(LLVMGetOperand(value, 0)) : NULL;
}

/* A cast of a local's address is taken for the markers of its lifetime. */
static Value *only_store_to(Value *local) {
    Value *only = NULL;
    FOR_EACH_USE (use, local) {
        Value *user = LLVMGetUser(use);
        if (LLVMIsALoadInst(user) || LLVMIsABitCastInst(user) || LLVMIsAIntrinsicInst(user))
            continue;
        if (only || !LLVMIsAStoreInst(user) || LLVMGetOperand(user, 1) != local) return NULL;
        only = user;
    }
    return only;
}

void cells_index(Function *function) {
    FOR_EACH (Value, local, function->instructions)
        if (LLVMIsAAllocaInst(local))
            map_put(&function->writes, local, ONLY_STORE, only_store_to(local));
    FOR_EACH (Value, store, function->instructions) {
        if (!LLVMIsAStoreInst(store)) continue;
        Cell cell = cell_accessed(function, store);
        List *stores = map_get(&function->writes, cell.root, key_of(cell));
        if (!stores) map_put(&function->writes, cell.root, key_of(cell), stores = NEW(List, 0));
        list_add(stores, store);
    }
}

Value *plain_value(const Function *function, Value *value) {
    value = strip_casts(value);
    Value *local = local_loaded_by(value);
    Value *store = local ? map_get(&function->writes, local, ONLY_STORE) : NULL;
    if (!store || !flow_dominates(&function->flow, store, value)) return value;
    return plain_value(function, LLVMGetOperand(store, 0));
}

Cell cell_at(const Function *function, Value *address) {
    Cell cell = {0};
    while (address != cell.root) {
        cell.root = strip_steps(function->module->layout, address, &cell.offset);
        address = plain_value(function, cell.root);
    }
    Value *local = local_loaded_by(cell.root);
    return local ? (Cell){local, cell.offset, .is_indirect = true} : cell;
}

Cell cell_accessed(const Function *function, Value *access) {
    return cell_at(function, LLVMGetOperand(access, LLVMIsAStoreInst(access) ? 1 : 0));
}

bool cell_equals(Cell a, Cell b) {
    return a.root == b.root && key_of(a) == key_of(b);
}

List cell_stores(const Function *function, Cell cell) {
    List *stores = map_get(&function->writes, cell.root, key_of(cell));
    return stores ? *stores : (List){0};
}

/* The optimizer may keep the cell's value in a register too. Then the old value is no load, but a
 * phi of a load and of what was stored. */
static bool holds_cell(const Function *function, Value *value, Cell cell, int depth) {
    if (LLVMIsALoadInst(value)) return cell_equals(cell_accessed(function, value), cell);
    List choices = depth ? choices_of(value) : (List){0};
    FOR_EACH (Value, choice, choices)
        if (holds_cell(function, strip_casts(choice), cell, depth - 1)) return true;
    return false;
}

bool cell_is_stepped_by(const Function *function, Value *store, int64_t *step) {
    enum { DEEPEST_PHI = 2 };
    *step = 0;
    Value *old = strip_steps(function->module->layout, LLVMGetOperand(store, 0), step);
    return *step && holds_cell(function, old, cell_accessed(function, store), DEEPEST_PHI);
}

bool cell_is_stepped(const Function *function, Cell cell) {
    List stores = cell_stores(function, cell);
    FOR_EACH (Value, store, stores)
        if (cell_is_stepped_by(function, store, &(int64_t){0})) return true;
    return false;
}

/* A pointer that the function has used on every path to here is not NULL. */
static bool is_valid_at(const Function *function, Cell cell, Value *instruction) {
    if (!is_pointer(cell.root) || !flow_dominates(&function->flow, cell.root, instruction))
        return false;
    if (!cell.is_indirect && (LLVMIsAAllocaInst(cell.root) || LLVMIsAGlobalVariable(cell.root)))
        return true;
    for (Block *block = flow_block(&function->flow, instruction); block; block = block->dominator)
        FOR_EACH_IN_BLOCK (access, block->llvm) {
            if (access == instruction) break;
            if (!LLVMIsALoadInst(access) && !LLVMIsAStoreInst(access)) continue;
            Cell used = cell_accessed(function, access);
            if (used.root == cell.root && used.is_indirect == cell.is_indirect) return true;
        }
    return false;
}

/* The program did not ask for this load, so a sanitizer must not blame it for it. */
static Value *load_unchecked(const Module *module, Value *address, LLVMTypeRef type) {
    static const char unchecked[] = "nosanitize";
    address = LLVMBuildPointerCast(module->builder, address, LLVMPointerType(type, 0), "");
    Value *load = LLVMBuildLoad2(module->builder, type, address, "");
    LLVMSetAlignment(load, 1);
    LLVMSetMetadata(load, LLVMGetMDKindIDInContext(module->context, unchecked, strlen(unchecked)),
                    LLVMMDNodeInContext(module->context, NULL, 0));
    return load;
}

Value *cell_load(const Function *function, Cell cell, LLVMTypeRef type, Value *instruction) {
    bool is_valid = is_valid_at(function, cell, instruction);
    if (!is_valid && !(LLVMIsAArgument(cell.root) && is_pointer(cell.root))) return NULL;
    const Module *module = function->module;
    Value *base = cell.is_indirect
                      ? load_unchecked(module, cell.root, module->pointer)
                      : LLVMBuildPointerCast(module->builder, cell.root, module->pointer, "");
    Value *offset = LLVMConstInt(module->word, cell.offset, true);
    LLVMTypeRef byte = LLVMInt8TypeInContext(module->context);
    Value *address = LLVMBuildGEP2(module->builder, byte, base, &offset, 1, "");
    /* An argument that has not been used yet may be NULL, and then a zero is read instead. */
    if (!is_valid)
        address = LLVMBuildSelect(module->builder, LLVMBuildIsNull(module->builder, base, ""),
                                  emit_pointer(module, emit_global(module, type)), address, "");
    return load_unchecked(module, address, type);
}

List sources_of(const Function *function, Value *value) {
    if (!LLVMIsALoadInst(value)) return choices_of(value);
    List sources = {0}, stores = cell_stores(function, cell_accessed(function, value));
    FOR_EACH (Value, store, stores) list_add(&sources, LLVMGetOperand(store, 0));
    return sources;
}
