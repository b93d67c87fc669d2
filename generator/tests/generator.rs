//! Generated programs are well typed, readable by the release they are for, and varied.

use laneproof_generator::{Inputs, Profile, Random, Settings, Syntax, Values, generate, mutate, vary};
use laneproof_interp::Value;
use laneproof_ir::{Function, Lane, Op, Scalar, Target, class, ll};
use std::collections::HashSet;
use std::io::Write;
use std::process::{Command, Stdio};

fn programs(settings: &Settings, count: u64) -> impl Iterator<Item = Function> {
    (0..count).map(|index| generate(settings, &mut Random::for_case(1, index)))
}

fn read_one(text: &str) -> Function {
    let module = ll::read(text).unwrap_or_else(|error| panic!("{error}\n{text}"));
    module.definitions[0].function.clone().unwrap_or_else(|error| panic!("{error}\n{text}"))
}

fn assert_round_trips(function: &Function) {
    let text = ll::print(&[function], ll::NEWEST_RELEASE);
    assert_eq!(ll::print(&[&read_one(&text)], ll::NEWEST_RELEASE), text);
}

#[test]
fn programs_and_their_mutants_print_and_read_back() {
    for (index, profile) in Profile::ALL.iter().chain(&[Profile::Tiny]).cycle().take(7000).enumerate() {
        let mut random = Random::from_seed(index as u64);
        let mut settings = Settings::new(*profile);
        settings.syntax = *random.pick(&[Syntax::Llvm, Syntax::Mir, Syntax::Any]);
        settings.target = random.one_in(2).then(|| random.pick(Target::ALL));
        let function = generate(&settings, &mut random);
        let mutant = mutate(&function, &settings, &mut random);
        assert!(!function.body.is_empty());
        assert_eq!((&mutant.params, mutant.result_type()), (&function.params, function.result_type()));
        [&function, &mutant, &vary(&function, &settings, &mut random)].into_iter().for_each(assert_round_trips);
    }
}

#[test]
fn any_bytes_make_a_program_and_the_same_one_again() {
    let settings = Settings::new(Profile::Mixed);
    for length in 0..300 {
        let mut random = Random::from_seed(length);
        for bytes in
            [vec![0; length as usize], vec![255; length as usize], (0..length).map(|_| random.word() as u8).collect()]
        {
            let function = generate(&settings, &mut Random::from_bytes(&bytes));
            assert_eq!(function, generate(&settings, &mut Random::from_bytes(&bytes)));
            assert_round_trips(&function);
        }
    }
}

#[test]
fn the_oldest_and_newest_llvm_accept_what_is_made_for_them() {
    for (release, flags) in [(14, &["-opaque-pointers"][..]), (22, &[])] {
        let mut functions = Vec::new();
        for profile in Profile::ALL {
            let mut settings = Settings::new(*profile);
            settings.release = release;
            for function in programs(&settings, 400) {
                functions.push(vary(&function, &settings, &mut Random::from_seed(functions.len() as u64)));
                functions.push(function);
            }
        }
        functions.iter_mut().enumerate().for_each(|(index, function)| function.name = format!("f{index}"));
        let text = ll::print(&functions.iter().collect::<Vec<_>>(), release);
        assert!(!text.contains("laneproof"));
        let program = format!("opt-{release}");
        let mut command = Command::new(&program);
        command.args(flags).args(["-passes=verify", "-disable-output"]).stdin(Stdio::piped());
        let mut child = command.spawn().unwrap_or_else(|error| panic!("this test needs {program}: {error}"));
        child.stdin.take().unwrap().write_all(text.as_bytes()).unwrap();
        assert!(child.wait().unwrap().success(), "{program} refused a program");
    }
}

#[test]
fn the_mixed_profile_reaches_every_operation_of_llvm() {
    let settings = Settings::new(Profile::Mixed);
    let seen: HashSet<Op> =
        programs(&settings, 60_000).flat_map(|function| function.body).map(|inst| inst.op).collect();
    let in_llvm =
        |op: &&Op| op.spelling() != laneproof_ir::Spelling::Node && !op.is_target_specific() && !op.needs_a_module();
    let is_left_out =
        |op: &&Op| matches!(op.family(), laneproof_ir::Family::Product(_) | laneproof_ir::Family::Sequence(_));
    let missing: Vec<&Op> =
        Op::ALL.iter().filter(|op| in_llvm(op) && !is_left_out(op)).filter(|op| !seen.contains(op)).collect();
    assert_eq!(
        missing,
        [&Op::Assume, &Op::InsertValue, &Op::PtrToInt, &Op::PtrToAddr, &Op::IntToPtr, &Op::AddrSpaceCast, &Op::PtrMask]
    );
}

#[test]
fn tiny_programs_are_tiny() {
    for function in programs(&Settings::new(Profile::Tiny), 2000) {
        assert!(function.params.len() <= 2);
        for ty in function.params.iter().map(|param| &param.ty).chain(function.body.iter().map(|inst| &inst.ty)) {
            assert!(ty.lane_count() <= 2 && matches!(ty.element(), Some(Scalar::Int(1..=3))), "{ty}");
        }
    }
}

#[test]
fn settings_keep_undef_and_poison_out() {
    let mut settings = Settings::new(Profile::Mixed);
    (settings.undef, settings.poison) = (false, false);
    for function in programs(&settings, 3000) {
        let text = ll::print(&[&function], ll::NEWEST_RELEASE);
        assert!(!text.contains(" undef") && !text.contains("poison"), "{text}");
    }
}

#[test]
fn inputs_reach_every_class_and_the_neighbours_of_constants() {
    let function = read_one("define i1 @f(float %x, i32 %n) {\n %c = icmp eq i32 %n, 123456\n ret i1 %c\n}");
    let batch = Inputs::new(&[&function], Values::All).batch(1000, &mut Random::from_seed(1));
    let lanes = |param: usize| batch.iter().map(move |input| &input.args[param][0]);
    let word = |value: &Value| if let Value::Lane(Lane::Bits(bits)) = value { Some(bits.low_word()) } else { None };
    let classes = lanes(0).filter_map(word).fold(0, |seen, bits| seen | laneproof_ir::Format::Single.classify(bits));
    assert_eq!(classes, class::ALL);
    for near in 123_455..=123_457 {
        assert!(lanes(1).any(|value| word(value) == Some(near)), "{near}");
    }
    for hole in [Lane::Undef, Lane::Poison] {
        assert!(lanes(0).any(|value| *value == Value::Lane(hole.clone())));
    }
}

#[test]
fn plain_inputs_have_only_values_and_room_for_every_access() {
    let text = "define void @f(ptr %p, <4 x i32> %v) {\n %q = getelementptr i32, ptr %p, i64 8
        store <4 x i32> %v, ptr %q, align 16\n ret void\n}";
    for input in Inputs::new(&[&read_one(text)], Values::Plain).batch(300, &mut Random::from_seed(1)) {
        let Value::Pointer { object, offset } = input.args[0][0] else { panic!("{input:?}") };
        let object = &input.objects[object];
        assert!(offset + 48 <= object.size && (object.address + offset).is_multiple_of(16));
        assert!(input.args[1].iter().all(|lane| matches!(lane, Value::Lane(Lane::Bits(_)))));
    }
}
