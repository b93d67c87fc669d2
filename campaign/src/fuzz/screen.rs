//! Takes the functions that crash the compiler out of a batch, at the price of one call each at most.
//!
//! Narrowing a batch leaves the functions between two crashes as a batch of their own, with all its stages, callers
//! and links. Where crashes are frequent, that is most of a campaign's time. Yet to compile every function twice costs as
//! much, so only the [`Suspects`] are tried first, as long as they account for the crashes.

use super::suspects::{LEAST_RISK, Suspects};
use super::{Compiled, Tried};
use crate::check::Checker;
use crate::compiler::{Trouble, outcome};
use crate::error::{Error, Result};
use crate::finding::CRASH;
use crate::{Crash, Language, Tool, VerdictKind};
use laneproof_ir::Function;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

/// A function is suspected of a hang after this many times the slowest call that ended, within these limits.
const PATIENCE: u32 = 3;
const LEAST_PATIENCE: Duration = Duration::from_millis(250);
const MOST_PATIENCE: Duration = Duration::from_secs(2);
/// The cap on hangs of one look, each of which takes the compiler's whole time limit to confirm.
const MOST_HANGS: u64 = 2;
/// How many functions the call after a crash gets. The compiler reads all of them before it reaches the next crash.
const AFTER_A_CRASH: usize = 64;
/// After a batch with this many crashes of functions that were no suspects, all of the next one is tried.
const MANY_SURPRISES: usize = 3;
/// With these GlobalISel names each function that it gives up on, and goes on where it would have died.
const GOING_ON: [&str; 3] = ["-global-isel-abort=2", "-pass-remarks-missed=gisel-", "-filetype=null"];

pub(super) struct Screen<'c> {
    checker: &'c Checker,
    cap: u64,
    suspects: Mutex<Suspects>,
    /// In the last batch.
    surprises: AtomicUsize,
    /// How many crashes of each look were seen again with their function alone.
    confirmed: Mutex<BTreeMap<String, u64>>,
    slowest_call: Mutex<Option<Duration>>,
}

impl<'c> Screen<'c> {
    pub fn new(checker: &'c Checker, cap: u64) -> Screen<'c> {
        Screen {
            checker,
            cap,
            suspects: Mutex::default(),
            surprises: MANY_SURPRISES.into(),
            confirmed: Mutex::default(),
            slowest_call: Mutex::default(),
        }
    }

    /// As [`super::Subject::check`]. `look_at` first gets the functions that do not crash.
    pub fn check(
        &self,
        subject: &Compiled,
        (seed, indices): (u64, &[u64]),
        look_at: &mut dyn FnMut(&[&Function]) -> Result<()>,
        report: &mut dyn FnMut(Tried) -> Result<()>,
    ) -> Result<()> {
        let functions: Vec<Function> = indices.iter().map(|index| subject.function(seed, *index)).collect();
        let suspects = || self.suspects.lock().unwrap_or_else(PoisonError::into_inner);
        let risks: Vec<f64> = functions.iter().map(|function| suspects().risk(function)).collect();
        let tries_all = self.surprises.load(Ordering::Relaxed) >= MANY_SURPRISES || gives_up(self.checker);
        let mut tried =
            Vec::from_iter(functions.iter().zip(&risks).filter(|(_, risk)| tries_all || **risk > LEAST_RISK));
        // A crash at the end of a call leaves nothing for another.
        tried.sort_by(|(_, one), (_, other)| one.total_cmp(other));
        // A baseline may excuse a crash, which only the full check tells.
        let tried = tried.into_iter().map(|it| it.0).filter(|_| self.checker.baseline().is_none());
        let crashes = self.crashes(&Vec::from_iter(tried))?;
        let sound: Vec<&Function> = functions.iter().filter(|it| !crashes.contains_key(&*it.name)).collect();
        look_at(&sound)?;
        let (mut reported, mut surprises) = (functions.iter().zip(&risks), 0);
        let mut report = |tried: Tried| {
            let (function, risk) = reported.next().expect("each function is reported once");
            let crashed = tried.verdict == VerdictKind::Crashed || crashes.contains_key(&*function.name);
            suspects().learn(function, crashed);
            surprises += usize::from(crashed && *risk <= LEAST_RISK);
            report(tried)
        };
        let mut left = functions.iter().map(|function| (function, crashes.get(&*function.name)));
        let mut up_to_next_sound = |report: &mut dyn FnMut(Tried) -> Result<()>| {
            while let Some((function, Some(crash))) = left.next() {
                report(self.crashed(subject, function, crash)?)?;
            }
            Ok::<_, Error>(())
        };
        up_to_next_sound(&mut report)?;
        if !sound.is_empty() {
            subject.check_these(&sound, &mut |tried| report(tried).and_then(|()| up_to_next_sound(&mut report)))?;
        }
        self.surprises.store(surprises, Ordering::Relaxed);
        Ok(())
    }

    /// Below its cap, a crash gets the full check with its function alone.
    fn crashed(&self, subject: &Compiled, function: &Function, crash: &Crash) -> Result<Tried> {
        let (look, confirmed) = (crash.look(), || self.confirmed.lock().unwrap_or_else(PoisonError::into_inner));
        let cap = if crash.is_hang { self.cap.min(MOST_HANGS) } else { self.cap };
        if *confirmed().get(&look).unwrap_or(&0) >= cap {
            let slow = || Some("as slow to compile as a hang that is at its cap".into());
            return Ok(match crash.is_hang {
                true => Tried { verdict: VerdictKind::Discarded, reason: slow(), ..Tried::default() },
                false => Tried { verdict: VerdictKind::Crashed, capped: Some(CRASH), ..Tried::default() },
            });
        }
        let mut alone = Tried::default();
        subject.check_these(&[function], &mut |tried| {
            alone = tried;
            Ok(())
        })?;
        *confirmed().entry(look).or_default() += u64::from(alone.verdict == VerdictKind::Crashed);
        Ok(alone)
    }

    /// The crash of each of `functions` that one names. A failure that names none ends the search, and is left to
    /// [`Checker::compile`].
    fn crashes<'f>(&self, functions: &[&'f Function]) -> Result<BTreeMap<&'f str, Crash>> {
        let (checker, (except, flags)) = (self.checker, trial_flags(self.checker));
        let slowest = || self.slowest_call.lock().unwrap_or_else(PoisonError::into_inner);
        let took = |time: Duration| {
            let mut slowest = slowest();
            *slowest = slowest.max(Some(time));
        };
        let (mut crashes, mut left, mut length) = (BTreeMap::new(), functions, functions.len());
        while !left.is_empty() {
            let window = &left[..length.min(left.len())];
            let text = match checker.print(window) {
                Err(Error::Text(_)) => break,
                text => text?,
            };
            let patience = slowest().map_or(MOST_PATIENCE, |it| (PATIENCE * it).clamp(LEAST_PATIENCE, MOST_PATIENCE));
            let start = Instant::now();
            let finished = checker.compiler().hurried(patience).run(&except, &flags, &text, window.len())?;
            for (name, crash) in finished.diagnostics.lines().filter(|_| !except.is_empty()).filter_map(given_up) {
                crashes.extend(window.iter().find(|it| it.name == name).map(|it| (&*it.name, crash)));
            }
            let Err(trouble) = outcome(finished) else {
                took(start.elapsed());
                (left, length) = (&left[window.len()..], 2 * length);
                continue;
            };
            match (window.iter().position(|it| trouble.accuses(&it.name)), trouble) {
                (Some(place), Trouble::Crashed(crash)) => {
                    crashes.entry(&window[place].name).or_insert(crash);
                    (left, length) = (&left[place + 1..], AFTER_A_CRASH);
                }
                // It may not have reached a function yet.
                (None, Trouble::Crashed(crash)) if crash.is_hang && patience < MOST_PATIENCE => took(MOST_PATIENCE),
                _ => break,
            }
        }
        Ok(crashes)
    }
}

/// Whether the compiler dies where GlobalISel cannot handle a function.
fn gives_up(checker: &Checker) -> bool {
    let compiler = checker.compiler();
    let aborts = compiler.arguments.value("global-isel-abort").is_none_or(|mode| mode == "1");
    compiler.tool() == Tool::Llc && checker.language() == Language::Ir && compiler.uses_global_isel() && aborts
}

/// The user's flags that a trial leaves out, and those that it adds.
fn trial_flags(checker: &Checker) -> (Vec<&'static str>, Vec<&'static str>) {
    let (compiler, mut except, mut flags) = (checker.compiler(), Vec::new(), Vec::new());
    if checker.language() == Language::Mir {
        flags.extend(["-x", "mir"]);
    } else if gives_up(checker) {
        except.extend(["global-isel-abort", "pass-remarks-missed"]);
        flags.extend(GOING_ON);
        flags.extend(
            compiler.flags().all(|(name, _)| !name.starts_with("stop-")).then_some("-stop-after=instruction-select"),
        );
    }
    (except, flags)
}

/// The function that a remark of GlobalISel names, and the crash that it stands for.
fn given_up(line: &str) -> Option<(&str, Crash)> {
    let (summary, name) = line.strip_prefix("remark: ")?.strip_suffix(')')?.rsplit_once(" (in function: ")?;
    Some((name, Crash { summary: summary.into(), pass: None, is_hang: false, output: String::new() }))
}
