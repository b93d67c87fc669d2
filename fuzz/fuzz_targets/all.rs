//! All combines together, or the rules at `LANEPROOF_RULES`.
#![no_main]

libfuzzer_sys::fuzz_target!(|case: laneproof_search::targets::All| case.check());
