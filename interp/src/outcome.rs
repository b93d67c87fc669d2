//! What one input says of a pair of functions.

use crate::Mismatch;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// The after side's choices that were tried are all explained.
    Holds,
    /// The before side can have undefined behaviour.
    Vacuous,
    Fails(Mismatch),
    /// Neither an explanation nor the lack of one was found.
    Undecided,
}
