//! Tells which failures have one cause.

use super::{Failing, Maker, Triage};
use crate::error::Result;
use crate::reduce::Symptom;
use crate::{Tool, classes};
use laneproof_ir::{Function, Op};
use std::collections::{BTreeMap, BTreeSet};

/// A failure with its cause.
pub struct Traced {
    failing: Failing,
    cause: String,
    /// How many instructions it came with.
    instructions: Option<usize>,
}

/// The failures of one cause.
pub struct Group {
    pub(super) cause: String,
    pub(super) origins: Vec<String>,
    /// The gravest and then smallest first, each with the instructions that it came with.
    pub(super) members: Vec<(Failing, Option<usize>)>,
}

impl Triage {
    /// Finds the cause. For a real compiler that takes reducing the function.
    pub fn trace(&self, failing: &Failing) -> Result<Traced> {
        let instructions = failing.instructions();
        let failing = match (&failing.maker, &failing.symptom) {
            (Maker::Combines(_), _) if failing.culprit.is_some() => self.narrow(failing)?,
            (Maker::Compiler(_), Symptom::Crash(_)) => failing.clone(),
            _ => self.reduce(failing)?,
        };
        let cause = match (&failing.maker, &failing.symptom) {
            (Maker::Combines(_), Symptom::Crash(accused)) => format!("combining fails: {accused}"),
            (Maker::Combines(_), _) if failing.culprit.is_some() => format!("rule: {}", failing.finding.stage),
            (Maker::Combines(_), _) => {
                format!(
                    "rules together: {}",
                    Vec::from_iter(failing.finding.look.split(", ").collect::<BTreeSet<_>>()).join(", ")
                )
            }
            (Maker::Compiler(compilation), symptom) => {
                let tool = match compilation.checker.compiler().tool() {
                    Tool::Opt => "opt".into(),
                    Tool::Llc => format!("llc {}", failing.finding.target.split(':').next().unwrap_or_default()),
                };
                match symptom {
                    Symptom::Crash(look) => format!("{tool}: crash: {look}"),
                    Symptom::Wrong { .. } => {
                        let root = self.root(&failing)?;
                        let shape = root.case.as_ref().map(|case| shape(&case.function)).unwrap_or_default();
                        format!(
                            "{tool}: {}: {}: {shape}",
                            failing.culprit.as_deref().unwrap_or("the pipeline"),
                            root.finding.class
                        )
                    }
                }
            }
        };
        Ok(Traced { failing, cause, instructions })
    }

    /// A reduced function may keep instructions only to keep its class, as a division that turns the wrong sign of a
    /// zero into a wrong infinity. This is the part of it that is wrong first.
    pub(super) fn root(&self, reduced: &Failing) -> Result<Failing> {
        let (Some(case), Symptom::Wrong { stage, .. }) = (&reduced.case, &reduced.symptom) else {
            return Ok(reduced.clone());
        };
        let earlier = self.reducer(reduced).earlier_failure(case, stage)?;
        match earlier.map_or(Ok(None), |case| reduced.maker.confirm(&case))? {
            Some(earlier) if earlier.witness.is_some() && earlier.instructions() < reduced.instructions() => {
                self.root(&self.shrink(&reduced.becomes(earlier))?)
            }
            _ => Ok(reduced.clone()),
        }
    }
}

/// The kinds of operation in a reduced function, without those that only move bits unless there are no others.
pub(super) fn shape(function: &Function) -> String {
    let moves = |op: &Op| matches!(op, Op::Bitcast | Op::Copy | Op::Freeze) || super::lanes::moves_lanes(*op);
    let ops = || function.body.iter().map(|inst| inst.op);
    let only_moves = ops().all(|op| moves(&op));
    let kinds: BTreeSet<&str> = ops().filter(|op| only_moves || !moves(op)).map(kind).collect();
    if kinds.is_empty() { "arguments".into() } else { Vec::from_iter(kinds).join(", ") }
}

/// Mirror images are lowered by the same code, and so share their bugs.
fn kind(op: Op) -> &'static str {
    use Op::*;
    match op {
        SMin | SMax => "smin/smax",
        UMin | UMax => "umin/umax",
        MinNum | MaxNum | ReduceFMin | ReduceFMax => "minnum/maxnum",
        Minimum | Maximum | ReduceFMinimum | ReduceFMaximum => "minimum/maximum",
        MinimumNum | MaximumNum => "minimumnum/maximumnum",
        FShl | FShr => "fshl/fshr",
        FAdd | FSub | ReduceFAdd => "fadd/fsub",
        FMul | ReduceFMul => "fmul",
        _ => op.name(),
    }
}

pub(super) fn gravity(failing: &Failing) -> usize {
    classes().iter().position(|class| *class == failing.finding.class).unwrap_or(usize::MAX)
}

impl Group {
    /// The groups of these failures.
    pub fn collect(failures: impl IntoIterator<Item = Traced>) -> Vec<Group> {
        let mut by_cause = BTreeMap::<String, Vec<_>>::new();
        for Traced { failing, cause, instructions } in failures {
            by_cause.entry(cause).or_default().push((failing, instructions));
        }
        let group = |(cause, mut members): (String, Vec<(Failing, Option<usize>)>)| {
            let origins = members.iter().map(|(failing, _)| failing.origin.clone()).collect();
            members.sort_by_cached_key(|(failing, _)| {
                (gravity(failing), failing.case.is_none(), failing.case.as_ref().map(|case| case.size()))
            });
            Group { cause, origins, members }
        };
        by_cause.into_iter().map(group).collect()
    }
}
