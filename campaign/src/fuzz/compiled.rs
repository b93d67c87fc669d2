//! A real compiler as the subject of a campaign.

use super::folder::{BASELINE_BUILD, BUILD, MISREAD};
use super::rule_seeds::RuleSeed;
use super::{Subject, Tried};
use crate::backend::{BackEnd, FinalCheck};
use crate::check::{Checker, DISAGREEMENT, NO_PROOF, Step, Verdict, place};
use crate::error::{Error, Result};
use crate::finding::shell_words;
use crate::native;
use crate::source::read_module;
use crate::{Compiler, Language, Tool, VerdictKind};
use laneproof_generator::{Oddity, Profile, Random, Settings, Syntax, generate, vary};
use laneproof_ir::rule::Rule;
use laneproof_ir::{Function, Op};
use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};

/// How often to draw again for a function that the check can take.
const DRAWS: usize = 50;
/// One generated function in this many may have odd types. They show the same few bugs again and again.
const ODD_TYPES: usize = 4;

pub struct Compiled<'c> {
    checker: &'c Checker,
    profiles: Vec<Profile>,
    seeds: Vec<Function>,
    rules: Vec<RuleSeed>,
    /// Of the compiler, and of the baseline if there is one.
    builds: Vec<String>,
    /// Operations never to generate.
    pub without: Vec<Op>,
}

impl<'c> Compiled<'c> {
    /// Generates functions of these profiles; with none, of [`Profile::ALL`].
    pub fn new(checker: &'c Checker, profiles: &[Profile]) -> Result<Compiled<'c>> {
        let compiler = checker.compiler();
        if compiler.tool() == Tool::Llc && compiler.target().is_none() {
            return Err(Error::Usage(
                "laneproof cannot check this target's code; `laneproof targets` lists those it can".into(),
            ));
        }
        // Mistyped flags must show before a folder is tied to them.
        checker.compile(&checker.print(&[])?)?;
        let usual = || Profile::ALL.iter().copied().filter(|profile| *profile != Profile::Tiny).collect();
        Ok(Compiled {
            checker,
            profiles: if profiles.is_empty() { usual() } else { profiles.into() },
            seeds: Vec::new(),
            rules: Vec::new(),
            builds: [compiler].into_iter().chain(checker.baseline()).map(Compiler::build_id).collect::<Result<_>>()?,
            without: Vec::new(),
        })
    }

    /// Mutates the functions of this file, in place of generating. Returns how many of them are in scope.
    pub fn add_seeds(&mut self, text: &str) -> Result<usize> {
        let before = self.seeds.len();
        let functions = read_module(text)?.definitions.into_iter().filter_map(|definition| definition.function.ok());
        self.seeds.extend(functions.filter(|function| self.checker.print(&[function]).is_ok()));
        Ok(self.seeds.len() - before)
    }

    /// Builds functions around the left side of this rule, in place of generating.
    pub fn add_rule(&mut self, rule: &Rule) -> Result<()> {
        let seed = RuleSeed::new(rule, self.checker.compiler().target());
        let seed = seed.ok_or_else(|| Error::Usage("it does not apply on this compiler's target".into()))?;
        let mut random = Random::from_seed(0);
        if self.around(&seed, &self.settings(Profile::Mixed, &mut random), &mut random).is_none() {
            return Err(Error::Usage(
                "its left side cannot be written as a function that this command is checked on".into(),
            ));
        }
        self.rules.push(seed);
        Ok(())
    }

    fn around(&self, rule: &RuleSeed, settings: &Settings, random: &mut Random) -> Option<Function> {
        (0..DRAWS).filter_map(|_| rule.draw(settings, random)).find(|function| self.can_check(function))
    }

    /// The function of that number. It is named after it.
    pub fn function(&self, seed: u64, index: u64) -> Function {
        let mut random = Random::for_case(seed, index);
        let settings = self.settings(*random.pick(&self.profiles), &mut random);
        let may_be_odd = matches!(settings.profile, Profile::Tiny | Profile::Odd)
            || !self.seeds.is_empty()
            || Random::for_case(!seed, index).one_in(ODD_TYPES);
        let suits = |it: &Function| (may_be_odd || Oddity::of(it, settings.target) < Oddity::Odd) && self.can_check(it);
        // Seeds take turns, so that a few functions reach every rule.
        let turn = index.checked_rem((self.rules.len() + self.seeds.len()) as u64).unwrap_or(0) as usize;
        let around = self.rules.get(turn).and_then(|rule| self.around(rule, &settings, &mut random));
        let mut draw = || match self.seeds.is_empty() {
            true => generate(&settings, &mut random),
            false => vary(random.pick(&self.seeds), &settings, &mut random),
        };
        let drawn = around.or_else(|| (1..DRAWS).map(|_| draw()).find(suits));
        let mut function = drawn.unwrap_or_else(draw);
        function.name = format!("f{index}");
        // The functions of a batch share one data layout, which the flags decide.
        function.layout = Default::default();
        function
    }

    fn settings(&self, profile: Profile, random: &mut Random) -> Settings {
        let mut settings = Settings::new(profile);
        settings.release = self.checker.release();
        settings.target = self.checker.compiler().target();
        // Short functions keep a fault in sight, and long ones reach the folds that need a deep pattern.
        settings.max_operations = settings.max_operations.min(*random.pick(&[2, 4, 6, 6]));
        if self.checker.language() == Language::Mir {
            settings.syntax = Syntax::Mir;
        }
        if let Some(FinalCheck::Prove(selection)) = self.lowered_by().map(|back_end| &back_end.final_check) {
            (selection.restrict)(&mut settings);
        }
        let mut compilers = [self.checker.compiler()].into_iter().chain(self.checker.baseline());
        settings.memory &= compilers.all(|compiler| compiler.flag_for_pointers().is_none());
        settings.without.extend(&self.without);
        settings
    }

    /// The back end whose instructions are checked, if any are.
    fn lowered_by(&self) -> Option<&'static BackEnd> {
        let compiler = self.checker.compiler();
        BackEnd::of(&compiler.triple(None)?)
            .ok()
            .filter(|_| compiler.tool() == Tool::Llc && self.checker.language() == Language::Ir)
    }

    fn can_check(&self, function: &Function) -> bool {
        let Some(back_end) = self.lowered_by() else {
            return self.checker.language() == Language::Ir || self.checker.print(&[function]).is_ok();
        };
        let compiler = self.checker.compiler();
        match &back_end.final_check {
            FinalCheck::Run(machine) => {
                let toolchain = native::Toolchain::new(machine, compiler, &compiler.triple(None).unwrap_or_default());
                toolchain.is_none_or(|it| native::obstacle(&it, &it.runtime(&[]), function).is_none())
            }
            FinalCheck::Prove(selection) => {
                compiler.target().is_some_and(|target| (selection.follows_signature)(function, target))
            }
        }
    }
}

impl Subject for Compiled<'_> {
    fn identity(&self) -> BTreeMap<String, String> {
        let describe = |compiler: &Compiler| format!("{} ({})", shell_words(&compiler.command()), compiler.version());
        let mut hasher = rustc_hash::FxHasher::default();
        self.seeds.iter().for_each(|seed| self.checker.print(&[seed]).ok().hash(&mut hasher));
        let rules = self.rules.iter().flat_map(|rule| rule.text.bytes()).collect::<Vec<_>>();
        let rules =
            (!rules.is_empty()).then(|| format!("{}, {:016x}", self.rules.len(), xxhash_rust::xxh3::xxh3_64(&rules)));
        let fields = [
            ("rules", rules),
            ("compiler", Some(describe(self.checker.compiler()))),
            ("baseline", self.checker.baseline().map(describe)),
            (BUILD, Some(self.builds[0].clone())),
            (BASELINE_BUILD, self.builds.get(1).cloned()),
            ("profile", Some(self.profiles.iter().map(|profile| profile.name()).collect::<Vec<_>>().join(","))),
            (
                "without",
                (!self.without.is_empty())
                    .then(|| self.without.iter().map(|op| op.name()).collect::<Vec<_>>().join(",")),
            ),
            (
                "seeds",
                (!self.seeds.is_empty()).then(|| format!("{} functions, {:016x}", self.seeds.len(), hasher.finish())),
            ),
        ];
        fields.into_iter().filter_map(|(key, value)| Some((key.into(), value?))).collect()
    }

    fn revision(&self) -> String {
        let options = self.checker.options(None);
        let readings = options.other_readings.iter().map(|point| point.name());
        let inputs = [(options.undef_input, "undef input"), (options.poison_input, "poison input")];
        let inputs = inputs.into_iter().filter_map(|(is_on, name)| is_on.then_some(name));
        self.builds.iter().map(String::as_str).chain(readings).chain(inputs).collect::<Vec<_>>().join("; ")
    }

    fn check(&self, seed: u64, indices: &[u64], report: &mut dyn FnMut(Tried) -> Result<()>) -> Result<()> {
        let functions: Vec<Function> = indices.iter().map(|index| self.function(seed, *index)).collect();
        self.check_these(&Vec::from_iter(&functions), report)
    }
}

impl Compiled<'_> {
    /// Checks functions with distinct names, and reports each in order.
    pub(super) fn check_these(
        &self,
        functions: &[&Function],
        report: &mut dyn FnMut(Tried) -> Result<()>,
    ) -> Result<()> {
        let unsupported =
            |reason| Tried { verdict: VerdictKind::Unsupported, reason: Some(reason), ..Tried::default() };
        let obstacle = |function| {
            (self.checker.language() == Language::Mir).then(|| self.checker.print(&[function]).err()).flatten()
        };
        let obstacles: Vec<Option<Error>> = functions.iter().copied().map(obstacle).collect();
        let printable =
            functions.iter().zip(&obstacles).filter(|(_, obstacle)| obstacle.is_none()).map(|(function, _)| *function);
        let batch = self.checker.compile(&self.checker.print(&printable.collect::<Vec<_>>())?)?;
        let mut rows = 0..batch.len();
        let lost = || Error::Usage("laneproof did not read back all the functions that it printed".into());
        for (function, obstacle) in functions.iter().zip(obstacles) {
            let checked = obstacle
                .map_or_else(|| rows.next().ok_or_else(lost), Err)
                .and_then(|row| Ok((row, batch.check(row, &[])?)));
            report(match checked {
                Err(Error::Text(error)) => unsupported(error.message),
                Err(error) => return Err(error),
                Ok((row, checked)) => {
                    let Step { verdict, notes, .. } = checked.worst();
                    let is_misread = matches!(verdict, Verdict::Unknown(reason) if reason.starts_with(DISAGREEMENT));
                    let misread = is_misread.then(|| self.checker.print(&[function])).transpose()?;
                    let reason = match verdict {
                        _ if is_misread => Some(format!("{DISAGREEMENT}; see the folder `{MISREAD}`")),
                        Verdict::Unknown(reason) | Verdict::Unsupported(reason) => Some(place::split(reason).0.into()),
                        _ => notes.iter().find(|note| note.starts_with(NO_PROOF)).map(|it| place::split(it).0.into()),
                    };
                    let mut finding = batch.finding(row, &checked);
                    if let Some(finding) = &mut finding {
                        // Cut out of the batch, MIR would keep the IR stubs of all the others.
                        finding.program = self.checker.print(&[function])?;
                    }
                    Tried { verdict: verdict.kind(), reason, finding, misread, ..Tried::default() }
                }
            })?;
        }
        Ok(())
    }
}
