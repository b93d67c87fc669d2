//! laneproof's own combines, or a user's rules, as the subject of a campaign.

use super::folder::{BUILT_IN, RULE_SET};
use super::{Subject, Tried};
use crate::error::Result;
use crate::finding::CRASH;
use crate::{Finding, VerdictKind};
use laneproof_combines::Combiner;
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
            finding.set_counterexample(counterexample, &case.before);
            finding.stage = combine.clone().unwrap_or_default();
        } else {
            (finding.class, finding.obtained) = (CRASH.into(), failure.to_string());
        }
        finding.look = if finding.stage.is_empty() { case.fired().join(", ") } else { finding.stage.clone() };
        finding
    }
}

fn fingerprint(combiner: &Combiner) -> String {
    let mut hasher = rustc_hash::FxHasher::default();
    combiner.combines().for_each(|combine| (combine.name(), combine.rule().map(ToString::to_string)).hash(&mut hasher));
    format!("{} combines, {:016x}", combiner.combines().count(), hasher.finish())
}

impl Subject for Combined {
    /// The built-in combines change from release to release, and their folders must go on opening.
    fn identity(&self) -> BTreeMap<String, String> {
        let own = fingerprint(self.search.combiner());
        let rules = if own == fingerprint(&Combiner::builtin()) { BUILT_IN.into() } else { own };
        let targets = if self.targets.is_empty() { "all".into() } else { self.targets.join(",") };
        [(RULE_SET.into(), rules), ("target".into(), targets)].into()
    }

    /// This program is the compiler here: it holds the matcher, and the combines that are written in Rust.
    fn revision(&self) -> String {
        let built = std::env::current_exe().and_then(|program| program.metadata()?.modified()).ok();
        let built = built.and_then(|time| time.duration_since(std::time::UNIX_EPOCH).ok()).unwrap_or_default();
        format!("{}; built at {}", fingerprint(self.search.combiner()), built.as_secs())
    }

    fn check(&self, seed: u64, indices: &[u64], report: &mut dyn FnMut(Tried) -> Result<()>) -> Result<()> {
        indices.iter().try_for_each(|index| {
            let case = self.search.case(seed, *index);
            let (verdict, reason, finding) = match case.check() {
                Verdict::Idle => (VerdictKind::Unchanged, None, None),
                Verdict::Agreed { .. } => (VerdictKind::Tested, None, None),
                Verdict::Undecided => (VerdictKind::Unknown, Some("the interpreter could decide no input"), None),
                Verdict::Discarded(reason) => (VerdictKind::Discarded, Some(reason), None),
                Verdict::Failed(failure @ Failure::Mismatch { .. }) => {
                    (VerdictKind::Refuted, None, Some(Combined::finding(&case, &failure)))
                }
                Verdict::Failed(failure) => (VerdictKind::Crashed, None, Some(Combined::finding(&case, &failure))),
            };
            let fired = case.fired().into_iter().map(String::from).collect();
            report(Tried { verdict, reason: reason.map(String::from), fired, finding, ..Tried::default() })
        })
    }
}
