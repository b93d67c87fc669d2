//! What to know about a result, such as why it is not smaller.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Note {
    Unreadable,
    MakerAbsent,
    OutOfTime,
    OnlyAllRules,
    OnlyAllSteps,
    UndecidedSteps,
    UndecidedStages,
    OnlyInPipeline,
    Latent,
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Note::Unreadable => "not reduced: laneproof cannot read this function; try llvm-reduce",
            Note::MakerAbsent => "not reduced: what made @tgt is not at hand; if rules did, give them with --rules",
            Note::OutOfTime => "time ran out while reducing",
            Note::OnlyAllRules => "each rule that fired holds on this input, and only the whole does not",
            Note::OnlyAllSteps => "each step refines the one before it, and only the whole does not",
            Note::UndecidedSteps => "no single step was refuted, but not all were proved",
            Note::UndecidedStages => "not every earlier stage was proved, so the fault may lie in one of them",
            Note::OnlyInPipeline => "the pass goes wrong only within the pipeline",
            Note::Latent => "latent: later stages hide the fault, and the final code is right",
        })
    }
}

impl serde::Serialize for Note {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
