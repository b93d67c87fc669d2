//! Chooses programs that are likely to make the given combines fire.

use crate::Case;
use laneproof_combines::{Combine, Combiner, Family, RuleCombine};
use laneproof_generator::{Profile, Random, Settings, Syntax, around, generate, mutate};
use laneproof_ir::rule::{Instance, Rewrite};
use laneproof_ir::{FpMode, Function, Layout, Target};
use std::path::{Path, PathBuf};
use std::sync::Arc;

type MaybeTarget = Option<&'static Target>;

/// A set of combines and the targets to try them on.
#[derive(Clone)]
pub struct Search {
    combiner: Arc<Combiner>,
    /// Each combine by itself, since among the others it may never get its turn.
    alone: Vec<Arc<Combiner>>,
    targets: Vec<MaybeTarget>,
}

impl Search {
    /// No targets means every target, and also none.
    pub fn new(combiner: Combiner, targets: &[&'static Target]) -> Search {
        let alone = combiner.combines().map(|one| Arc::new(combiner.filter(|other| std::ptr::addr_eq(one, other))));
        let targets = match targets {
            [] => Target::ALL.iter().map(Some).chain([None]).collect(),
            _ => targets.iter().copied().map(Some).collect(),
        };
        Search { alone: alone.collect(), combiner: Arc::new(combiner), targets }
    }

    pub fn builtin(targets: &[&'static Target]) -> Search {
        Search::new(Combiner::builtin(), targets)
    }

    /// The rules of these files, and of the `.opt` files in these folders.
    pub fn of_rules(paths: &[PathBuf], targets: &[&'static Target]) -> Result<Search, String> {
        read_rules(paths).map(|combiner| Search::new(combiner, targets))
    }

    pub fn combiner(&self) -> &Combiner {
        &self.combiner
    }

    /// Case `index` of the run `seed`.
    pub fn case(&self, seed: u64, index: u64) -> Case {
        self.draw(&mut Random::for_case(seed, index))
    }

    pub fn draw(&self, random: &mut Random) -> Case {
        let alone = if self.alone.is_empty() { &self.combiner } else { random.pick(&self.alone) };
        let combiner = if random.one_in(4) { alone } else { &self.combiner };
        let focus = alone.combines().next();
        let around_rule = focus.filter(|_| !random.one_in(10)).and_then(|focus| self.around_rule(focus, random));
        let (mut before, target) = around_rule.unwrap_or_else(|| self.with_root_of(focus, random));
        if target.is_some_and(|target| target.big_endian) {
            before.layout = Arc::new(Layout::parse("E").expect("this is a data layout"));
        }
        Case::new(combiner.clone(), before, target, random.word())
    }

    /// The case of a given program, with all the combines.
    pub fn replay(&self, before: Function, target: MaybeTarget) -> Case {
        Case::new(self.combiner.clone(), before, target, 0)
    }

    fn around_rule(&self, focus: &dyn Combine, random: &mut Random) -> Option<(Function, MaybeTarget)> {
        let instances = focus.rule()?.instances();
        let mut attempt = || {
            let (instance, target) = (random.pick(instances), *random.pick(&self.targets));
            let modes = target.map(|target| target.modes_for(instance.formats())).filter(|_| !random.one_in(3));
            let mode = modes.map(|modes| *random.pick(&modes)).unwrap_or_default();
            Some((build(instance, target, mode)?, target))
        };
        let (rewrite, target) = (0..128).find_map(|_| attempt())?;
        let supplier = if random.one_in(3) { self.supplier(&rewrite, target, random) } else { None };
        let settings = settings(focus.family(), target, random);
        let program = around(&supplier.iter().chain([&rewrite]).collect::<Vec<_>>(), &settings, random)?;
        // A near miss tests that the matcher refuses what it should.
        Some((if random.one_in(6) { mutate(&program, &settings, random) } else { program }, target))
    }

    /// Another rule whose left side can be an operand of this one's.
    fn supplier(&self, rewrite: &Rewrite, target: MaybeTarget, random: &mut Random) -> Option<Rewrite> {
        (0..8).find_map(|_| {
            let instances = random.pick(&self.alone).combines().next()?.rule()?.instances();
            let other = build(random.pick(instances), target, rewrite.before.mode)?;
            rewrite.before.params.iter().any(|param| param.ty == *other.before.type_of(&other.root)).then_some(other)
        })
    }

    /// A program of the family's profile that has an operation at which `focus` starts.
    fn with_root_of(&self, focus: Option<&dyn Combine>, random: &mut Random) -> (Function, MaybeTarget) {
        let target = *random.pick(&self.targets);
        let has_root =
            |program: &Function| program.body.iter().any(|inst| focus.is_none_or(|it| it.starts_at(inst.op)));
        let mut draw = || generate(&settings(focus.and_then(Combine::family), target, random), random);
        let program = (0..16).map(|_| draw()).find(has_root);
        (program.unwrap_or_else(draw), target)
    }
}

fn build(instance: &Instance, target: MaybeTarget, mode: FpMode) -> Option<Rewrite> {
    instance.build(target, mode).filter(|_| target.is_some() || !instance.needs_target())
}

fn settings(family: Option<Family>, target: MaybeTarget, random: &mut Random) -> Settings {
    let mut settings = Settings::new(match family {
        Some(Family::Extend) => Profile::Shuffles,
        Some(Family::Chains) => Profile::Chains,
        Some(Family::Canonicalize) => Profile::Floats,
        Some(Family::Masked) => Profile::Memory,
        Some(Family::Legacy) => *random.pick(&[Profile::Selects, Profile::Floats]),
        _ => *random.pick(Profile::ALL),
    });
    (settings.syntax, settings.target, settings.max_bits) = (Syntax::Any, target, 256);
    settings
}

/// A rule that cannot be applied is an error: a search that skipped it would seem to have tested it.
pub fn read_rules(paths: &[PathBuf]) -> Result<Combiner, String> {
    let mut combiner = Combiner::new();
    for path in paths {
        for file in rule_files(path).map_err(|error| error.to_string())? {
            let shown = file.display();
            let text = laneproof_ir::text::read(&file).map_err(|error| format!("{shown}: {error}"))?;
            for (name, rule) in RuleCombine::read(&text).map_err(|error| format!("{shown}:{error}"))? {
                combiner = combiner.with(rule.map_err(|error| format!("{shown}:{error} (in `{name}`)"))?);
            }
        }
    }
    if combiner.combines().next().is_some() { Ok(combiner) } else { Err("found no rules".into()) }
}

fn rule_files(path: &Path) -> walkdir::Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.into()]);
    }
    let entries = walkdir::WalkDir::new(path).sort_by_file_name().into_iter();
    let mut files = entries.map(|entry| Ok(entry?.into_path())).collect::<walkdir::Result<Vec<_>>>()?;
    files.retain(|file| file.is_file() && file.extension().is_some_and(|it| it == "opt"));
    Ok(files)
}
