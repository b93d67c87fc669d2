//! Plugs in a combine of your own, fuzzes it, and proves each step that it takes.
//!
//! `cargo run -p laneproof-search-proofs --example plug_in`

use laneproof_combines::{Combine, Combiner, Family, Site, Source};
use laneproof_ir::{Lane, Op, Operand};
use laneproof_search::{Counts, Search, Verdict};
use laneproof_verifier::{self as verifier, Budget};
use std::time::Duration;

/// A shuffle that leaves every lane of its first operand in place is that operand.
struct IdentityShuffle {
    /// The mistake: the operand's lane may be poison, which is worse than undef.
    accepts_undef: bool,
}

impl Combine for IdentityShuffle {
    fn name(&self) -> &str {
        "identity-shuffle"
    }

    // These two tell the search what kind of program to make.
    fn starts_at(&self, root: Op) -> bool {
        root == Op::ShuffleVector
    }

    fn family(&self) -> Option<Family> {
        Some(Family::Extend)
    }

    fn apply(&self, site: &mut Site) -> Option<Operand> {
        let (ty, first) = (&site.root().ty, &site.root().args[0]);
        let stays = |lane| match site.source(&site.root_value(), lane) {
            Source::Constant(Lane::Poison) => true,
            Source::Constant(Lane::Undef) => self.accepts_undef,
            source => source == site.source(first, lane),
        };
        (site.type_of(first) == ty && (0..ty.lane_count()).all(stays)).then(|| first.clone())
    }
}

fn main() {
    let mistaken = Search::new(Combiner::new().with(IdentityShuffle { accepts_undef: true }), &[]);
    let finding = (0..100_000).map(|index| mistaken.case(1, index)).find_map(|case| match case.check() {
        Verdict::Failed(failure) => Some(format!("{}\n{failure}", case.to_text())),
        _ => None,
    });
    println!("{}", finding.expect("the mistake is found"));

    let mended = Search::new(Combiner::new().with(IdentityShuffle { accepts_undef: false }), &[]);
    let (mut counts, mut proved, mut steps) = (Counts::new(&mended), 0, 0);
    let budget = Budget::new(Duration::from_secs(1));
    for case in (0..1000).map(|index| mended.case(1, index)) {
        counts.add(&case, &case.check());
        let traced = mended.combiner().trace(&case.before, case.target).expect("the combine does not loop");
        for (before, after) in traced.steps.iter().filter_map(|step| step.change.as_ref()) {
            let verdict = verifier::verify(before, after, &case.options(), &budget).verdict;
            assert!(!matches!(verdict, verifier::Verdict::Refuted(_)), "{case:?}");
            proved += usize::from(matches!(verdict, verifier::Verdict::Proved));
            steps += 1;
        }
    }
    println!("{counts}{proved} of {steps} steps proved");
    assert!(counts.failed == 0 && proved > 0);
}

#[test]
fn the_example_runs() {
    main();
}
