//! Custom mutators and crossovers.

extern "C" {
    fn LLVMFuzzerMutate(data: *mut u8, size: usize, max_size: usize) -> usize;
}

/// Applies the engine's own mutations to `data[..size]`, and returns the new size.
pub fn fuzzer_mutate(data: &mut [u8], size: usize, max_size: usize) -> usize {
    assert!(size.max(max_size) <= data.len(), "size and max_size must be within the buffer");
    unsafe { LLVMFuzzerMutate(data.as_mut_ptr(), size, max_size) }
}

/// Replaces the engine's mutations by
/// `|data: &mut [u8], size: usize, max_size: usize, seed: u32| { ... }`, which returns the new size.
#[macro_export]
macro_rules! fuzz_mutator {
    ($mutate:expr $(,)?) => {
        const _: () = {
            #[no_mangle]
            unsafe extern "C" fn LLVMFuzzerCustomMutator(
                data: *mut u8,
                size: usize,
                max_size: usize,
                seed: u32,
            ) -> usize {
                let buffer = unsafe { ::std::slice::from_raw_parts_mut(data, size.max(max_size)) };
                __MUTATE(buffer, size, max_size, seed).min(max_size)
            }

            const __MUTATE: fn(&mut [u8], usize, usize, u32) -> usize = $mutate;
        };
    };
}

/// Adds the crossover `|first: &[u8], second: &[u8], out: &mut [u8], seed: u32| { ... }`, which
/// returns how much of `out` it has written.
#[macro_export]
macro_rules! fuzz_crossover {
    ($cross:expr $(,)?) => {
        const _: () = {
            #[no_mangle]
            unsafe extern "C" fn LLVMFuzzerCustomCrossOver(
                first: *const u8,
                first_size: usize,
                second: *const u8,
                second_size: usize,
                out: *mut u8,
                out_size: usize,
                seed: u32,
            ) -> usize {
                let first = unsafe { ::std::slice::from_raw_parts(first, first_size) };
                let second = unsafe { ::std::slice::from_raw_parts(second, second_size) };
                let out = unsafe { ::std::slice::from_raw_parts_mut(out, out_size) };
                __CROSS(first, second, out, seed)
            }

            const __CROSS: fn(&[u8], &[u8], &mut [u8], u32) -> usize = $cross;
        };
    };
}
