//! Removing `fcanonicalize`; min and max to clamp and median.
#![no_main]

libfuzzer_sys::fuzz_target!(|case: laneproof_search::targets::Canonicalize| case.check());
