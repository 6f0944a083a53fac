//! Annotations that show lpcfuzz what an interpreter's guest is doing: `lpcfuzz.h`, for Rust.
//!
//! `cargo lpcfuzz` turns them on with `--cfg lpcfuzz`. In any other build the macros type-check
//! their arguments and evaluate none, and the functions do nothing. Where the header takes a word,
//! a macro takes whatever `as u64` converts.

#![no_std]
#![allow(unknown_lints, unexpected_cfgs)]

#[doc(hidden)]
pub mod engine;
mod rank;

pub use rank::Rank;

/// Whether this is a fuzzing build.
pub const ENABLED: bool = cfg!(lpcfuzz);

/// The one line for a dispatch loop. `unit` is a stable id of the running function, never an
/// address. Pass 0 for what you lack. True once this input's step budget is spent.
#[macro_export]
macro_rules! lpc_step {
    ($unit:expr, $pc:expr, $opcode:expr, $height:expr $(,)?) => {
        $crate::ENABLED
            && $crate::engine::lpc_step(
                $unit as u64,
                $pc as u64,
                $opcode as u64,
                $height as u64,
                $crate::site!("LPC_STEP"),
            )
    };
}

/// The types of the running instruction's operands, or other small facts about it.
#[macro_export]
macro_rules! lpc_types {
    ($a:expr, $b:expr $(,)?) => {
        $crate::call!(lpc_types($a as u64, $b as u64, $crate::site!("LPC_TYPES")))
    };
}

/// True when lpcfuzz wants a rare event to happen here. `name` has up to 31 letters, digits, `-`
/// and `_`.
#[macro_export]
macro_rules! lpc_fault {
    ($name:literal) => {
        $crate::ENABLED && $crate::engine::lpc_fault(concat!($name, "\0").as_ptr())
    };
}

/// The guest compared these numbers.
#[macro_export]
macro_rules! lpc_cmp {
    ($a:expr, $b:expr $(,)?) => {
        $crate::call!(lpc_cmp($a as u64, $b as u64))
    };
}

/// The guest compared these strings, which are borrowed and may be anything `AsRef<[u8]>`.
#[macro_export]
macro_rules! lpc_cmp_bytes {
    ($a:expr, $b:expr $(,)?) => {
        $crate::call!(cmp_bytes(&$a, &$b))
    };
}

/// Each value at this site is coverage.
#[macro_export]
macro_rules! lpc_set {
    ($x:expr) => {
        $crate::call!(lpc_set($x as u64, $crate::site!("LPC_SET", $x)))
    };
}

/// Each value at this site is coverage, and so is how often a run reports it.
#[macro_export]
macro_rules! lpc_inc {
    ($x:expr) => {
        $crate::call!(lpc_inc($x as u64, $crate::site!("LPC_INC", $x)))
    };
}

/// Keeps the input with the greatest value of an integer or a float.
#[macro_export]
macro_rules! lpc_max {
    ($x:expr) => {
        $crate::best!(0, $crate::Rank::rank($x), "LPC_MAX", $x)
    };
}

/// Keeps the input with the least value of an integer or a float.
#[macro_export]
macro_rules! lpc_min {
    ($x:expr) => {
        $crate::best!(0, !$crate::Rank::rank($x), "LPC_MIN", $x)
    };
}

/// [`lpc_max!`], for each key.
#[macro_export]
macro_rules! lpc_max_at {
    ($key:expr, $x:expr $(,)?) => {
        $crate::best!($key, $crate::Rank::rank($x), "LPC_MAX_AT", $key, $x)
    };
}

/// [`lpc_min!`], for each key.
#[macro_export]
macro_rules! lpc_min_at {
    ($key:expr, $x:expr $(,)?) => {
        $crate::best!($key, !$crate::Rank::rank($x), "LPC_MIN_AT", $key, $x)
    };
}

/// Later annotations and edges count anew for each state. A run starts in state 0.
#[macro_export]
macro_rules! lpc_state {
    ($x:expr) => {
        $crate::call!(lpc_state($x as u64, $crate::site!("LPC_STATE", $x)))
    };
}

/// The verifier or parser refused this input.
#[macro_export]
macro_rules! lpc_reject {
    () => {
        $crate::call!(lpc_reject())
    };
}

/// The guest ended in an ordinary run-time error, or was cut off.
#[macro_export]
macro_rules! lpc_error {
    () => {
        $crate::call!(lpc_error())
    };
}

/// The guest failed, with a message as for `format!`. One finding for each unit and last pc; the
/// process lives on.
#[macro_export]
macro_rules! lpc_finding {
    ($($message:tt)+) => {
        $crate::call!(finding(format_args!($($message)+), $crate::site!("LPC_FINDING")))
    };
}

/// [`lpc_finding!`], with one finding for each key.
#[macro_export]
macro_rules! lpc_finding_at {
    ($key:expr, $($message:tt)+) => {
        $crate::call!(finding_at(
            $key as u64,
            format_args!($($message)+),
            $crate::site!("LPC_FINDING_AT")
        ))
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! call {
    ($function:ident $arguments:tt) => {
        if $crate::ENABLED {
            $crate::engine::$function $arguments
        }
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! best {
    ($key:expr, $rank:expr, $($site:tt)+) => {
        $crate::call!(lpc_max($key as u64, $rank, $crate::site!($($site)+)))
    };
}

/// A C string such as "src/vm.rs:12: LPC_SET(x)".
#[doc(hidden)]
#[macro_export]
macro_rules! site {
    ($name:literal $(, $($argument:expr),+)?) => {
        concat!(file!(), ":", line!(), ": ", $name, $("(", stringify!($($argument),+), ")",)? "\0")
            .as_ptr()
    };
}

/// A unit id from the bytes that name or make up the unit. Compute it once, not at each step.
#[inline]
pub fn unit_id(bytes: impl AsRef<[u8]>) -> u64 {
    let bytes = bytes.as_ref();
    engine::lpc_unit_id(bytes.as_ptr(), bytes.len())
}

/// Tells reports where a guest instruction came from.
#[inline]
pub fn describe(unit: u64, pc: u64, file: &str, line: u32, is_branch: bool) {
    engine::with_c_string(file, |file| engine::lpc_describe(unit, pc, file, line, is_branch.into()))
}

/// Gives reports the lines of a `file` that is not text on the disk, such as a disassembly.
#[inline]
pub fn describe_text(file: &str, text: &str) {
    engine::with_c_string(file, |file| {
        engine::with_c_string(text, |text| engine::lpc_describe_text(file, text))
    })
}

/// Tells reports the name of an opcode, which is below 1024.
#[inline]
pub fn describe_opcode(opcode: u64, name: &str) {
    engine::with_c_string(name, |name| engine::lpc_describe_opcode(opcode, name))
}

/// What [`lpc_state!`] last set in this run.
#[inline]
pub fn current_state() -> u64 {
    engine::lpc_current_state()
}

/// While muted, annotations earn no coverage; edges still do. A run starts unmuted.
#[inline]
pub fn mute(muted: bool) {
    engine::lpc_mute(muted.into())
}
