//! Each seed in `corpus/seeds/` passes the check of its fuzz target.

use laneproof_generator::Random;
use laneproof_search::{Finding, Verdict, artifact, readers, targets};
use libtest_mimic::{Arguments, Failed, Trial};
use std::path::Path;

type Reader = fn(&[u8]) -> Result<(), Finding>;

const READERS: [(&str, Reader); 3] =
    [("read_ll", readers::check_ll), ("read_mir", readers::check_mir), ("read_opt", readers::check_opt)];

/// The name and the bytes of each seed of a target.
fn seeds(target: &str) -> Vec<(String, Vec<u8>)> {
    let entries = Path::new(env!("CARGO_MANIFEST_DIR")).join("../corpus/seeds").join(target).read_dir().expect(target);
    let seed = |entry: std::fs::DirEntry| {
        (format!("{target}/{}", entry.file_name().display()), std::fs::read(entry.path()).unwrap())
    };
    let mut seeds = Vec::from_iter(entries.map(|entry| seed(entry.unwrap())));
    seeds.sort();
    assert!(!seeds.is_empty(), "{target}");
    seeds
}

fn holds(target: &str, bytes: &[u8]) -> Result<(), Failed> {
    let case = artifact(target, bytes).unwrap();
    if matches!(case.check(), Verdict::Failed(_)) { Err(format!("{case:?}").into()) } else { Ok(()) }
}

fn survives_cutting_and_splicing(target: &str, check: Reader) -> Result<(), Failed> {
    let (seeds, mut random) = (seeds(target), Random::from_seed(1));
    for _ in 0..2000 {
        let (mut text, other) = (random.pick(&seeds).1.clone(), &random.pick(&seeds).1);
        let (at, from) = (random.below(text.len()), random.below(other.len()));
        let (cut, pasted) = ((at + random.below(8)).min(text.len()), (from + random.below(8)).min(other.len()));
        text.splice(at..cut, other[from..pasted].iter().copied());
        check(&text)?;
    }
    Ok(())
}

fn main() {
    let mut trials = Vec::new();
    for target in targets::NAMES {
        trials.extend(seeds(target).into_iter().map(|(name, bytes)| Trial::test(name, move || holds(target, &bytes))));
    }
    for (target, check) in READERS {
        trials.extend(seeds(target).into_iter().map(|(name, bytes)| Trial::test(name, move || Ok(check(&bytes)?))));
        trials.push(Trial::test(format!("{target}/spliced"), move || survives_cutting_and_splicing(target, check)));
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit()
}
