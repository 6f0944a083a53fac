//! cargo-fuzz's macros, for a target that is linked with lpcfuzz. `cargo lpcfuzz` puts this crate
//! in the place of the one from crates.io, so a target's source and manifest stay as they are.

#[doc(hidden)]
pub mod harness;
mod mutators;
mod panics;

pub use arbitrary;
pub use mutators::fuzzer_mutate;

/// A target's verdict on an input. `Reject` acts as `LPC_REJECT`, and returning nothing as `Keep`.
#[derive(Debug)]
pub enum Corpus {
    Keep,
    Reject,
}

impl From<()> for Corpus {
    fn from(_: ()) -> Self {
        Corpus::Keep
    }
}

/// Defines the harness. Its input is `&[u8]`, or any type that is `Arbitrary` and `Debug`. It may
/// return [`Corpus`], and `init: EXPRESSION,` before it runs once in each process.
#[macro_export]
macro_rules! fuzz_target {
    (init: $init:expr, |$input:ident $(: &[u8])?| -> $result:ty $body:block $(,)?) => {
        $crate::define_harness!($init, run_bytes, $input, &[u8], $result, $body);
    };
    (init: $init:expr, |$input:ident $(: &[u8])?| $body:expr $(,)?) => {
        $crate::define_harness!($init, run_bytes, $input, &[u8], (), { $body });
    };
    (init: $init:expr, |$input:ident: $type:ty| -> $result:ty $body:block $(,)?) => {
        $crate::define_harness!($init, run_arbitrary, $input, $type, $result, $body);
    };
    (init: $init:expr, |$input:ident: $type:ty| $body:expr $(,)?) => {
        $crate::define_harness!($init, run_arbitrary, $input, $type, (), { $body });
    };
    (|$($closure:tt)+) => {
        $crate::fuzz_target!(init: (), |$($closure)+);
    };
}

/// Functions are not hygienic, so these have names that the target's own code will not use.
#[doc(hidden)]
#[macro_export]
macro_rules! define_harness {
    ($init:expr, $run:ident, $input:ident, $type:ty, $result:ty, $body:block) => {
        const _: () = {
            #[no_mangle]
            extern "C" fn LLVMFuzzerInitialize(_: *mut i32, _: *mut *mut *mut u8) -> i32 {
                $crate::harness::initialize();
                $init;
                0
            }

            #[no_mangle]
            unsafe extern "C" fn LLVMFuzzerTestOneInput(data: *const u8, size: usize) -> i32 {
                let bytes = unsafe { ::std::slice::from_raw_parts(data, size) };
                $crate::harness::$run(bytes, __fuzz_target)
            }

            #[inline(never)]
            fn __fuzz_target($input: $type) -> $result $body
        };
    };
}
