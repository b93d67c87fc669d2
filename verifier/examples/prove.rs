//! Proves a rewrite for one target, and refutes it for another.

use laneproof_interp::Options;
use laneproof_ir::{Target, ll};
use laneproof_verifier::{Budget, Verdict, verify};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let module = ll::read(include_str!("../../examples/right/zero-extend.ll"))?;
    let (before, after) = (module.definitions[0].function.clone()?, module.definitions[1].function.clone()?);
    for name in ["aarch64", "aarch64_be"] {
        let mut options = Options::default();
        options.target = Some(Target::parse(name)?);
        match verify(&before, &after, &options, &Budget::default()).verdict {
            Verdict::Refuted(counterexample) => println!("{name}: {counterexample}"),
            verdict => println!("{name}: {verdict:?}"),
        }
    }
    Ok(())
}
