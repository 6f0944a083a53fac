/* Values of the options that lpcvm and the guest harness share. Errors name the option. */
#ifndef VM_SETTING_H
#define VM_SETTING_H

#include "vm/diagnostic.h"
#include "vm/storage.h"

bool setting_arg(const char *text, Word *argument, Diagnostic *why);
bool setting_args(const char *text, uint32_t *argument_count, Diagnostic *why);
bool setting_gas(const char *text, uint64_t *gas, Diagnostic *why);

/* Puts KEY=WORD into the storage. */
bool setting_store(const char *text, Storage *storage, Diagnostic *why);

#endif
