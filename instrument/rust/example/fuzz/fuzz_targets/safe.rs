//! Fuzzes the input of one guest: a safe that shares out its coins once it is unlocked.
//!
//! Every number of the combination is checked by the same four instructions, so the host's edges
//! look alike however many were right. The guest's pc tells them apart.

#![no_main]

use libfuzzer_sys::fuzz_target;
use tiny_vm::Op::{self, *};

const LOCKED: usize = 0;

#[rustfmt::skip]
const SAFE: &[Op] = &[
    // A wrong number starts the combination over.
    Read, Push(31), Sub, JumpIf(LOCKED),
    Read, Push(7), Sub, JumpIf(LOCKED),
    Read, Push(58), Sub, JumpIf(LOCKED),
    Read, Push(12), Sub, JumpIf(LOCKED),
    Read, Push(90), Sub, JumpIf(LOCKED),
    Read, Push(44), Sub, JumpIf(LOCKED),
    Read, Push(3), Sub, JumpIf(LOCKED),
    Read, Push(76), Sub, JumpIf(LOCKED),
    Read, Push(25), Sub, JumpIf(LOCKED),
    Read, Push(61), Sub, JumpIf(LOCKED),
    Read, Push(18), Sub, JumpIf(LOCKED),
    Read, Push(83), Sub, JumpIf(LOCKED),
    // The next byte is the number of heirs.
    Push(1000), Read, Div, Write,
];

fuzz_target!(|input: &[u8]| {
    let _ = tiny_vm::run(SAFE, input);
});
