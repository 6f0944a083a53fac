//! Every annotation. Outside a fuzzing build, this is a program that counts evaluated arguments.

#![cfg_attr(fuzzing, no_main)]
#![allow(unknown_lints, unexpected_cfgs)]
#![deny(warnings, unsafe_code)]

use lpcfuzz::*;

fn annotate(byte: impl Fn() -> u8) {
    let unit = unit_id("main");
    describe(unit, 7, "guest.txt", 2, false);
    describe_text("guest.txt", "first\nsecond\n");
    describe_opcode(3, "HALT");
    mute(false);
    if lpc_step!(unit, 7, 3, byte() % 2) {
        lpc_error!();
    }
    lpc_types!(byte() % 2, true);
    lpc_cmp!(byte(), 'x');
    lpc_cmp_bytes!([byte()], "x");
    lpc_set!(byte() % 4);
    lpc_inc!(byte() % 4);
    lpc_max!(byte() as i8);
    lpc_min!(f32::from(byte()) - 0.5);
    lpc_max_at!(byte() % 2, byte());
    lpc_min_at!(byte() % 2, -i64::from(byte()));
    lpc_state!(byte() % 4);
    match current_state() {
        1 => lpc_reject!(),
        2 => lpc_finding!("state {}", byte() % 4),
        3 if lpc_fault!("disk") => lpc_finding_at!(byte() % 2, "no disk"),
        _ => {}
    }
}

#[cfg(fuzzing)]
libfuzzer_sys::fuzz_target!(|byte: u8| annotate(|| byte));

#[cfg(not(fuzzing))]
fn main() {
    let count = std::cell::Cell::new(0);
    let byte = || count.replace(count.get() + 1);
    annotate(byte);
    lpc_finding!("{}", byte());
    lpc_finding_at!(byte(), "{}", byte());
    println!("{} evaluated", count.get());

    let reals = [f64::NEG_INFINITY, -2.5, -1e-300, 0.0, 1e-300, 2.5, f64::INFINITY];
    assert!(reals.windows(2).all(|pair| pair[0].rank() < pair[1].rank()));
    assert_eq!(f64::NAN.rank(), 0f64.rank());
    assert!((-1i8).rank() < 0i8.rank() && (1u64 << 62).rank() < u64::MAX.rank());
}
