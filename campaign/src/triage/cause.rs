//! Tells which failures have one cause.

use super::{Failing, Maker, Triage};
use crate::error::Result;
use crate::reduce::{Case, Symptom};
use crate::{Tool, classes};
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
    /// The shortest and then gravest first, each with the instructions that it came with.
    pub(super) members: Vec<(Failing, Option<usize>)>,
}

impl Triage {
    /// Finds the cause. For a real compiler that takes reducing the function.
    pub fn trace(&self, failing: &Failing) -> Result<Traced> {
        let instructions = failing.instructions();
        let failing = match (&failing.maker, &failing.symptom) {
            (Maker::Combines(_), _) if failing.culprit.is_some() => self.narrow(failing)?,
            (Maker::Compiler(_), Symptom::Crash(_)) => failing.clone(),
            (Maker::Compiler(_), _) => at_its_worst(self.reduce(failing)?)?,
            (Maker::Combines(_), _) => self.reduce(failing)?,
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
                        let (class, shape) = (&root.finding.class, super::shape::essence(&root)?);
                        format!("{tool}: {}: {class}: {shape}", failing.culprit.as_deref().unwrap_or("the pipeline"))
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

/// Reducing keeps the class of the first input, and the same wrong code may do worse on another.
fn at_its_worst(reduced: Failing) -> Result<Failing> {
    let Some(Case { function, .. }) = reduced.case.clone() else { return Ok(reduced) };
    let found = reduced.maker.confirm(&Case { input: super::compiled::defined_input(&function), function })?;
    let worse = found.filter(|found| found.witness.is_some() && gravity(found) < gravity(&reduced));
    Ok(worse.map(|worse| reduced.becomes(worse)).unwrap_or(reduced))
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
                (
                    failing.case.is_none(),
                    failing.instructions(),
                    gravity(failing),
                    failing.case.as_ref().map(|case| case.size()),
                )
            });
            Group { cause, origins, members }
        };
        by_cause.into_iter().map(group).collect()
    }
}
