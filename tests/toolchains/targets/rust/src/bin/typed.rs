//! An `Arbitrary` input that borrows, with `init:` and `Corpus`.

#![no_main]

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use libfuzzer_sys::arbitrary::{self, Arbitrary};
use libfuzzer_sys::{fuzz_target, Corpus};

#[derive(Arbitrary, Debug)]
struct Order<'a> {
    is_draft: bool,
    count: u32,
    item: &'a str,
}

static STOCK: AtomicU32 = AtomicU32::new(0);

fuzz_target!(init: STOCK.store(123_456, Relaxed), |order: Order<'_>| -> Corpus {
    if order.is_draft {
        lpcfuzz::lpc_set!(order.count % 4);
        return Corpus::Reject;
    }
    lpcfuzz::lpc_set!(0);
    assert!(order.count != STOCK.load(Relaxed) || order.item != "rivets", "sold out");
    Corpus::Keep
});
