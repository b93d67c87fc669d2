//! Takes the functions that crash the compiler out of a batch, at the price of one call each.
//!
//! Narrowing a batch leaves the functions between two crashes as a batch of their own, with all its stages, callers
//! and links. Where crashes are frequent, that is most of a campaign's time.

use super::{Compiled, Subject, Tried};
use crate::check::Checker;
use crate::compiler::Trouble;
use crate::error::{Error, Result};
use crate::finding::CRASH;
use crate::{Crash, Language, VerdictKind};
use laneproof_ir::Function;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

/// A function that takes longer is suspected of a hang.
const PATIENCE: Duration = Duration::from_secs(2);
/// How many functions the call after a crash gets. The compiler reads all of them before it reaches the next crash.
const AFTER_A_CRASH: usize = 32;

pub(super) struct Screen<'c> {
    checker: &'c Checker,
    cap: u64,
    /// A compiler that does not crash is not called twice.
    is_needed: AtomicBool,
    /// How many crashes of each look were seen again with their function alone.
    confirmed: Mutex<BTreeMap<String, u64>>,
}

impl<'c> Screen<'c> {
    pub fn new(checker: &'c Checker, cap: u64) -> Screen<'c> {
        Screen { checker, cap, is_needed: true.into(), confirmed: Mutex::default() }
    }

    /// As [`Subject::check`]. `look_at` first gets the functions that do not crash.
    pub fn check(
        &self,
        subject: &Compiled,
        (seed, indices): (u64, &[u64]),
        look_at: &mut dyn FnMut(&[&Function]) -> Result<()>,
        report: &mut dyn FnMut(Tried) -> Result<()>,
    ) -> Result<()> {
        let functions: Vec<Function> = indices.iter().map(|index| subject.function(seed, *index)).collect();
        // A baseline may excuse a crash, which only the full check tells.
        let crashes = match self.is_needed.load(Ordering::Relaxed) && self.checker.baseline().is_none() {
            true => crashes(self.checker, &functions)?,
            false => vec![None; functions.len()],
        };
        self.is_needed.store(crashes.iter().any(Option::is_some), Ordering::Relaxed);
        let mut report = |tried: Tried| {
            self.is_needed.fetch_or(tried.verdict == VerdictKind::Crashed, Ordering::Relaxed);
            report(tried)
        };
        let sound = || (0..indices.len()).filter(|place| crashes[*place].is_none());
        look_at(&Vec::from_iter(sound().map(|place| &functions[place])))?;
        let mut left = indices.iter().zip(&crashes);
        let mut up_to_next_sound = |report: &mut dyn FnMut(Tried) -> Result<()>| {
            while let Some((index, Some(crash))) = left.next() {
                report(self.crashed(subject, seed, *index, crash)?)?;
            }
            Ok::<_, Error>(())
        };
        up_to_next_sound(&mut report)?;
        let sound: Vec<u64> = sound().map(|place| indices[place]).collect();
        if sound.is_empty() {
            return Ok(());
        }
        subject.check(seed, &sound, &mut |tried| report(tried).and_then(|()| up_to_next_sound(&mut report)))
    }

    /// Below its cap, a crash gets the full check with its function alone.
    fn crashed(&self, subject: &Compiled, seed: u64, index: u64, crash: &Crash) -> Result<Tried> {
        let (look, confirmed) = (crash.look(), || self.confirmed.lock().unwrap_or_else(PoisonError::into_inner));
        if confirmed().get(&look).is_some_and(|count| *count >= self.cap) {
            let slow = || Some("as slow to compile as a hang that is at its cap".into());
            return Ok(match crash.is_hang {
                true => Tried { verdict: VerdictKind::Discarded, reason: slow(), ..Tried::default() },
                false => Tried { verdict: VerdictKind::Crashed, capped: Some(CRASH), ..Tried::default() },
            });
        }
        let mut alone = Tried::default();
        subject.check(seed, &[index], &mut |tried| {
            alone = tried;
            Ok(())
        })?;
        *confirmed().entry(look).or_default() += u64::from(alone.verdict == VerdictKind::Crashed);
        Ok(alone)
    }
}

/// For each of `functions`, the crash that names it. A failure that names none ends the search, and is left to
/// [`Checker::compile`].
fn crashes(checker: &Checker, functions: &[Function]) -> Result<Vec<Option<Crash>>> {
    let compiler = checker.compiler().hurried(PATIENCE);
    let flags: &[&str] = if checker.language() == Language::Mir { &["-x", "mir"] } else { &[] };
    let (mut crashes, mut start, mut length) = (vec![None; functions.len()], 0, functions.len());
    while start < functions.len() {
        let window = &functions[start..functions.len().min(start + length)];
        let text = match checker.print(&Vec::from_iter(window)) {
            Err(Error::Text(_)) => break,
            text => text?,
        };
        let Err(trouble) = compiler.call(&[], flags, &text, window.len())? else {
            (start, length) = (start + window.len(), 2 * length);
            continue;
        };
        let (Some(place), Trouble::Crashed(crash)) = (window.iter().position(|it| trouble.accuses(&it.name)), trouble)
        else {
            break;
        };
        crashes[start + place] = Some(crash);
        (start, length) = (start + place + 1, AFTER_A_CRASH);
    }
    Ok(crashes)
}
