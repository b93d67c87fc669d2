//! What a campaign spends on crashes and proofs, counted in calls of the compiler.

use crate::{Faulty, words};
use laneproof_campaign::{Checker, Compiled, Compiler, Limits, Paced, Settings, Subject, Tried, VerdictKind};
use laneproof_generator::{Oddity, Profile};
use tempfile::NamedTempFile;

const BATCH: usize = 60;

/// The verdicts on the second batch under GlobalISel, and for each of its calls the flags and how many functions it had.
fn second_batch(proved_percent: u8) -> (Vec<VerdictKind>, Vec<(String, usize)>) {
    let (log, mut settings) = (NamedTempFile::new().unwrap(), Settings::for_campaigns());
    let count = "$(printf '%s\\n' \"$text\" | grep -c '^define.*@f[0-9]')";
    let faulty = Faulty::new("llc-22", &format!("echo \"$*:{count}\" >> {}", log.path().display()));
    (settings.inputs, settings.proved_percent) = (1, proved_percent);
    let command = words(&format!("{} -mtriple=aarch64 -global-isel", faulty.path()));
    let checker = Checker::new(Compiler::new(&command, Limits::default()).unwrap(), settings);
    let (subject, mut verdicts) = (Paced::new(&checker, Compiled::new(&checker, &[]).unwrap(), 0), Vec::new());
    for batch in [0..4, 4..4 + BATCH as u64] {
        verdicts.clear();
        std::fs::write(log.path(), "").unwrap();
        let mut report = |tried: Tried| {
            verdicts.push(tried.verdict);
            Ok(())
        };
        subject.check(0, &Vec::from_iter(batch), &mut report).unwrap();
    }
    let call = |line: &str| line.rsplit_once(':').map(|(flags, count)| (flags.into(), count.parse().unwrap())).unwrap();
    (verdicts, std::fs::read_to_string(log.path()).unwrap().lines().map(call).collect())
}

#[test]
fn the_functions_that_global_isel_gives_up_on_share_their_calls() {
    let (verdicts, calls) = second_batch(0);
    let crashes = verdicts.iter().filter(|verdict| **verdict == VerdictKind::Crashed).count();
    let calls = Vec::from_iter(calls.into_iter().filter(|(_, count)| *count > 0));
    assert!(crashes > calls.len() && calls.last().unwrap().1 == BATCH - crashes, "{crashes} crashes: {calls:?}");
}

#[test]
fn only_a_share_of_the_functions_is_compiled_again_for_proofs() {
    let (_, calls) = second_batch(20);
    for stage in ["irtranslator", "legalizer", "finalize-isel"] {
        let mut own = calls.iter().filter(|(flags, _)| flags.contains(&format!("-stop-after={stage} ")));
        assert!(own.next().is_some_and(|(_, count)| (1..BATCH / 2).contains(count)), "{stage}: {calls:?}");
    }
}

#[test]
fn few_functions_have_odd_types_unless_the_profile_is_named() {
    let compiler = Compiler::new(&words("opt-22 -passes=instcombine"), Limits::default()).unwrap();
    let checker = Checker::new(compiler, Settings::for_campaigns());
    let odd_ones = |profiles: &[Profile]| {
        let subject = Compiled::new(&checker, profiles).unwrap();
        (0..400).filter(|index| Oddity::of(&subject.function(0, *index), None) == Oddity::Odd).count()
    };
    let [usual, odd] = [odd_ones(&[]), odd_ones(&[Profile::Odd])];
    assert!((1..40).contains(&usual) && odd > 200, "{usual} and {odd} of 400");
}
