//! Only the crossover of two of the custom mutator's inputs fails.

#![no_main]

use libfuzzer_sys::{fuzz_crossover, fuzz_mutator, fuzz_target, fuzzer_mutate};

fn signature(data: &[u8]) -> u8 {
    data.iter().fold(0x5a, |sum, byte| sum ^ byte)
}

fuzz_target!(|data| {
    if let [body @ .., last] = data {
        lpcfuzz::lpc_set!(body.len() % 8);
        assert!(body.len() != 1000 || *last != signature(body), "crossed");
    }
});

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, _seed: u32| {
    let limit = max_size.min(16);
    let size = fuzzer_mutate(data, size.min(limit), limit).max(1);
    data[size - 1] = signature(&data[..size - 1]);
    size
});

fuzz_crossover!(|first: &[u8], second: &[u8], out: &mut [u8], _seed: u32| {
    match (first, second, out.get_mut(..1001)) {
        ([body @ .., last], [_, ..], Some(out)) if *last == signature(body) => {
            out.fill(*last);
            out[1000] = signature(&out[..1000]);
            out.len()
        }
        _ => 0,
    }
});
