//! What `fuzz_target!` calls.

use std::fmt::Debug;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use arbitrary::{Arbitrary, Unstructured};

use crate::{panics, Corpus};

const REJECTED: i32 = -1;

/// Whether the user will see this process's output, in a finding's report or from a replay.
static IS_REPLAY: AtomicBool = AtomicBool::new(false);

pub fn initialize() {
    IS_REPLAY.store(std::env::var_os("LPCFUZZ_REPLAY").is_some(), Relaxed);
    panics::install_hook();
}

fn status(verdict: impl Into<Corpus>) -> i32 {
    match verdict.into() {
        Corpus::Keep => 0,
        Corpus::Reject => REJECTED,
    }
}

pub fn run_bytes<R: Into<Corpus>>(bytes: &[u8], target: impl FnOnce(&[u8]) -> R) -> i32 {
    status(target(bytes))
}

/// Bytes give the same value as under cargo-fuzz, so a corpus serves both.
pub fn run_arbitrary<'a, T, R>(bytes: &'a [u8], target: impl FnOnce(T) -> R) -> i32
where
    T: Arbitrary<'a> + Debug,
    R: Into<Corpus>,
{
    let (least_size, _) = T::size_hint(0);
    if bytes.len() < least_size {
        return REJECTED;
    }
    T::arbitrary_take_rest(Unstructured::new(bytes)).map_or(REJECTED, |input| {
        if IS_REPLAY.load(Relaxed) {
            eprintln!("input: {input:#?}");
        }
        status(target(input))
    })
}
