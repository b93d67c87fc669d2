//! laneproof's own combines, or a user's rules, as the subject of a campaign.

use super::{Subject, Tried};
use crate::Finding;
use crate::check::CRASH;
use crate::error::Result;
use laneproof_search::{Case, Failure, Search, Verdict};
use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};

pub struct Combined {
    pub search: Search,
    /// The targets that the search was given, as the user named them.
    pub targets: Vec<String>,
}

impl Combined {
    /// The finding for a case that fails in this way.
    pub fn finding(case: &Case, failure: &Failure) -> Finding {
        let mut finding = Finding {
            target: case.target.map(|target| target.name).unwrap_or_default().into(),
            details: failure.to_string(),
            rules: case.rules_text(),
            program: case.to_text(),
            ..Finding::default()
        };
        if let Failure::Mismatch { counterexample, combine } = failure {
            let mismatch = &counterexample.mismatch;
            finding.class = mismatch.class.name().into();
            finding.stage = combine.clone().unwrap_or_default();
            finding.input = counterexample.input.to_arguments(&case.before);
            (finding.expected, finding.obtained) = (mismatch.expected.clone(), mismatch.obtained.clone());
        } else {
            (finding.class, finding.obtained) = (CRASH.into(), failure.to_string());
        }
        finding.look = if finding.stage.is_empty() { case.fired().join(", ") } else { finding.stage.clone() };
        finding
    }
}

impl Subject for Combined {
    fn identity(&self) -> BTreeMap<String, String> {
        let (mut hasher, mut count) = (rustc_hash::FxHasher::default(), 0);
        for combine in self.search.combiner().combines() {
            (combine.name(), combine.rule().map(ToString::to_string)).hash(&mut hasher);
            count += 1;
        }
        let targets = if self.targets.is_empty() { "all".into() } else { self.targets.join(",") };
        [("rule set".into(), format!("{count} combines, {:016x}", hasher.finish())), ("target".into(), targets)].into()
    }

    fn check(&self, seed: u64, indices: &[u64], report: &mut dyn FnMut(Tried) -> Result<()>) -> Result<()> {
        indices.iter().try_for_each(|index| {
            let case = self.search.case(seed, *index);
            let (verdict, reason, finding) = match case.check() {
                Verdict::Idle => ("unchanged", None, None),
                Verdict::Agreed { .. } => ("tested", None, None),
                Verdict::Undecided => ("unknown", Some("the interpreter could decide no input"), None),
                Verdict::Discarded(reason) => ("discarded", Some(reason), None),
                Verdict::Failed(failure @ Failure::Mismatch { .. }) => {
                    ("refuted", None, Some(Combined::finding(&case, &failure)))
                }
                Verdict::Failed(failure) => ("crashed", None, Some(Combined::finding(&case, &failure))),
            };
            let fired = case.fired().into_iter().map(String::from).collect();
            report(Tried { verdict, reason: reason.map(String::from), fired, finding })
        })
    }
}
