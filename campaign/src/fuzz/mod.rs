//! A campaign: numbered functions, checked in batches on all cores, with what they find kept in a folder.

mod combined;
mod compiled;
mod folder;
mod paced;
mod rule_seeds;
mod screen;
mod steering;
mod suspects;

use crate::error::{Error, Result};
use crate::{Finding, VerdictKind};
pub use combined::Combined;
pub use compiled::Compiled;
pub use folder::finding_files;
use folder::{Folder, Progress};
pub use paced::Paced;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

const TICK: Duration = Duration::from_millis(50);
const SAVE_EVERY: Duration = Duration::from_secs(1);
/// Reasons past this many are counted together.
const MOST_REASONS: usize = 200;
/// The length of a thread's first batch, so that results come at once. Each next one is four times as long.
const FIRST_BATCH: u64 = 25;
const OTHER_REASONS: &str = "other reasons";
const NO_VERDICT: [VerdictKind; 3] = [VerdictKind::Unknown, VerdictKind::Unsupported, VerdictKind::Discarded];

/// What a campaign tests.
pub trait Subject: Sync {
    /// What must stay the same for a folder to be resumed.
    fn identity(&self) -> BTreeMap<String, String>;

    /// What else the verdicts rest on. A run with nothing left to do repeats no counts of another revision.
    fn revision(&self) -> String {
        String::new()
    }

    /// Takes the texts that earlier runs [kept](Tried::reached).
    fn recall(&self, _reached: &[String]) -> Result<()> {
        Ok(())
    }

    /// Makes and checks the functions with these numbers, and reports each in order. Unless the subject steers, a
    /// function depends on nothing but `seed` and its number.
    fn check(&self, seed: u64, indices: &[u64], report: &mut dyn FnMut(Tried) -> Result<()>) -> Result<()>;
}

/// What came of one function.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Tried {
    pub verdict: VerdictKind,
    /// Why there is no answer, or no proof where one was tried.
    pub reason: Option<String>,
    /// The combines that fired.
    pub fired: Vec<String>,
    pub finding: Option<Finding>,
    /// The class of a failure that has no finding, since enough are kept that look like it.
    pub capped: Option<&'static str>,
    /// The function's text, if it made the compiler write something new.
    pub reached: Option<String>,
    /// The function's text, if its lifted instructions and its run disagree.
    pub misread: Option<String>,
}

/// The totals of one seed and shard, over all of its runs.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Counts {
    pub seconds: f64,
    /// Functions by verdict.
    pub verdicts: BTreeMap<String, u64>,
    /// Failures by [kind](Finding::kind), whether or not they were kept.
    pub classes: BTreeMap<String, u64>,
    pub reasons: BTreeMap<String, u64>,
    pub fired: BTreeMap<String, u64>,
    /// The findings that the folder holds, less those of skipped classes.
    pub findings: u64,
}

impl Counts {
    pub fn functions(&self) -> u64 {
        self.verdicts.values().sum()
    }

    /// Why finding nothing would mean little: there was no function, or most got no verdict.
    pub fn shortfall(&self) -> Option<String> {
        let (all, open) =
            (self.functions(), NO_VERDICT.iter().filter_map(|kind| self.verdicts.get(kind.name())).sum::<u64>());
        if all == 0 {
            return Some("no function was checked".into());
        }
        let commonest = self.reasons.iter().max_by_key(|(reason, count)| (*reason != OTHER_REASONS, **count));
        let why = commonest.map(|(reason, count)| format!("; the commonest reason, {count} times: {reason}"));
        (2 * open > all).then(|| format!("{open} of {all} functions got no verdict{}", why.unwrap_or_default()))
    }
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Campaign {
    pub folder: PathBuf,
    /// `None` means the folder's own, or 0.
    pub seed: Option<u64>,
    /// Takes the functions whose number leaves `.0` when divided by `.1`.
    pub shard: (u64, u64),
    /// For this run.
    pub time: Option<Duration>,
    /// Stops before the function of this number.
    pub count: Option<u64>,
    pub jobs: usize,
    /// Functions in one call of the compiler.
    pub batch: u64,
    /// The most findings to keep of those that look alike.
    pub cap: u64,
    /// Classes, or [`LATENT`](crate::LATENT), that are counted and not kept.
    pub skip: Vec<String>,
    /// Ends the run soon after it is set. The run sets it when it ends.
    pub stop: Arc<AtomicBool>,
}

pub enum Event<'a> {
    /// Several times a second.
    Progress(&'a Counts),
    Found(&'a Path, &'a Finding),
    /// What to know of the folder's earlier runs.
    Notice(&'a str),
}

struct State {
    progress: Progress,
    left: VecDeque<Range<u64>>,
    kept_by_look: BTreeMap<(String, String), u64>,
}

fn lock(state: &Mutex<State>) -> MutexGuard<'_, State> {
    state.lock().unwrap_or_else(PoisonError::into_inner)
}

fn count(counts: &mut BTreeMap<String, u64>, key: &str) {
    *counts.entry(key.into()).or_default() += 1;
}

impl Campaign {
    pub fn new(folder: impl Into<PathBuf>) -> Campaign {
        Campaign {
            folder: folder.into(),
            seed: None,
            shard: (0, 1),
            time: None,
            count: None,
            jobs: 1,
            batch: 400,
            cap: 10,
            skip: Vec::new(),
            stop: Arc::default(),
        }
    }

    /// Starts, or goes on from where the folder says.
    pub fn run(&self, subject: &dyn Subject, show: &(dyn Fn(Event) + Sync)) -> Result<Counts> {
        let start = Instant::now();
        let folder = Folder::open(&self.folder, subject.identity(), self.seed, self.shard)?;
        let state = Mutex::new(self.resume(&folder, subject.revision(), show)?);
        subject.recall(&folder.reached()?)?;
        let earlier_seconds = lock(&state).progress.counts.seconds;
        let update = |saves: bool| {
            let progress = &mut lock(&state).progress;
            progress.counts.seconds = earlier_seconds + start.elapsed().as_secs_f64();
            show(Event::Progress(&progress.counts));
            if saves { folder.save(progress) } else { Ok(()) }
        };
        let stop_on_error = |_: &Error| self.stop.store(true, Ordering::Relaxed);
        let outcome = std::thread::scope(|scope| {
            let work = || self.work(subject, &folder, &state, show).inspect_err(stop_on_error);
            let workers: Vec<_> = (0..self.jobs.max(1)).map(|_| scope.spawn(work)).collect();
            let (mut outcome, mut saved) = (Ok(()), start);
            while !workers.iter().all(|worker| worker.is_finished()) {
                std::thread::sleep(TICK);
                if self.time.is_some_and(|time| start.elapsed() >= time) {
                    self.stop.store(true, Ordering::Relaxed);
                }
                let is_due = saved.elapsed() >= SAVE_EVERY;
                saved = if is_due { Instant::now() } else { saved };
                outcome = outcome.and(update(is_due).inspect_err(stop_on_error));
            }
            let ends = workers
                .into_iter()
                .map(|worker| worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            ends.fold(outcome, Result::and)
        });
        outcome.and(update(true))?;
        Ok(lock(&state).progress.counts.clone())
    }

    fn resume(&self, folder: &Folder, revision: String, show: &dyn Fn(Event)) -> Result<State> {
        let mut progress = folder.progress()?;
        let end = self.count.unwrap_or(u64::MAX / 2).saturating_sub(self.shard.0).div_ceil(self.shard.1);
        if progress.revision != revision && !progress.done.is_empty() {
            let earlier = "the functions that are done may have met another build or other settings";
            if progress.done.first() == Some(&(0..end)) && progress.done.len() == 1 {
                show(Event::Notice(&format!("{earlier}, so they are checked again")));
                progress = Progress::default();
            } else {
                show(Event::Notice(&format!("{earlier}; to check them again, use a new folder")));
            }
        }
        if !progress.left(end).is_empty() {
            progress.revision = revision;
        }
        let mut kept_by_look = BTreeMap::new();
        for finding in folder.findings()?.into_iter().filter(|finding| !finding.is_any_of(&self.skip)) {
            *kept_by_look.entry((finding.kind(), finding.look)).or_default() += 1;
        }
        progress.counts.findings = kept_by_look.values().sum();
        Ok(State { left: progress.left(end).into(), progress, kept_by_look })
    }

    fn work(&self, subject: &dyn Subject, folder: &Folder, state: &Mutex<State>, show: &dyn Fn(Event)) -> Result<()> {
        let go_on = || if self.stop.load(Ordering::Relaxed) { Err(Error::Stopped) } else { Ok(()) };
        let mut length = FIRST_BATCH;
        while go_on().is_ok() {
            let Some(mut positions) = self.claim(&mut lock(state), length) else { break };
            length = length.saturating_mul(4);
            let index = |position| position * self.shard.1 + self.shard.0;
            let indices: Vec<u64> = positions.clone().map(index).collect();
            let mut report = |tried| {
                let position = positions.next().expect("a subject reports each function once");
                let mut state = lock(state);
                self.record(folder, &mut state, index(position), tried, show)?;
                state.progress.mark_done(position);
                go_on()
            };
            match subject.check(folder.seed, &indices, &mut report) {
                Ok(()) | Err(Error::Stopped) => {}
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    fn claim(&self, state: &mut State, length: u64) -> Option<Range<u64>> {
        let gap = state.left.pop_front()?;
        let end = gap.end.min(gap.start.saturating_add(self.batch.clamp(1, length)));
        if end < gap.end {
            state.left.push_front(end..gap.end);
        }
        Some(gap.start..end)
    }

    fn record(&self, folder: &Folder, state: &mut State, index: u64, tried: Tried, show: &dyn Fn(Event)) -> Result<()> {
        let counts = &mut state.progress.counts;
        if let Some(mut finding) = tried.finding {
            let kept = state.kept_by_look.entry((finding.kind(), finding.look.clone())).or_default();
            let path = folder.path_of(index, &finding);
            if *kept < self.cap && !finding.is_any_of(&self.skip) && !path.exists() {
                finding.origin = format!("seed {}, function {index}", folder.seed);
                folder.write(&path, &finding.to_string())?;
                *kept += 1;
                counts.findings += 1;
                show(Event::Found(&path, &finding));
            }
            count(&mut counts.classes, &finding.kind());
        }
        tried.capped.inspect(|class| count(&mut counts.classes, class));
        tried.reached.map_or(Ok(()), |text| folder.keep(folder::REACHED, index, &text))?;
        tried.misread.map_or(Ok(()), |text| folder.keep(folder::MISREAD, index, &text))?;
        count(&mut counts.verdicts, tried.verdict.name());
        tried.fired.iter().for_each(|name| count(&mut counts.fired, name));
        if let Some(reason) = tried.reason {
            let has_room = counts.reasons.len() < MOST_REASONS || counts.reasons.contains_key(&reason);
            count(&mut counts.reasons, if has_room { &reason } else { OTHER_REASONS });
        }
        Ok(())
    }
}
