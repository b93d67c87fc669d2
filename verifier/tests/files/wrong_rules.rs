//! Some target refutes each rule of `corpus/wrong/`.

use laneproof_interp::{MismatchKind, Options};
use laneproof_ir::Target;
use laneproof_ir::rule::{self, Rule};
use laneproof_verifier::{Budget, RuleOutcome, RuleReport, RuleVerifier, Verdict};
use libtest_mimic::{Failed, Trial};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

const TARGETS: [&str; 7] = ["aarch64_be", "x86_64", "amdgcn:gfx6", "intel-gpu", "riscv64", "arm", "powerpc64"];

fn refutation(rule: &Rule) -> Result<MismatchKind, Failed> {
    let verifier = RuleVerifier::new(rule);
    let on = |target| {
        let mut options = Options::default();
        options.target = Some(Target::parse(target).unwrap());
        match verifier.verify(&[], &options, &Budget::new(Duration::from_secs(120))) {
            RuleOutcome::Checked(RuleReport { verdict: Verdict::Refuted(found), .. }) => Some(found.mismatch.kind),
            _ => None,
        }
    };
    TARGETS.into_iter().find_map(on).ok_or_else(|| format!("not refuted:\n{rule}").into())
}

fn refutations(path: &Path) -> Result<Vec<MismatchKind>, Failed> {
    rule::read(&std::fs::read_to_string(path)?)?.into_iter().map(|definition| refutation(&definition.rule?)).collect()
}

pub fn trials() -> impl Iterator<Item = Trial> {
    let once = |(name, path): (String, PathBuf)| (name, Arc::new(LazyLock::new(move || refutations(&path))));
    let files = Vec::from_iter(super::files("../corpus/wrong").into_iter().map(once));
    let each = files
        .clone()
        .into_iter()
        .map(|(name, kinds)| Trial::test(format!("wrong_rules/{name}"), move || (**kinds).clone().map(drop)));
    let together = Trial::test("most_wrong_rules_change_a_value", move || {
        let kinds = Vec::from_iter(files.iter().flat_map(|(_, kinds)| kinds.iter().flatten()));
        let of_values = kinds.iter().filter(|kind| matches!(kind, MismatchKind::Value | MismatchKind::Memory)).count();
        assert!(kinds.len() >= 35 && of_values >= 28, "{} rules, {of_values} of which change a value", kinds.len());
        Ok(())
    });
    each.chain([together])
}
