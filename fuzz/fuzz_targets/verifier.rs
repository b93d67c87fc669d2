//! The verifier against the interpreter.
#![no_main]

libfuzzer_sys::fuzz_target!(|pair: laneproof_search_proofs::Pair| {
    pair.check().unwrap_or_else(|finding| finding.raise());
});
