//! The reader and the printer of `.mir` files.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    laneproof_search::readers::check_mir(text).unwrap_or_else(|finding| finding.raise());
});
