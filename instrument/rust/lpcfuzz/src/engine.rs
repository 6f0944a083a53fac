//! What the macros call. It is public only for them: each pointer must be one that they make.
//!
//! The functions are not `unsafe`, so that a crate which forbids unsafe code can be annotated, and
//! so that an annotation's arguments are not in an unsafe block.

#![allow(clippy::not_unsafe_ptr_arg_deref)]

use core::fmt::{Arguments, Display};

/// The engine tells comparisons apart by its return address, and finds a reentry by its caller's
/// frame, so these must be inlined.
macro_rules! engine_functions {
    ($(fn $name:ident($($argument:ident: $type:ty),*) $(-> $result:ty)?;)*) => {$(
        #[cfg(lpcfuzz)]
        #[inline(always)]
        pub fn $name($($argument: $type),*) $(-> $result)? {
            extern "C" {
                fn $name($($argument: $type),*) $(-> $result)?;
            }
            unsafe { $name($($argument),*) }
        }

        #[cfg(not(lpcfuzz))]
        #[inline(always)]
        pub fn $name($(_: $type),*) $(-> $result)? {
            $(<$result>::default())?
        }
    )*};
}

engine_functions! {
    fn lpc_step(unit: u64, pc: u64, opcode: u64, height: u64, site: *const u8) -> bool;
    fn lpc_types(a: u64, b: u64, site: *const u8);
    fn lpc_fault(name: *const u8) -> bool;
    fn lpc_cmp(a: u64, b: u64);
    fn lpc_cmp_bytes(a: *const u8, a_size: usize, b: *const u8, b_size: usize);
    fn lpc_set(value: u64, site: *const u8);
    fn lpc_inc(value: u64, site: *const u8);
    fn lpc_max(key: u64, rank: u64, site: *const u8);
    fn lpc_state(state: u64, site: *const u8);
    fn lpc_reject();
    fn lpc_error();
    fn lpc_finding(text: *const u8, site: *const u8);
    fn lpc_finding_at(key: u64, text: *const u8, site: *const u8);
    fn lpc_unit_id(bytes: *const u8, size: usize) -> u64;
    fn lpc_describe(unit: u64, pc: u64, file: *const u8, line: u32, is_branch: i32);
    fn lpc_describe_text(file: *const u8, text: *const u8);
    fn lpc_describe_opcode(opcode: u64, name: *const u8);
    fn lpc_current_state() -> u64;
    fn lpc_mute(muted: i32);
}

#[inline(always)]
pub fn cmp_bytes(a: &(impl AsRef<[u8]> + ?Sized), b: &(impl AsRef<[u8]> + ?Sized)) {
    let (a, b) = (a.as_ref(), b.as_ref());
    lpc_cmp_bytes(a.as_ptr(), a.len(), b.as_ptr(), b.len())
}

pub fn finding(message: Arguments, site: *const u8) {
    with_c_string(message, |text| lpc_finding(text, site))
}

pub fn finding_at(key: u64, message: Arguments, site: *const u8) {
    with_c_string(message, |text| lpc_finding_at(key, text, site))
}

#[cfg(lpcfuzz)]
pub(crate) fn with_c_string(text: impl Display, call: impl FnOnce(*const u8)) {
    extern crate alloc;
    let mut text = alloc::format!("{text}").replace('\0', "\\0");
    text.push('\0');
    call(text.as_ptr())
}

/// Only a fuzzing build needs an allocator.
#[cfg(not(lpcfuzz))]
pub(crate) fn with_c_string(_: impl Display, _: impl FnOnce(*const u8)) {}
