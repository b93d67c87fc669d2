use super::heads;
use crate::{Budget, Verdict, verify};
use laneproof_generator::{Profile, Random, Settings, generate, mutate};
use laneproof_interp::Options;
use laneproof_ir::{Target, ll};
use std::time::Duration;

/// How many instructions of the before side are taken off.
fn taken(params: &str, bodies: [&str; 2]) -> usize {
    let [before, after] = bodies.map(|body| {
        let text = format!("define i8 @f({params}) {{\n{}\nret i8 %r\n}}", body.replace("; ", "\n"));
        ll::read(&text).unwrap().definitions.remove(0).function.unwrap()
    });
    heads(&before, &after, &Default::default()).map_or(0, |heads| before.body.len() - heads.functions[0].body.len())
}

#[test]
fn only_what_keeps_refinement_is_taken_off() {
    let (store_p, store_q, load) = ("store i8 %x, ptr %p", "store i8 %y, ptr %q", "%r = load i8, ptr %p");
    let compare = |test: &str| format!("%c = icmp {test}; %r = zext i1 %c to i8");
    for (before, after, expected) in [
        ("%r = add nsw i8 %x, %y", "%r = add i8 %y, %x", 1),
        ("%r = add i8 %x, %y", "%r = add nsw i8 %x, %y", 0),
        (&compare("slt i8 %x, %y"), &compare("sgt i8 %y, %x"), 2),
        (&compare("slt i8 %x, %y"), &compare("ugt i8 %y, %x"), 1),
        ("%r = shl i8 %x, 1", "%r = shl i8 %x, 2", 0),
        // One choice that is used twice is not two choices.
        ("%a = freeze i8 %x; %r = sub i8 %a, %a", "%a = freeze i8 %x; %b = freeze i8 %x; %r = sub i8 %a, %b", 1),
        ("%a = freeze i8 %x; %b = freeze i8 %x; %r = sub i8 %a, %b", "%a = freeze i8 %x; %r = sub i8 %a, %a", 1),
        (&format!("{store_q}; {load}"), &format!("{store_q}; {load}"), 2),
        (&format!("{store_q}; {load}"), &format!("{load}; {store_q}"), 0),
        (&format!("{load}; {store_q}"), &format!("{store_p}; {load}; {store_q}"), 2),
        (&format!("{store_p}; {store_q}; {load}"), &format!("{store_q}; {store_p}; {load}"), 0),
        (load, "%r = load i8, ptr %q", 0),
        (load, "%r = load i8, ptr %p, align 2", 0),
        (load, "%r = load i8, ptr %p, !noundef !{}", 0),
    ] {
        assert_eq!(taken("i8 %x, i8 %y, ptr %p, ptr %q", [before, after]), expected, "{before} => {after}");
    }
    assert_eq!(taken("ptr noalias %p", [load; 2]), 0);
    assert_eq!(taken("i8 returned %x", ["%r = add i8 %x, 0"; 2]), 0);
}

/// `verify` samples the whole pair before it takes a tail off, so it refutes most wrong pairs whatever the heads say.
#[test]
fn a_pair_whose_heads_are_proved_is_not_refuted() {
    let (budget, mut proved) = (Budget::new(Duration::from_secs(1)), 0);
    let cases = std::env::var("CASES").map_or(700, |count| count.parse().unwrap());
    for case in 0..cases {
        let (mut random, mut options) = (Random::for_case(2, case), Options::default());
        let mut settings = Settings::new(*random.pick(Profile::ALL));
        (settings.max_operations, settings.max_bits) = (4, 64);
        settings.target = Target::ALL.get(random.below(2 * Target::ALL.len()));
        options.target = settings.target;
        let first = generate(&settings, &mut random);
        let second = mutate(&first, &settings, &mut random);
        let (before, after) = if case % 2 == 0 { (first, second) } else { (second, first) };
        let Some([ours, theirs]) = heads(&before, &after, &Default::default()).map(|it| it.functions) else { continue };
        if matches!(verify(&ours, &theirs, &options, &budget).verdict, Verdict::Proved) {
            let whole = verify(&before, &after, &options, &budget).verdict;
            let text = ll::print(&[&before], 22) + &ll::print(&[&after], 22);
            assert!(!matches!(whole, Verdict::Refuted(_)), "case {case}: {whole:?}\n{text}");
            proved += 1;
        }
    }
    assert!(proved > cases / 20, "{proved}");
}
