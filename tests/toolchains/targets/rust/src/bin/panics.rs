//! The first byte chooses a panic. A comment that ends a line is part of the summary for that line.

#![no_main]

use libfuzzer_sys::fuzz_target;

#[track_caller]
fn require(condition: bool) {
    assert!(condition, "required");
}

#[rustfmt::skip]
fn run(data: &[u8]) {
    let (choice, n, rest) = match data {
        [choice, n, rest @ ..] => (*choice, *n, rest),
        _ => return,
    };
    let value = match choice {
        b'a' => *rest.first().unwrap(), // `Option::unwrap()` on a `None` value
        b'b' => *rest.last().unwrap(), // `Option::unwrap()` on a `None` value
        b'c' => rest[usize::from(n)], // index out of bounds: the len is
        b'd' => n + 200, // attempt to add with overflow
        b'e' => panic!("runtime error: {}\n{n}", char::from(n)), // runtime error:
        b'f' => rest.iter().sum(), // attempt to add with overflow
        b'g' => rest.iter().rev().sum(), // attempt to add with overflow
        b'h' => Vec::<u64>::with_capacity(usize::MAX - rest.len()).len() as u8, // capacity overflow
        b'i' => std::panic::panic_any(n), // panic
        b'j' => return require(n < 9), // required
        b'k' => return require(n > 9), // required
        _ => 0,
    };
    lpcfuzz::lpc_max!(value);
}

fuzz_target!(|data: &[u8]| run(data));
