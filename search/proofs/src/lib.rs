//! Compares the verifier with the interpreter. They share the meaning of each operation, so this tests what they do
//! not share: the primitives in Z3, and the verifier's shortcuts.

use arbitrary::{Arbitrary, Unstructured};
use laneproof_generator::{Inputs, Profile, Random, Settings, Syntax, Values, generate, mutate};
use laneproof_interp::{Options, Oracle, Outcome, engine};
use laneproof_ir::{Function, Layout, Target};
use laneproof_search::{Finding, Search, pair_text};
use laneproof_verifier::{Budget, Verdict, verify};
use std::fmt;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

const INPUTS: usize = 128;
const TIMEOUT: Duration = Duration::from_millis(250);

/// A program and a mutant of it, or what the built-in combines make of it.
pub struct Pair {
    before: Function,
    after: Function,
    options: Options,
    input_seed: u64,
}

/// What the verifier said, when the interpreter had nothing against it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Agreement {
    Proved,
    Refuted,
    Undecided,
}

impl Pair {
    pub fn draw(random: &mut Random) -> Pair {
        static SEARCH: LazyLock<Search> = LazyLock::new(|| Search::builtin(&[]));
        let (before, after, target) = if random.one_in(4) {
            let case = SEARCH.draw(random);
            (case.before, case.after, case.target)
        } else {
            let profiles = *random.pick(&[
                &[Profile::Tiny],
                &[Profile::Tiny],
                Profile::ALL,
                Profile::ALL,
                Profile::ALL,
                Profile::FURTHER,
            ]);
            let mut settings = Settings::new(*random.pick(profiles));
            // Few of the targets' intrinsics take less than a whole register.
            let max_bits = if settings.profile == Profile::Intrinsics { 128 } else { 64 };
            (settings.syntax, settings.max_bits, settings.max_operations) = (Syntax::Any, max_bits, 4);
            settings.target = random.one_in(2).then(|| random.pick(Target::ALL));
            let mut before = generate(&settings, random);
            if settings.target.is_some_and(|target| target.big_endian) {
                before.layout = Arc::new(Layout::parse("E").expect("this is a data layout"));
            }
            let after = mutate(&before, &settings, random);
            (before, after, settings.target)
        };
        let mut options = Options::default();
        options.target = target;
        Pair { before, after, options, input_seed: random.word() }
    }

    pub fn check(&self) -> Result<Agreement, Finding> {
        let Pair { before, after, options, .. } = self;
        let finding = |problem: String| Finding { problem, text: format!("{self:?}"), extension: "ll" };
        let verdict = verify(before, after, options, &Budget::new(TIMEOUT)).verdict;
        let Ok(mut oracle) = Oracle::new(before, after, options) else { return Ok(Agreement::Undecided) };
        match verdict {
            Verdict::Proved => {
                let inputs =
                    Inputs::new(&[before, after], Values::All).batch(INPUTS, &mut Random::from_seed(self.input_seed));
                match oracle.check(&inputs).iter().position(|outcome| matches!(outcome, Outcome::Fails(_))) {
                    Some(index) => {
                        Err(finding(format!("proved, but it fails on {:?}", inputs[index].to_arguments(before))))
                    }
                    None => Ok(Agreement::Proved),
                }
            }
            // The oracle only samples the after side's choices, so it may miss the one that fails.
            Verdict::Refuted(counterexample) => {
                match engine::judge_exhaustively(before, after, &counterexample.input, options) {
                    Ok(Some(true)) => Err(finding(format!("refuted by an input that holds\n{counterexample}"))),
                    _ => Ok(Agreement::Refuted),
                }
            }
            Verdict::Tested(_) | Verdict::Unknown(_) | Verdict::Unsupported(_) => Ok(Agreement::Undecided),
        }
    }
}

impl<'a> Arbitrary<'a> for Pair {
    fn arbitrary(bytes: &mut Unstructured<'a>) -> arbitrary::Result<Pair> {
        Ok(Pair::draw(&mut Random::from_bytes(bytes.bytes(bytes.len())?)))
    }
}

impl fmt::Debug for Pair {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&pair_text(&self.before, &self.after, self.options.target))
    }
}
