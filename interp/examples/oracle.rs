//! Runs a function, and checks a rewrite of it on one input, with no solver.

use laneproof_interp::{Input, Options, Oracle, Outcome, explain, run};
use laneproof_ir::ll;

const PAIR: &str = "
define float @src(float %x) {
  %r = fadd float %x, 0.0
  ret float %r
}
define float @tgt(float %x) {
  ret float %x
}";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let module = ll::read(PAIR)?;
    let (before, after) = (module.definitions[0].function.clone()?, module.definitions[1].function.clone()?);
    let (input, options) = (Input::from_arguments(&before, &["-0.0".into()])?, Options::default());
    println!("src(-0.0) = {}", run(&before, &input, &options)?.results[0][0].text);

    let outcomes = Oracle::new(&before, &after, &options)?.check(std::slice::from_ref(&input));
    assert!(matches!(outcomes[..], [Outcome::Fails(_)]));
    println!("{}", explain(&before, &after, &input, &options)?.ok_or("the input does not fail")?);
    Ok(())
}
