//! A function on its own as a batch, as the oracle evaluates one, so that the interpreter can be measured.

use crate::Options;
use crate::eval::Side;
use crate::flow::evaluate;
use crate::stance::Stance;
use crate::world::{Inputs, World};
use laneproof_ir::{Function, Result};
use laneproof_term::{Batch, Graph, Term};

pub struct Kernel {
    pub batch: Batch,
    /// The lanes of all arguments, and of all results.
    pub arguments: Vec<Term>,
    pub results: Vec<Term>,
}

impl Kernel {
    /// `function` on `rows` inputs at a time, which hold no undef or poison.
    pub fn new(function: &Function, options: &Options, rows: usize) -> Result<Kernel> {
        let (g, options) = (&Graph::new(true), &Options { undef_input: false, poison_input: false, ..options.clone() });
        let world = World::new(g, &[function], options, Stance::ForProof, Inputs::All)?;
        let lanes = evaluate(g, &world, function, Side::After, options)?.results.concat();
        let batch = Batch::new(g, &lanes.iter().flat_map(|lane| lane.terms()).collect::<Vec<_>>(), rows);
        let arguments = world.args.iter().flatten().map(|argument| argument.bits).collect();
        Ok(Kernel { batch, arguments, results: lanes.iter().map(|lane| lane.bits).collect() })
    }
}
