//! The checks of the cargo-fuzz targets, on a small seeded budget and on the seed corpora.

use laneproof_combines::{Combiner, Family, RuleCombine};
use laneproof_generator::{Profile, Random, Settings, Syntax, generate};
use laneproof_interp::{Input, Options, Oracle, Outcome};
use laneproof_ir::rule::fold;
use laneproof_ir::{Constant, Function, Op, Type, ll};
use laneproof_search::{Counts, Failure, Finding, Search, Verdict};
use std::collections::HashSet;

fn run(search: &Search, programs: u64) -> Counts {
    let mut counts = Counts::new(search);
    for case in (0..programs).map(|index| search.case(1, index)) {
        let verdict = case.check();
        if let Verdict::Failed(failure) = &verdict {
            panic!("{case:?}\n{failure}");
        }
        counts.add(&case, &verdict);
    }
    counts
}

fn rules(text: &str) -> Search {
    let rules = RuleCombine::read(text).unwrap().into_iter();
    Search::new(rules.fold(Combiner::new(), |all, (_, rule)| all.with(rule.unwrap())), &[])
}

#[test]
fn each_family_fires_all_its_combines_and_wastes_little() {
    for family in Family::ALL {
        let counts = run(&Search::new(Combiner::builtin().family(*family), &[]), 800);
        let wasted = counts.undecided + counts.discarded.values().sum::<u64>();
        assert!(
            counts.silent().is_empty() && 2 * counts.idle < counts.programs && 20 * wasted < counts.programs,
            "{counts}"
        );
    }
}

#[test]
fn all_combines_hold_together() {
    assert_eq!(run(&Search::builtin(&[]), 2000).silent(), [""; 0]);
}

#[test]
fn a_finding_is_a_file_that_fails_again() {
    let search = rules("Name: too eager\n%r = udiv i8 %x, C\n=>\n%r = lshr %x, log2(C)");
    let mut cases = (0..1000).map(|index| search.case(1, index)).map(|case| (case.check(), case));
    let Some((Verdict::Failed(failure), case)) = cases.find(|(verdict, _)| matches!(verdict, Verdict::Failed(_)))
    else {
        panic!("nothing was found")
    };
    let text = Finding { problem: failure.to_string(), text: case.to_text(), extension: "ll" }.to_string();
    let Failure::Mismatch { counterexample, combine } = failure else { panic!("{text}") };
    assert_eq!(combine.as_deref(), Some("too eager"));
    assert!(case.rules_text().starts_with("Name: too eager\n"));
    let module = ll::read(&text).unwrap();
    let [before, after] = ["src", "tgt"].map(|name| module.find(name).unwrap().function.clone().unwrap());
    let outcomes = Oracle::new(&before, &after, &case.options()).unwrap().check(&[counterexample.input]);
    assert!(matches!(outcomes[..], [Outcome::Fails(_)]), "{text}");
}

#[test]
fn a_rewrite_loop_is_a_finding() {
    let search = rules("Name: commute\n%r = add i8 %x, %y\n=>\n%r = add %y, %x");
    let mut verdicts = (0..100).map(|index| search.case(1, index).check());
    assert!(verdicts.any(|verdict| matches!(verdict, Verdict::Failed(Failure::Combining(_)))));
}

/// Gives each instruction of generated programs constant operands, and compares what it folds to with its meaning.
#[test]
fn folding_agrees_with_the_interpreter() {
    let (mut settings, mut folded) = (Settings::new(Profile::Mixed), HashSet::new());
    (settings.syntax, settings.max_bits) = (Syntax::Any, 128);
    for index in 0..6000 {
        let mut random = Random::for_case(2, index);
        let program = generate(&settings, &mut random);
        for mut inst in program.body.iter().cloned() {
            let mut edge = |ty: &Type| {
                let any = random.word() as i64;
                let sign = i64::MIN >> (64 - ty.element().map_or(64, |element| element.width().min(64)));
                Constant::int(ty.clone(), *random.pick(&[0, 1, -1, 3, sign, !sign, any]))
            };
            let args: Vec<_> = inst
                .args
                .iter()
                .map(|arg| arg.constant().cloned().unwrap_or_else(|| edge(program.type_of(arg))))
                .collect();
            let Some(constant) = fold(&inst, &args) else { continue };
            folded.insert(inst.op);
            inst.args = args.into_iter().map(Into::into).collect();
            let (mut computed, mut literal) = (Function::new("src"), Function::new("tgt"));
            let value = computed.push(inst);
            computed.set_result(value);
            literal.set_result(constant.into());
            // This way round, an operation that may be poison or undefined fails too.
            let outcomes = Oracle::new(&literal, &computed, &Options::default()).unwrap().check(&[Input::default()]);
            assert_eq!(outcomes, [Outcome::Holds], "{}", ll::print(&[&computed, &literal], ll::NEWEST_RELEASE));
        }
    }
    assert!([Op::SRem, Op::Cttz, Op::IsFPClass, Op::SMulOverflow, Op::CopySign].iter().all(|op| folded.contains(op)));
}
