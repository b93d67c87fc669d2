//! Proofs of what `opt` made, one process for each pair. `ALIVE_TV` names an alive-tv to run side by side.

use crate::measure::{measure, verify};
use laneproof_generator::{Profile, Random, Settings, generate};
use laneproof_ir::ll;
use std::path::{Path, PathBuf};
use std::process::Command;

const PAIRS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/pairs");

fn opt(passes: &str, file: &Path) -> String {
    measure(Command::new("opt-22").args(["-S", &format!("-passes={passes}")]).arg(file)).output
}

/// Whether Alive2 decides the pair in ten CPU seconds, and its time. It lacks masked intrinsics.
fn alive(program: &str, file: &Path, undef: bool) -> (bool, f64) {
    let scalarized = tempfile::NamedTempFile::with_suffix(".ll").unwrap();
    std::fs::write(&scalarized, opt("scalarize-masked-mem-intrin", file)).unwrap();
    let flags = ["-smt-to=10000"].into_iter().chain((!undef).then_some("-disable-undef-input"));
    let run = measure(Command::new("prlimit").args(["--cpu=10", program]).args(flags).arg(scalarized.path()));
    (run.output.contains("seems to be correct") || run.output.contains("Example:"), run.seconds)
}

fn compare(files: &[PathBuf], recorded: impl Fn(&Path, bool) -> Option<(bool, f64)>) {
    let program = std::env::var("ALIVE_TV").ok();
    println!(
        "| Undef arguments | Decided | CPU s | Median ms | Slowest s | Peak MB | Alive2 decided | Alive2 CPU s | Ratio |"
    );
    println!("|---|---|---|---|---|---|---|---|---|");
    for undef in [true, false] {
        let mut ours: Vec<_> =
            files.iter().map(|file| verify(file, if undef { &[] } else { &["--disable-undef-input"] })).collect();
        ours.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
        let decided: usize = ours.iter().map(|run| run.count("proved") + run.count("refuted")).sum();
        let (total, peak) =
            (ours.iter().map(|run| run.seconds).sum::<f64>(), ours.iter().map(|run| run.megabytes).max().unwrap());
        let (median, slowest) = (ours[ours.len() / 2].seconds * 1e3, ours[ours.len() - 1].seconds);
        let theirs = |file: &PathBuf| {
            program.as_ref().map(|program| alive(program, file, undef)).or_else(|| recorded(file, undef))
        };
        let theirs = files.iter().map(theirs).collect::<Option<Vec<_>>>().map_or("- | - | -".into(), |runs| {
            let seconds: f64 = runs.iter().map(|run| run.1).sum();
            format!("{} | {seconds:.0} | {:.0}", runs.iter().filter(|run| run.0).count(), seconds / total)
        });
        println!(
            "| {undef} | {decided} of {} | {total:.1} | {median:.0} | {slowest:.2} | {peak} | {theirs} |",
            files.len()
        );
    }
}

pub fn recorded() {
    let table = std::fs::read_to_string(format!("{PAIRS}/alive2.tsv")).unwrap();
    let rows: Vec<Vec<&str>> = table.lines().map(|line| line.split('\t').collect()).collect();
    let files: Vec<PathBuf> = rows[1..].iter().map(|row| Path::new(PAIRS).join(row[0])).collect();
    if std::env::var("ALIVE_TV").is_err() {
        println!("ALIVE_TV is not set, so Alive2's times are recorded ones, from another machine.\n");
    }
    compare(&files, |file, undef| {
        let row = rows.iter().find(|row| file.ends_with(row[0]))?;
        let cell = |name: &str| {
            Some(
                row[rows[0]
                    .iter()
                    .position(|title| *title == format!("{name}{}", if undef { "" } else { "_no_undef" }))?],
            )
        };
        Some((["proved", "refuted"].contains(&cell("verdict")?), cell("cpu_s")?.parse().ok()?))
    });
}

/// Pairs that no tuning has seen: those in the folder `PAIRS_FOLDER`, or else generated functions that `opt` changes.
pub fn fresh() {
    if let Ok(folder) = std::env::var("PAIRS_FOLDER") {
        let files: Vec<PathBuf> = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
        return compare(&files, |_, _| None);
    }
    let (folder, mut files) = (tempfile::tempdir().unwrap(), Vec::new());
    let count = std::env::var("PAIRS").map_or(144, |count| count.parse().unwrap());
    for case in 0.. {
        let mut settings = Settings::new(Profile::ALL[case as usize % 6]);
        settings.max_operations = 9;
        let (mut before, file) =
            (generate(&settings, &mut Random::for_case(7, case)), folder.path().join(format!("{case}.ll")));
        std::fs::write(&file, ll::print(&[&before], 22)).unwrap();
        let made = ll::read(&opt("instcombine<no-verify-fixpoint>,vector-combine", &file)).unwrap();
        let Some(mut after) = made.definitions.first().and_then(|it| it.function.clone().ok()) else { continue };
        if ll::print_instructions(&before) != ll::print_instructions(&after) {
            (before.name, after.name) = ("src".into(), "tgt".into());
            std::fs::write(&file, ll::print(&[&before, &after], 22)).unwrap();
            files.push(file);
        }
        if files.len() == count {
            return compare(&files, |_, _| None);
        }
    }
}
