//! Shuffles that extend or truncate lanes.
#![no_main]

libfuzzer_sys::fuzz_target!(|case: laneproof_search::targets::Extend| case.check());
