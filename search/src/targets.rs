//! The inputs of the cargo-fuzz targets for combines. Each is one type, which `cargo fuzz fmt` shows as a program.

use crate::{Case, Counts, Finding, Search, Verdict};
use arbitrary::{Arbitrary, Unstructured};
use laneproof_combines::{Combiner, Family};
use laneproof_generator::Random;
use std::fmt;
use std::sync::{LazyLock, Mutex, PoisonError};
use std::time::{Duration, Instant};

const REPORT_EVERY: Duration = Duration::from_secs(10);

/// A search with the counts of one process, since libFuzzer owns the loop.
pub struct Harness {
    search: Search,
    counts: Mutex<(Counts, Instant)>,
}

impl Harness {
    pub fn new(search: Search) -> Harness {
        Harness { counts: Mutex::new((Counts::new(&search), Instant::now())), search }
    }

    pub fn case(&self, bytes: &[u8]) -> Case {
        self.search.draw(&mut Random::from_bytes(bytes))
    }

    /// [Raises](Finding::raise) a failure. Now and then it prints the counts.
    pub fn check(&self, case: &Case) {
        let verdict = case.check();
        if let Verdict::Failed(failure) = &verdict {
            Finding::of_case(case, failure).raise();
        }
        let (counts, reported) = &mut *self.counts.lock().unwrap_or_else(PoisonError::into_inner);
        counts.add(case, &verdict);
        if reported.elapsed() >= REPORT_EVERY {
            *reported = Instant::now();
            eprintln!("laneproof: {}", counts.line());
        }
    }
}

fn family(family: Family) -> Search {
    Search::new(Combiner::builtin().family(family), &[])
}

/// The built-in combines, or the rules at the paths in `LANEPROOF_RULES`.
fn all() -> Search {
    let Some(paths) = std::env::var_os("LANEPROOF_RULES") else { return Search::builtin(&[]) };
    Search::of_rules(&std::env::split_paths(&paths).collect::<Vec<_>>(), &[]).unwrap_or_else(|error| {
        eprintln!("error: LANEPROOF_RULES: {error}");
        std::process::exit(2)
    })
}

macro_rules! targets {
    ($($input:ident $name:literal $search:expr;)*) => {
        $(
            #[doc = concat!("The input of the target `", $name, "`.")]
            pub struct $input(Case);

            impl $input {
                fn harness() -> &'static Harness {
                    static HARNESS: LazyLock<Harness> = LazyLock::new(|| Harness::new($search));
                    &HARNESS
                }

                pub fn check(&self) {
                    Self::harness().check(&self.0);
                }
            }

            impl<'a> Arbitrary<'a> for $input {
                fn arbitrary(bytes: &mut Unstructured<'a>) -> arbitrary::Result<Self> {
                    Ok($input(Self::harness().case(bytes.bytes(bytes.len())?)))
                }
            }

            impl fmt::Debug for $input {
                fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                    self.0.fmt(f)
                }
            }
        )*

        pub const NAMES: &[&str] = &[$($name),*];

        /// The case that the target `name` makes of these bytes, if it is one of [`NAMES`].
        pub fn artifact(name: &str, bytes: &[u8]) -> Option<Case> {
            match name {
                $($name => Some($input::harness().case(bytes)),)*
                _ => None,
            }
        }
    };
}

targets! {
    Extend "extend" family(Family::Extend);
    Chains "chains" family(Family::Chains);
    Canonicalize "canonicalize" family(Family::Canonicalize);
    Masked "masked" family(Family::Masked);
    Legacy "legacy" family(Family::Legacy);
    All "all" all();
}
