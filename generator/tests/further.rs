//! The profiles beyond straight-line code make valid functions, and so does mutation of such functions.

use laneproof_generator::{Oddity, Profile, Random, Settings, generate, mutate, vary};
use laneproof_ir::{Exit, Flags, Function, Op, Target, ll};
use std::io::Write;
use std::process::{Command, Stdio};

fn programs(profile: Profile, target: Option<&str>, count: u64) -> (Settings, Vec<Function>) {
    let mut settings = Settings::new(profile);
    settings.target = target.map(|name| Target::parse(name).unwrap());
    let functions = (0..count).map(|index| generate(&settings, &mut Random::for_case(1, index))).collect();
    (settings, functions)
}

fn opt(functions: &mut [Function], flags: &[&str]) -> String {
    functions.iter_mut().enumerate().for_each(|(index, function)| function.name = format!("f{index}"));
    let text = ll::print(&functions.iter().collect::<Vec<_>>(), 22);
    assert!(!text.contains("laneproof"));
    let mut command = Command::new("opt-22");
    command.arg("-S").args(flags).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = command.spawn().unwrap_or_else(|error| panic!("this test needs opt-22: {error}"));
    child.stdin.take().unwrap().write_all(text.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "opt-22 refused a program");
    String::from_utf8(output.stdout).unwrap()
}

fn assert_valid(mut functions: Vec<Function>) {
    for function in &functions {
        let text = ll::print(&[function], 22);
        let read = ll::read(&text).and_then(|mut module| module.definitions.remove(0).function);
        assert_eq!(ll::print(&[&read.unwrap_or_else(|error| panic!("{error}\n{text}"))], 22), text);
    }
    opt(&mut functions, &["-passes=verify"]);
}

fn check(profile: Profile) {
    let (mut all, mut random) = (Vec::new(), Random::from_seed(1));
    for target in [None, Some("x86_64"), Some("aarch64")] {
        let (settings, functions) = programs(profile, target, 100);
        let mutants: Vec<Function> = functions.iter().map(|it| mutate(it, &settings, &mut random)).collect();
        assert!(functions.iter().zip(&mutants).filter(|(one, other)| one != other).count() > 70);
        // A campaign varies its seeds with whatever profile it has.
        let other = |function| vary(function, &Settings::new(*random.pick(Profile::ALL)), &mut random);
        all.extend(functions.iter().map(other).chain(mutants));
        all.extend(functions);
    }
    assert_valid(all);
}

#[test]
fn loops_are_valid() {
    check(Profile::Loops);
}

#[test]
fn whole_functions_are_valid() {
    check(Profile::Whole);
}

#[test]
fn fast_math_is_valid() {
    check(Profile::FastMath);
}

#[test]
fn intrinsics_are_valid() {
    check(Profile::Intrinsics);
}

#[test]
fn scalable_vectors_are_valid() {
    check(Profile::Scalable);
}

#[test]
fn integers_and_odd_types_are_valid() {
    check(Profile::Integers);
    check(Profile::Odd);
}

#[test]
fn each_profile_has_what_it_is_named_for() {
    let share = |profile, target, has: &dyn Fn(&Function) -> bool| {
        programs(profile, target, 100).1.iter().filter(|function| has(function)).count()
    };
    let has_row = |function: &Function| function.body.iter().any(|inst| matches!(inst.op, Op::Row(_)));
    assert_eq!(share(Profile::Loops, None, &|it| it.loops().len() == 1), 100);
    let ends_on_a_float = |it: &Function| {
        let test = it.blocks[*it.loops()[0].end()].exit.operand().and_then(|test| it.definition(test));
        test.is_some_and(|test| test.op == Op::FCmp)
    };
    assert!(share(Profile::Loops, None, &ends_on_a_float) > 0);
    assert!(share(Profile::Odd, None, &|it| Oddity::of(it, None) == Oddity::Odd) > 50);
    for op in [Op::Phi, Op::Alloca, Op::Address, Op::MemCpy, Op::MemSet, Op::Call] {
        assert!(share(Profile::Whole, None, &|it| it.body.iter().any(|inst| inst.op == op)) > 5, "{op:?}");
    }
    assert!(share(Profile::Whole, None, &|it| it.blocks.iter().any(|it| matches!(it.exit, Exit::Switch { .. }))) > 2);
    assert!(
        share(Profile::FastMath, None, &|it| it.body.iter().any(|it| !(it.flags & Flags::REWRITE).is_empty())) > 70
    );
    assert!(share(Profile::Intrinsics, Some("x86_64"), &has_row) > 25);
    assert!(share(Profile::Intrinsics, Some("aarch64"), &has_row) > 25);
    assert!(share(Profile::Scalable, Some("aarch64"), &has_row) > 25);
    assert!(share(Profile::Scalable, None, &Function::depends_on_vscale) > 80);
}

#[test]
fn the_vectorizers_take_many() {
    let cases = [
        (Profile::Loops, "-passes=loop-vectorize", "vector.body", 30),
        (Profile::Whole, "-passes=slp-vectorizer", " <", 20),
    ];
    for (profile, pass, sign, least) in cases {
        let text = opt(&mut programs(profile, None, 100).1, &[pass, "-mtriple=x86_64", "-mcpu=haswell"]);
        let has_vectors = |body: &&str| body.lines().any(|line| line.contains(sign));
        let count = text.split("\ndefine ").skip(1).filter(has_vectors).count();
        println!("{profile}: {count} of 100");
        assert!(count >= least, "{profile}: {count} of 100");
    }
}

#[test]
fn mutants_of_written_functions_are_valid() {
    let text = "define i32 @nested(i32 %n, ptr %p, fp128 %w, float %x) {
        entry:
          switch i32 %n, label %outer [ i32 0, label %out
                                        i32 1, label %out
                                        i32 2, label %never ]
        never:
          unreachable
        outer:
          %i = phi i32 [ 0, %entry ], [ %i1, %latch ]
          %sum = fadd fp128 %w, 0xL00000000000000003FFF000000000000
          store fp128 %sum, ptr %p
          br label %inner
        inner:
          %j = phi i32 [ %i, %outer ], [ %j1, %inner ]
          %v = load i32, ptr %p, !range !0
          %m = call range(i32 0, 9) i32 @llvm.umin.i32(i32 %v, i32 8)
          %y = fmul float %x, 2.0
          store float %y, ptr %p
          %j1 = add i32 %j, 1
          %again = icmp slt i32 %j1, %n
          br i1 %again, label %inner, label %latch
        latch:
          %i1 = add i32 %i, 1
          %done = icmp eq i32 %i1, 4
          br i1 %done, label %end, label %outer
        end:
          %r = xor i32 %m, 5
          ret i32 %r
        out:
          %z = phi i32 [ 7, %entry ], [ 7, %entry ]
          %s = mul i32 %z, %n
          ret i32 %s
        }
        define i32 @endless(i32 %x) {
          br label %again
        again:
          br label %again
        }
        !0 = !{i32 0, i32 100}";
    let (mut mutants, mut random) = (Vec::new(), Random::from_seed(1));
    for seed in ll::read(text).unwrap().definitions.into_iter().map(|it| it.function.unwrap()) {
        for profile in Profile::ALL.iter().chain(Profile::FURTHER).cycle().take(220) {
            mutants.push(vary(&seed, &Settings::new(*profile), &mut random));
        }
    }
    assert_valid(mutants);
}
