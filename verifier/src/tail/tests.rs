use super::heads;
use crate::{Budget, Verdict, verify};
use laneproof_generator::{Inputs, Profile, Random, Settings, Syntax, Values, generate, mutate};
use laneproof_interp::engine::{Stance, judge};
use laneproof_interp::{Contested, Input, Options, Outcome, Value};
use laneproof_ir::signature::{Shape, Slot};
use laneproof_ir::{
    Bits, Constant, DenormalMode, ErrorKind, Flags, Format, Function, Inst, Lane, Op, Operand, Predicate, Scalar,
    Target, Type, ll,
};
use rustc_hash::FxHashMap;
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

fn any_reading(random: &mut Random) -> (Settings, Options) {
    let (mut settings, mut options) = (Settings::new(*random.pick(Profile::ALL)), Options::default());
    (settings.max_operations, settings.max_bits, settings.syntax) = (4, 128, Syntax::Any);
    settings.target = Target::ALL.get(random.below(2 * Target::ALL.len()));
    (options.target, options.release) = (settings.target, *random.pick(&[16, 22]));
    // `verify` takes no tail off where this one matters.
    let readings = Contested::ALL.iter().filter(|point| **point != Contested::InputFlush && random.below(4) == 0);
    options.other_readings = readings.copied().collect();
    (settings, options)
}

/// `op` on parameters of random types, if they happen to fit.
fn one_operation(op: Op, random: &mut Random) -> Option<Function> {
    let (mut function, signature) = (Function::new("f"), op.signature());
    let numbers = [1, 8, 16, 32, 64].map(Scalar::Int).into_iter().chain(Format::ALL.map(Scalar::Float));
    let all: Vec<Scalar> = numbers.chain([Scalar::POINTER]).collect();
    let (mut elements, counts) = (FxHashMap::default(), [0; 4].map(|_| *random.pick(&[1, 2, 4, 8, 16])));
    let mut types = Vec::new();
    for slot in signature.args.iter().chain(signature.results) {
        let admitted: Vec<Scalar> = all.iter().copied().filter(|it| slot.kind.admits(*it)).collect();
        let element = *elements.entry(slot.element).or_insert(*random.pick(&admitted));
        types.push(match slot.shape {
            Shape::Vector(number) => Type::Vector(counts[number as usize], element),
            Shape::ScalarOrVector(number) if counts[number as usize] > 1 => {
                Type::Vector(counts[number as usize], element)
            }
            _ => element.into(),
        });
    }
    let ty = match &types[signature.args.len()..] {
        [] => Type::Void,
        [only] => only.clone(),
        both => Type::structure(both.to_vec()),
    };
    let operand = |(slot, ty): (&Slot, Type)| match slot.immediate {
        true => Constant::int(ty, *random.pick(&[0, 1, 2, 8, 16])).into(),
        false => function.add_param(format!("a{}", function.params.len()), ty),
    };
    let mut inst = Inst::new(op, ty, signature.args.iter().zip(types).map(operand).collect());
    inst.flags = op.flags().each().filter(|_| random.below(4) == 0).fold(Flags::NONE, |all, flag| all | flag);
    inst.pointee = if op == Op::Gep { Type::int(16) } else { Type::Void };
    if op.has_predicate() {
        inst.predicate = random.choose(Predicate::all(function.params[0].ty.format().is_some()))?;
    }
    function.check(&inst).ok()?;
    let result = function.push(inst);
    if *function.type_of(&result) != Type::Void {
        function.set_result(result);
    }
    Some(function)
}

/// `function` twice, with constants for its numbers. Those of the second refine those of the first.
fn on_refined_operands(function: &Function, input: &Input, random: &mut Random) -> [Function; 2] {
    let mut sides = [function.clone(), function.clone()];
    for (index, (param, values)) in function.params.iter().zip(&input.args).enumerate() {
        let choices = |value: &Value| {
            let Value::Lane(Lane::Bits(bits)) = value else { return None };
            // Small numbers are the ones that index something.
            let small = Bits::new(bits.width(), random.below(4) as u64);
            let plain = &Lane::Bits(random.pick(&[bits.clone(), small]).clone());
            let mut ranks = [0; 2].map(|_| random.below(5).min(2));
            ranks.sort_unstable();
            Some(ranks.map(|rank| [&Lane::Poison, &Lane::Undef, plain][rank].clone()))
        };
        let Some(lanes) = values.iter().map(choices).collect::<Option<Vec<_>>>() else { continue };
        for (side, function) in sides.iter_mut().enumerate().filter(|_| !param.ty.is_pointer()) {
            let constant = Constant::new(param.ty.clone(), lanes.iter().map(|lanes| lanes[side].clone()));
            let uses = function.operands_mut().filter(|operand| **operand == Operand::Param(index));
            uses.for_each(|operand| *operand = constant.clone().into());
        }
    }
    sides
}

/// An operation is tried until so many tries have held. Most tries of a division have undefined behaviour.
const LEAST_HELD: usize = 30;
const MOST_TRIES: usize = 10_000;

/// Whether `function`, which is one operation, gives a refined result for some operands and others that refine them.
fn try_on_refined_operands(mut function: Function, random: &mut Random) -> Result<bool, String> {
    let (op, (_, mut options)) = (function.body[0].op, any_reading(random));
    options.target = options.target.filter(|target| target.has(op));
    let flushes = *random.pick(&[DenormalMode::KEPT, DenormalMode::FLUSHED]);
    Format::ALL.into_iter().for_each(|format| *function.mode.denormals_mut(format) = flushes);
    let input = Inputs::new(&[&function], Values::Plain).draw(random);
    let [before, after] = on_refined_operands(&function, &input, random);
    match judge(&before, &after, &input, &options, Stance::ForProof) {
        Ok(Outcome::Fails(mismatch)) => Err(format!("{mismatch:?} {options:?}\n{}", ll::print(&[&before, &after], 22))),
        Ok(outcome) => Ok(outcome == Outcome::Holds),
        Err(error) if error.kind == ErrorKind::Unsupported => Ok(false),
        Err(error) => Err(format!("{error}\n{}", ll::print(&[&before, &after], 22))),
    }
}

#[test]
fn every_row_gives_a_refined_result_for_refined_operands() {
    let (mut wrong, mut untried) = (Vec::new(), Vec::new());
    for (number, row) in laneproof_ir::row::all().enumerate() {
        let (mut random, mut held) = (Random::for_case(4, number as u64), 0);
        // An outcome may stay undecided where many lanes are undef.
        for _ in 0..40 {
            let form = [0; 3].map(|_| random.pick(&row.forms)).into_iter().min_by_key(|it| it.result.width()).unwrap();
            let function = form.example(row, |count| random.below(count as usize) as u64).at_vscale(1).unwrap();
            match try_on_refined_operands(function, &mut random) {
                Ok(holds) => held += usize::from(holds),
                Err(failure) => wrong.push(failure),
            }
            if held == 4 {
                break;
            }
        }
        untried.extend((held < 4).then_some((&row.name, held)));
    }
    assert!(wrong.is_empty() && untried.is_empty(), "{}\nand held too seldom: {untried:?}", wrong.join("\n"));
}

/// What taking a tail off rests on, with the after side as a target runs it.
#[test]
fn refined_operands_give_a_refined_result() {
    let (mut wrong, mut untried) = (Vec::new(), Vec::new());
    // Two that are left out take aggregates, and only move their lanes. The third only passes its pointer on.
    for op in Op::ALL
        .iter()
        .copied()
        .filter(|op| !matches!(op, Op::ExtractValue | Op::InsertValue | Op::AddrSpaceCast) && !op.needs_a_module())
    {
        let (mut random, mut held, mut failed) =
            (Random::for_case(3, Op::ALL.iter().take_while(|other| **other != op).count() as u64), 0, None);
        let functions: Vec<Function> = (0..20_000).filter_map(|_| one_operation(op, &mut random)).take(60).collect();
        if functions.is_empty() {
            untried.push((op.name(), 0));
            continue;
        }
        // The exceptions must be shown to be needed, which takes rare operands.
        let is_kept = functions[0].body[0].keeps_refinement();
        for (tries, function) in functions.iter().cloned().cycle().take(MOST_TRIES).enumerate() {
            if held >= LEAST_HELD && tries >= if is_kept { 60 } else { 2000 } {
                break;
            }
            match try_on_refined_operands(function, &mut random) {
                Ok(holds) => held += usize::from(holds),
                Err(failure) => failed = Some(failure),
            }
        }
        untried.extend((held < LEAST_HELD).then(|| (op.name(), held)));
        wrong.extend((is_kept != failed.is_none()).then(|| format!("{op:?}: {failed:?}")));
    }
    assert!(wrong.is_empty() && untried.is_empty(), "{wrong:#?}, and held too seldom: {untried:?}");
}

/// `verify` samples the whole pair before it takes a tail off, so it refutes most wrong pairs whatever the heads say.
#[test]
fn a_pair_whose_heads_are_proved_is_not_refuted() {
    let (budget, mut proved) = (Budget::new(Duration::from_secs(1)), 0);
    let cases = 700;
    for case in 0..cases {
        let mut random = Random::for_case(2, case);
        let (settings, options) = any_reading(&mut random);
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
