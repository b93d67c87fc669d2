//! Masked loads and stores.
#![no_main]

libfuzzer_sys::fuzz_target!(|case: laneproof_search::targets::Masked| case.check());
