//! Measures a campaign against `llc` alone, on the same functions in the same batches.
//!
//! `cargo bench -p laneproof-campaign --bench throughput [-- FUNCTIONS]`

use laneproof_campaign::{
    Campaign, Checker, Compiled, Compiler, Limits, Paced, Result, Settings, Subject, Tried, VerdictKind,
};
use std::collections::{BTreeMap, BTreeSet};
use std::process::{Command, Stdio};
use std::sync::Mutex;
use std::time::Instant;

const HASWELL: &str = "llc-22 -mtriple=x86_64-linux-gnu -mcpu=haswell";
/// Each with the share of its functions that is proved, if that is not the default.
const CAMPAIGNS: [(&str, Option<u8>); 4] = [
    (HASWELL, Some(0)),
    (HASWELL, None),
    ("llc-22 -mtriple=aarch64 -global-isel", None),
    ("llc-22 -mtriple=amdgcn-- -mcpu=gfx900", None),
];

/// Remembers the functions that `llc` cannot compile, which would end its batches early.
struct Watched<'c> {
    subject: Paced<'c>,
    left_out: &'c Mutex<BTreeSet<u64>>,
}

impl Subject for Watched<'_> {
    fn identity(&self) -> BTreeMap<String, String> {
        self.subject.identity()
    }

    fn check(&self, seed: u64, indices: &[u64], report: &mut dyn FnMut(Tried) -> Result<()>) -> Result<()> {
        let mut next = indices.iter();
        self.subject.check(seed, indices, &mut |tried| {
            let index = next.next().filter(|_| matches!(tried.verdict, VerdictKind::Crashed | VerdictKind::Discarded));
            self.left_out.lock().unwrap().extend(index);
            report(tried)
        })
    }
}

fn cpu_seconds() -> f64 {
    let of = |who| {
        // SAFETY: `rusage` is plain numbers, which the call fills in.
        let usage = unsafe {
            let mut usage: libc::rusage = std::mem::zeroed();
            libc::getrusage(who, &mut usage);
            usage
        };
        [usage.ru_utime, usage.ru_stime].map(|time| time.tv_sec as f64 + time.tv_usec as f64 / 1e6).iter().sum::<f64>()
    };
    of(libc::RUSAGE_SELF) + of(libc::RUSAGE_CHILDREN)
}

/// Functions per CPU second, with that of child processes, and per second.
fn rates(functions: u64, work: impl FnOnce()) -> (f64, f64) {
    let (cpu, start) = (cpu_seconds(), Instant::now());
    work();
    (functions as f64 / (cpu_seconds() - cpu), functions as f64 / start.elapsed().as_secs_f64())
}

/// Returns the rates of one job.
fn measure(command: &str, proved_percent: Option<u8>, count: u64) -> Result<(f64, f64)> {
    let (words, mut settings) = (Vec::from_iter(command.split(' ').map(String::from)), Settings::for_campaigns());
    settings.proved_percent = proved_percent.unwrap_or(settings.proved_percent);
    let checker = Checker::new(Compiler::new(&words, Limits::default())?, settings);
    let (folder, left_out) = (tempfile::tempdir().unwrap(), Mutex::default());
    let run = |jobs: usize| {
        let mut campaign = Campaign::new(folder.path().join(jobs.to_string()));
        (campaign.count, campaign.jobs) = (Some(count), jobs);
        let subject = Paced::new(&checker, Compiled::new(&checker, &[])?, campaign.cap);
        Result::Ok(rates(count, || drop(campaign.run(&Watched { subject, left_out: &left_out }, &|_| {}).unwrap())))
    };
    let (one, two, generated) = (run(1)?, run(2)?, Compiled::new(&checker, &[])?);
    let left_out = left_out.lock().unwrap();
    let functions: Vec<_> =
        (0..count).filter(|index| !left_out.contains(index)).map(|index| generated.function(0, index)).collect();
    let mut files = Vec::new();
    for batch in functions.chunks(Campaign::new("").batch as usize) {
        files.push(folder.path().join(format!("{}.ll", files.len())));
        std::fs::write(&files[files.len() - 1], checker.print(&batch.iter().collect::<Vec<_>>())?).unwrap();
    }
    let alone = rates(functions.len() as u64, || {
        for file in &files {
            let mut llc = Command::new(&words[0]);
            assert!(
                llc.args(&words[1..]).arg("-filetype=obj").arg(file).stderr(Stdio::null()).status().unwrap().success()
            );
        }
    });
    let share = proved_percent.map(|percent| format!(", --prove {percent}")).unwrap_or_default();
    println!("{command}{share}: {count} functions, of which {} crash llc", left_out.len());
    let row = |name: &str, (cpu, clock): (f64, f64)| {
        let (cpu_share, clock_share) = (cpu / alone.0, clock / alone.1);
        println!(
            "  {name:9} {:6.2} ms of CPU a function, {cpu_share:.2} of llc's rate; {:6.2} ms on the clock, {clock_share:.2}",
            1e3 / cpu,
            1e3 / clock
        );
    };
    [("llc alone", alone), ("one job", one), ("two jobs", two)].into_iter().for_each(|(name, rates)| row(name, rates));
    Ok(one)
}

fn main() -> Result<()> {
    let count = std::env::args().find_map(|word| word.parse().ok()).unwrap_or(8000);
    let measured = CAMPAIGNS.into_iter().map(|(command, proved_percent)| measure(command, proved_percent, count));
    let [_, x86, global_isel, _] = measured.collect::<Result<Vec<_>>>()?[..] else { unreachable!("there are four") };
    println!(
        "A function under -global-isel takes {:.1} times the CPU time of one for x86, and {:.1} times on the clock",
        x86.0 / global_isel.0,
        x86.1 / global_isel.1
    );
    Ok(())
}
