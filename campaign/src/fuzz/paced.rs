//! A real compiler as a campaign runs it: with crashes taken out of each batch, and perhaps steered by its output.

use super::screen::Screen;
use super::steering::Steering;
use super::{Compiled, Subject, Tried};
use crate::check::Checker;
use crate::error::Result;
use crate::source::read_module;
use laneproof_generator::Profile;
use laneproof_ir::Function;
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

pub struct Paced<'c> {
    checker: &'c Checker,
    fresh: Compiled<'c>,
    screen: Screen<'c>,
    /// The share of each batch that is mutants of kept functions; `None` if the output is not looked at.
    percent: Option<u8>,
    profiles: Vec<Profile>,
    steering: Steering,
    /// Those that no thread is using, each with the number of kept functions that it has as seeds.
    mutators: Mutex<Vec<(Compiled<'c>, usize)>>,
}

impl<'c> Paced<'c> {
    /// `fresh` makes the functions for `checker`. Of crashes that look alike, those past `cap` are only counted.
    pub fn new(checker: &'c Checker, fresh: Compiled<'c>, cap: u64) -> Paced<'c> {
        let (percent, profiles, steering, mutators) = Default::default();
        Paced { checker, fresh, screen: Screen::new(checker, cap), percent, profiles, steering, mutators }
    }

    /// Keeps the functions that reach something new, and makes this share of all from them, within these `profiles`.
    pub fn steer(&mut self, percent: u8, profiles: &[Profile]) {
        (self.percent, self.profiles) = (Some(percent), profiles.into());
    }

    /// How many opcodes, and pairs of them, steering has seen.
    pub fn reached(&self) -> usize {
        self.steering.count()
    }

    fn check_with(
        &self,
        subject: &Compiled,
        seed: u64,
        indices: &[u64],
        report: &mut dyn FnMut(Tried) -> Result<()>,
    ) -> Result<()> {
        let (kept, mut names) = (RefCell::new(FxHashMap::default()), indices.iter().map(|index| format!("f{index}")));
        let mut observe = |functions: &[&Function]| {
            if self.percent.is_some() && !functions.is_empty() {
                kept.replace(self.steering.observe(self.checker, functions)?);
            }
            Ok(())
        };
        self.screen.check(subject, (seed, indices), &mut observe, &mut |tried| {
            report(Tried { reached: names.next().and_then(|name| kept.borrow_mut().remove(&name)), ..tried })
        })
    }
}

impl Subject for Paced<'_> {
    fn identity(&self) -> BTreeMap<String, String> {
        let mut identity = self.fresh.identity();
        identity.extend(self.percent.filter(|percent| *percent > 0).map(|it| ("steering".into(), format!("{it}%"))));
        identity
    }

    fn revision(&self) -> String {
        self.fresh.revision()
    }

    fn recall(&self, reached: &[String]) -> Result<()> {
        let mut functions = Vec::new();
        for text in reached.iter().filter(|_| self.percent.is_some()) {
            functions.extend(read_module(text)?.definitions.into_iter().next().and_then(|first| first.function.ok()));
        }
        // Each seed has functions of the same names.
        functions.iter_mut().enumerate().for_each(|(number, function)| function.name = format!("kept{number}"));
        functions.chunks(400).try_for_each(|part| self.steering.observe(self.checker, &Vec::from_iter(part)).map(drop))
    }

    fn check(&self, seed: u64, indices: &[u64], report: &mut dyn FnMut(Tried) -> Result<()>) -> Result<()> {
        let mutants = indices.len() * usize::from(self.percent.unwrap_or(0).min(100)) / 100;
        let (first, rest) = indices.split_at(indices.len() - mutants);
        self.check_with(&self.fresh, seed, first, report)?;
        if rest.is_empty() {
            return Ok(());
        }
        let idle = || self.mutators.lock().unwrap_or_else(PoisonError::into_inner);
        let taken = idle().pop();
        let (mut mutator, known) =
            taken.map_or_else(|| Compiled::new(self.checker, &self.profiles).map(|it| (it, 0)), Ok)?;
        mutator.without.clone_from(&self.fresh.without);
        let news = self.steering.kept_since(known);
        news.iter().try_for_each(|text| mutator.add_seeds(text).map(drop))?;
        let checked = self.check_with(&mutator, seed, rest, report);
        idle().push((mutator, known + news.len()));
        checked
    }
}
