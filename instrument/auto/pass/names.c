#include "names.h"

#include <fnmatch.h>
#include <llvm-c/DebugInfo.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "choices.h"

/* The C API has no getters for these operands of a scope's metadata. */
enum { SCOPE_PARENT = 1, SCOPE_NAME = 2 };

/* From the C++ library, which the shim brings in. */
char *__cxa_demangle(const char *name, char *buffer, size_t *size, int *status);

static char *text_of(const char *bytes, size_t length) {
    char *text = allocate(length + 1);
    return length ? memcpy(text, bytes, length) : text;
}

/* In C++, the name with its classes and namespaces but without parameters, such as Vm::run. */
static char *symbol_name(const Function *function) {
    static const char unnamed[] = "(anonymous namespace)::";
    const char *symbol = name_of(function->llvm);
    char *demangled = strncmp(symbol, "_Z", 2) ? NULL : __cxa_demangle(symbol, NULL, NULL, NULL);
    const char *start = demangled ? demangled : symbol;
    while (strstr(start, unnamed)) start = strstr(start, unnamed) + strlen(unnamed);
    char *name = text_of(start, strcspn(start, "("));
    free(demangled);
    return name;
}

static Value *scope_operand(const Module *module, LLVMMetadataRef scope, unsigned index) {
    Value *node = LLVMMetadataAsValue(module->context, scope);
    LLVMValueRef *operands = allocate(LLVMGetMDNodeNumOperands(node) * sizeof(LLVMValueRef));
    LLVMGetMDNodeOperands(node, operands);
    return operands[index];
}

static char *source_name(const Function *function, LLVMMetadataRef location) {
    LLVMMetadataRef scope = LLVMDILocationGetScope(location);
    while (LLVMGetMetadataKind(scope) != LLVMDISubprogramMetadataKind)
        scope = LLVMValueAsMetadata(scope_operand(function->module, scope, SCOPE_PARENT));
    Value *name = scope_operand(function->module, scope, SCOPE_NAME);
    if (!name) return symbol_name(function);
    unsigned length;
    const char *bytes = LLVMGetMDString(name, &length);
    return text_of(bytes, length);
}

/* Code that was merged from several lines, as the jump of a computed goto is, has no line. It
 * borrows the last one that comes before it in the same function of the source. */
static LLVMMetadataRef location_of(const Function *function, Value *instruction) {
    LLVMMetadataRef own = LLVMInstructionGetDebugLoc(instruction);
    LLVMMetadataRef caller = own ? LLVMDILocationGetInlinedAt(own) : NULL;
    for (Block *block = flow_block(&function->flow, instruction); block; block = block->dominator) {
        if (LLVMGetInstructionParent(instruction) != block->llvm)
            instruction = LLVMGetLastInstruction(block->llvm);
        for (Value *at = instruction; at; at = LLVMGetPreviousInstruction(at)) {
            LLVMMetadataRef location = LLVMInstructionGetDebugLoc(at);
            if (location && LLVMDILocationGetLine(location) &&
                LLVMDILocationGetInlinedAt(location) == caller)
                return location;
        }
    }
    return own;
}

static const char *file_name(const Module *module, LLVMMetadataRef location) {
    LLVMMetadataRef file = location ? LLVMDIScopeGetFile(LLVMDILocationGetScope(location)) : NULL;
    size_t size;
    if (!file) return LLVMGetSourceFileName(module->llvm, &size);
    unsigned length;
    const char *bytes = LLVMDIFileGetFilename(file, &length);
    return text_of(bytes, length);
}

const char *names_site(const Function *function, Value *instruction, const char *kind) {
    static const char format[] = "%s:%u: LPC_AUTO(%s in %s)";
    LLVMMetadataRef location = location_of(function, instruction);
    const char *file = file_name(function->module, location);
    const char *name = location ? source_name(function, location) : symbol_name(function);
    unsigned line = location ? LLVMDILocationGetLine(location) : 0;
    char *site = allocate(snprintf(NULL, 0, format, file, line, kind, name) + 1);
    sprintf(site, format, file, line, kind, name);
    return site;
}

static bool matches(const char *globs, const char *name) {
    for (size_t length; *globs; globs += length + (globs[length] == ',')) {
        length = strcspn(globs, ",");
        if (fnmatch(text_of(globs, length), name, 0) == 0) return true;
    }
    return false;
}

static bool is_named_in(const char *variable, const Function *function, Value *instruction) {
    const char *globs = getenv(variable);
    if (!globs || !*globs) return false;
    for (LLVMMetadataRef at = location_of(function, instruction); at;
         at = LLVMDILocationGetInlinedAt(at))
        if (matches(globs, source_name(function, at))) return true;
    return matches(globs, symbol_name(function)) || matches(globs, name_of(function->llvm));
}

bool names_exclude(const Function *function, Value *instruction) {
    return function->is_untraced || is_named_in(EXCLUDE_VARIABLE, function, instruction);
}

bool names_force(const Function *function, Value *instruction) {
    return is_named_in(FORCE_VARIABLE, function, instruction);
}
