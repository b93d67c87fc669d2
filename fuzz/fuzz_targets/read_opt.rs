//! The reader and the printer of `.opt` files.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    laneproof_search::readers::check_opt(text).unwrap_or_else(|finding| finding.raise());
});
