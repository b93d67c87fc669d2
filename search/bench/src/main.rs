//! Prints how long the search takes to find each rule of `corpus/wrong` and each fault that `build.rs` plants.
//! Each search starts from nothing but a seed, on one thread, over all targets.
//!
//! Usage: `cargo run --release -p laneproof-time-to-find [SEEDS]`

use laneproof_combines::{Combine, Combiner, Family, Site, Source, lane_index};
use laneproof_search::{Failure, Search, Verdict, read_rules};
use std::path::Path;
use std::process::ExitCode;
use std::time::{Duration, Instant};

include!(concat!(env!("OUT_DIR"), "/faults.rs"));

const LIMIT: Duration = Duration::from_secs(60);

/// The group and name of each wrong combine, with a search of it alone.
fn subjects() -> Vec<(&'static str, String, Search)> {
    let mut subjects = Vec::new();
    for family in Family::ALL {
        let file = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../../corpus/wrong/{}.opt", family.name()));
        let rules = read_rules(&[file]).unwrap_or_else(|error| panic!("{error}"));
        for name in rules.combines().map(Combine::name) {
            subjects.push((family.name(), name.into(), Search::new(rules.filter(|rule| rule.name() == name), &[])));
        }
    }
    let planted = planted_faults().into_iter().map(|(name, faulty)| ("planted", name.into(), Search::new(faulty, &[])));
    subjects.into_iter().chain(planted).collect()
}

/// How many programs it took to get a wrong result. A rewrite loop does not count.
fn programs_to_find(search: &Search, seed: u64, may_go_on: impl Fn(u64) -> bool) -> Option<u64> {
    let is_wrong = |index: &u64| matches!(search.case(seed, *index).check(), Verdict::Failed(Failure::Mismatch { .. }));
    (0..).take_while(|index| may_go_on(*index)).find(is_wrong).map(|index| index + 1)
}

fn main() -> ExitCode {
    let Ok(seeds @ 1..) = std::env::args().nth(1).map_or(Ok(5), |seeds| seeds.parse::<u64>()) else {
        eprintln!("usage: laneproof-time-to-find [SEEDS]");
        return ExitCode::from(2);
    };
    println!("{:>9} {:>9} {:>9}  over {seeds} seeds", "median s", "worst s", "programs");
    let (subjects, mut missed) = (subjects(), 0);
    for (group, name, search) in &subjects {
        let run = |seed| {
            let start = Instant::now();
            programs_to_find(search, seed, |_| start.elapsed() < LIMIT)
                .map(|count| (start.elapsed().as_secs_f64(), count))
        };
        let Some(mut runs) = (0..seeds).map(run).collect::<Option<Vec<_>>>() else {
            println!("{:>29}  {group}: {name}", "NOT FOUND");
            missed += 1;
            continue;
        };
        runs.sort_by(|a, b| a.0.total_cmp(&b.0));
        let ((median, programs), (worst, _)) = (runs[runs.len() / 2], runs[runs.len() - 1]);
        println!("{median:9.3} {worst:9.3} {programs:9}  {group}: {name}");
    }
    println!("found {} of {} from every seed within {} s", subjects.len() - missed, subjects.len(), LIMIT.as_secs());
    ExitCode::from(u8::from(missed > 0))
}

#[test]
fn every_wrong_rule_and_planted_fault_is_found() {
    let mut subjects = subjects();
    subjects.retain(|(_, _, search)| programs_to_find(search, 0, |index| index < 100_000).is_none());
    assert_eq!(subjects.iter().map(|(_, name, _)| name.as_str()).collect::<Vec<_>>(), [""; 0]);
}
