//! Rules as combines. What is matched is the very pair of functions that the verifier proves, so a rule fires only
//! at the types, on the targets and in the modes that its proof covers.

mod matcher;
mod reads;
mod rewriter;

use crate::{Combine, Family, Site};
use laneproof_ir::rule::{self, Instance, Rewrite, Role, Rule};
use laneproof_ir::{Dialect, Error, FpMode, Op, Operand, Position, Target, Type};
use rustc_hash::FxHashMap;
use std::sync::{Arc, PoisonError, RwLock};

/// Evaluation recurses over an expression, and a long run of `||` is a deep one.
const DEPTH: usize = 512;

/// A rule of an `.opt` file.
pub struct RuleCombine {
    rule: Rule,
    family: Option<Family>,
    patterns: Vec<Pattern>,
}

type Setting = (Option<&'static str>, FpMode);

/// One instance, with what tells most instructions apart from its root.
struct Pattern {
    instance: Instance,
    needs_target: bool,
    root: Op,
    ty: Type,
    first_operand: Option<Type>,
    rewrites: RwLock<FxHashMap<Setting, Option<Arc<Rewrite>>>>,
}

impl RuleCombine {
    /// Reads a file of rules: for each, its name and the combine, or why it cannot be applied.
    pub fn read(text: &str) -> laneproof_ir::Result<Vec<(String, laneproof_ir::Result<RuleCombine>)>> {
        let combine = |it: rule::RuleDefinition| (it.name, it.rule.and_then(|rule| RuleCombine::new(rule, it.at)));
        Ok(rule::read(text)?.into_iter().map(combine).collect())
    }

    fn new(rule: Rule, at: Position) -> laneproof_ir::Result<RuleCombine> {
        let pattern = |instance: &Instance| {
            let modes = |target: &'static Target| {
                target.modes_for(instance.formats()).into_iter().map(move |mode| (target, mode))
            };
            let rewrite =
                Target::ALL.iter().flat_map(modes).find_map(|(target, mode)| instance.build(Some(target), mode));
            let rewrite = rewrite.ok_or("a rule that applies on no target")?;
            check_matchable(&rewrite)?;
            let root = rewrite.before.definition(&rewrite.root).expect("a matchable rule has a root");
            Ok(Pattern {
                instance: instance.clone(),
                needs_target: instance.needs_target(),
                root: root.op,
                ty: root.ty.clone(),
                first_operand: root.args.first().map(|arg| rewrite.before.type_of(arg).clone()),
                rewrites: RwLock::default(),
            })
        };
        let patterns: Result<_, &str> = rule.instances().iter().map(pattern).collect();
        let patterns = patterns.map_err(|what| Error::unsupported(at, format!("applying {what}")))?;
        Ok(RuleCombine { rule, family: None, patterns })
    }

    pub(crate) fn in_family(self, family: Family) -> RuleCombine {
        RuleCombine { family: Some(family), ..self }
    }
}

/// Matching starts at the root and must bind everything else.
fn check_matchable(rewrite: &Rewrite) -> Result<(), &'static str> {
    let before = &rewrite.before;
    let is_pattern = |value: &Operand| matches!(value, Operand::Inst(index) if rewrite.pattern[*index]);
    if !is_pattern(&rewrite.root) {
        return Err("a rule whose left side is no instruction");
    }
    let mut reached = vec![&rewrite.root];
    for (index, inst) in before.body.iter().enumerate().rev().filter(|(index, _)| rewrite.pattern[*index]) {
        if !reached.contains(&&Operand::Inst(index)) {
            return Err("a rule whose left side has an instruction that its last one does not use");
        }
        reached.extend(&inst.args);
    }
    if rewrite.roles.iter().any(|role| !matches!(role, Role::Value | Role::Constant | Role::Mask)) {
        return Err("a rule that computes with the answer of an analysis");
    }
    if (0..before.params.len()).any(|index| !reached.contains(&&Operand::Param(index))) {
        return Err("a rule with a value or constant that is no operand of its left side");
    }
    for side in [before, &rewrite.after] {
        let mut depths = Vec::new();
        for inst in &side.body {
            let depth = |arg: &Operand| if let Operand::Inst(index) = arg { depths[*index] } else { 0 };
            depths.push(1 + inst.args.iter().map(depth).max().unwrap_or(0));
        }
        if depths.iter().any(|depth| *depth > DEPTH) {
            return Err("a rule this deeply nested");
        }
    }
    Ok(())
}

impl Pattern {
    fn rewrite(&self, target: Option<&'static Target>, mode: FpMode) -> Option<Arc<Rewrite>> {
        let setting = (
            target.map(|target| target.name),
            if self.instance.formats().is_empty() { FpMode::default() } else { mode },
        );
        if let Some(rewrite) = self.rewrites.read().unwrap_or_else(PoisonError::into_inner).get(&setting) {
            return rewrite.clone();
        }
        let rewrite = self.build(target, setting.1).map(Arc::new);
        self.rewrites.write().unwrap_or_else(PoisonError::into_inner).insert(setting, rewrite.clone());
        rewrite
    }

    /// A proof covers the modes that the target has, and the default mode where there is no target.
    fn build(&self, target: Option<&'static Target>, mode: FpMode) -> Option<Rewrite> {
        let formats = self.instance.formats();
        let proved = match target {
            Some(target) => target.modes_for(formats),
            None if self.needs_target => return None,
            None => vec![FpMode::default()],
        };
        let switches = |mode: &FpMode| (mode.ieee, mode.dx10_clamp, mode.default_nan);
        let agrees = |proved: &FpMode| {
            switches(proved) == switches(&mode)
                && formats.iter().all(|format| proved.denormals(*format) == mode.denormals(*format))
        };
        self.instance.build(target, proved.into_iter().find(agrees)?)
    }
}

impl Combine for RuleCombine {
    fn name(&self) -> &str {
        self.rule.name()
    }

    fn family(&self) -> Option<Family> {
        self.family
    }

    fn rule(&self) -> Option<&Rule> {
        Some(&self.rule)
    }

    fn starts_at(&self, root: Op) -> bool {
        self.patterns.iter().any(|pattern| pattern.root == root)
    }

    fn apply(&self, site: &mut Site) -> Option<Operand> {
        // With no target a rule is proved little-endian.
        if site.target().is_none() && site.big_endian() {
            return None;
        }
        self.patterns.iter().find_map(|pattern| {
            let root = site.root();
            let first_operand = || root.args.first().map(|arg| site.type_of(arg));
            if root.op != pattern.root || root.ty != pattern.ty || first_operand() != pattern.first_operand.as_ref() {
                return None;
            }
            let rewrite = pattern.rewrite(site.target(), site.mode())?;
            // Rules are proved with the IR's wording of these, which is not MIR's.
            let mut insts = rewrite.before.body.iter().chain(&rewrite.after.body);
            if site.dialect() != Dialect::Ir && insts.any(|inst| matches!(inst.op, Op::MinNum | Op::MaxNum)) {
                return None;
            }
            let value = rewriter::apply(&rewrite, site).filter(|value| !site.is_root_again(value));
            if value.is_none() {
                site.retract();
            }
            value
        })
    }
}
