use laneproof_generator::{Inputs, Profile, Random, Settings, Values, generate};
use laneproof_interp::engine::{Stance, judge};
use laneproof_interp::{Options, Outcome};
use laneproof_ir::{Target, ll};

/// A function as the target runs it must refine the same function as the language defines it, whatever is unconfirmed.
#[test]
fn every_target_result_is_one_that_the_language_allows() {
    let (mut held, mut undecided) = (0, 0);
    for (case, target) in (0..3300).zip(Target::ALL.iter().cycle()) {
        let (mut settings, random) =
            (Settings::new([Profile::Floats, Profile::Mixed][case as usize % 2]), &mut Random::for_case(2, case));
        (settings.target, settings.max_operations, settings.max_bits) = (Some(target), 3, 128);
        let function = generate(&settings, random);
        let mut options = Options::default();
        options.target = Some(target);
        for input in Inputs::new(&[&function], Values::All).batch(8, random) {
            match judge(&function, &function, &input, &options, Stance::ForProof).unwrap() {
                Outcome::Fails(mismatch) => {
                    panic!(
                        "{} {:?} {mismatch:?}\n{}",
                        target.name,
                        input.to_arguments(&function),
                        ll::print(&[&function], 22)
                    )
                }
                Outcome::Holds => held += 1,
                Outcome::Undecided => undecided += 1,
                Outcome::Vacuous => {}
            }
        }
    }
    assert!(held > 20_000 && undecided < held / 100, "{held} held, {undecided} undecided");
}
