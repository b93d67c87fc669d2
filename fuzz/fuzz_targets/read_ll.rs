//! The reader and the printer of `.ll` files.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    use laneproof_search::readers::{check_generated, check_ll};
    check_ll(text).and_then(|()| check_generated(text)).unwrap_or_else(|finding| finding.raise());
});
