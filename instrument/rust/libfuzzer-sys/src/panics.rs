//! Makes a panic a crash, and tells the engine its place and message.
//!
//! The process ends, as it does under cargo-fuzz. Unwinding would spare a restart, but it poisons
//! locks and leaves statics half updated, so that later inputs would fail through no bug of theirs.

use std::panic::{self, Location};

extern "C" {
    fn lpc_panic(
        file: *const u8,
        file_size: usize,
        line: u32,
        column: u32,
        message: *const u8,
        message_size: usize,
    );
}

/// Some of its functions, such as `sum` and `step_by`, name their own line and not their caller's.
fn is_in_standard_library(place: &Location) -> bool {
    let folders = ["library/core/src/", "library/alloc/src/", "library/std/src/", "/rust/deps/"];
    folders.iter().any(|folder| place.file().contains(folder))
}

/// With no place, the engine takes the target's innermost frame.
fn report(place: Option<&Location>, message: &str) {
    let (file, line, column) = place.map_or(("", 0, 0), |at| (at.file(), at.line(), at.column()));
    unsafe { lpc_panic(file.as_ptr(), file.len(), line, column, message.as_ptr(), message.len()) }
}

pub fn install_hook() {
    let print = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        let payload = panic.payload();
        let formatted = payload.downcast_ref::<String>().map(String::as_str);
        let message = formatted.or_else(|| payload.downcast_ref::<&str>().copied());
        let place = panic.location().filter(|place| !is_in_standard_library(place));
        report(place, message.unwrap_or_default());
        print(panic);
        std::process::abort();
    }));
}
