//! A select of a compare as a target's min or max.
#![no_main]

libfuzzer_sys::fuzz_target!(|case: laneproof_search::targets::Legacy| case.check());
