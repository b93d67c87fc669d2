//! Each pair in `files/` has its verdict in a line `; expect: VERDICT[|VERDICT] [--target NAME] [--release N]`,
//! for the pairs that follow.

use laneproof_interp::Options;
use laneproof_ir::{Target, ll};
use laneproof_verifier::{Budget, Verdict, verify};
use std::time::Duration;

#[test]
fn every_pair_gets_its_verdict() {
    let (mut wrong, mut count) = (Vec::new(), 0);
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/verifier/files")).unwrap() {
        let path = entry.unwrap().path();
        let text = std::fs::read_to_string(&path).unwrap();
        let module = ll::read(&text).unwrap();
        for pair in module.definitions.chunks(2) {
            let line =
                text[..pair[0].span.start].lines().rev().find_map(|line| line.strip_prefix("; expect: ")).unwrap();
            let (line, release) =
                line.split_once(" --release ").map_or((line, None), |(rest, n)| (rest, n.parse().ok()));
            let (expected, target) =
                line.split_once(" --target ").map_or((line, None), |(verdict, name)| (verdict, Some(name)));
            let mut options = Options::default();
            options.target = target.map(|name| Target::parse(name).unwrap());
            options.release = release.unwrap_or(options.release);
            let verdict = match (&pair[0].function, &pair[1].function) {
                (Ok(before), Ok(after)) => {
                    verify(before, after, &options, &Budget::new(Duration::from_secs(120))).verdict
                }
                (Err(error), _) | (_, Err(error)) => Verdict::Unsupported(error.clone()),
            };
            let obtained = match verdict {
                Verdict::Proved => "proved".into(),
                Verdict::Tested(coverage) => format!("tested: {coverage}"),
                Verdict::Refuted(counterexample) => format!("refuted: {}", counterexample.mismatch.kind.name()),
                Verdict::Unknown(reason) => format!("unknown: {reason}"),
                Verdict::Unsupported(error) => format!("unsupported: {}", error.message),
            };
            wrong.extend(
                (!expected.split('|').any(|it| obtained.starts_with(it)) || obtained.contains("fault in laneproof"))
                    .then(|| format!("{} @{}: {obtained}", path.display(), pair[0].name)),
            );
            count += 1;
        }
    }
    assert!(wrong.is_empty() && count > 30, "{wrong:#?}");
}
