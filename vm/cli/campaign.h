/* Hands the process over to `lpcfuzz run`, on one of the VM's harnesses. */
#ifndef VM_CLI_CAMPAIGN_H
#define VM_CLI_CAMPAIGN_H

#include "vm/cli/options.h"

/* Fuzzes the guest that is the operand or, with none, the VM. Returns only if it cannot start. */
void campaign_exec(const Options *options, Diagnostic *why);

#endif
