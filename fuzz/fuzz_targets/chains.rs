//! Chains of `insertelement` and `extractelement`.
#![no_main]

libfuzzer_sys::fuzz_target!(|case: laneproof_search::targets::Chains| case.check());
