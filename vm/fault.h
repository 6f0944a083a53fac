/* The rare events that a fuzzer can cause in the VM.
 *
 *   alloc      an allocation fails
 *   move       the call frames or the storage move, as they do when they grow
 *   interrupt  a jump that is taken ends the run
 *
 * They test the VM and tell nothing about a guest, so a guest's harness is built with
 * -DFIXED_GUEST. */
#ifndef VM_FAULT_H
#define VM_FAULT_H

#include <errno.h>
#include <lpcfuzz.h>
#include <stddef.h>

#ifdef FIXED_GUEST
#define FAULT(name) 0
#else
#define FAULT(name) LPC_FAULT(name)
#endif

/* Wraps a call of malloc or its kin, which then fails as it would for lack of memory. */
#define FALLIBLE(allocation) (FAULT("alloc") ? (errno = ENOMEM, NULL) : (allocation))

#endif
