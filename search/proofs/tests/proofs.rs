//! Proves each Rust combine on every instance up to a small size, and runs the `verifier` fuzz target from a seed.

use laneproof_combines::{ChainToShuffle, Combine, Combiner, DropCanonicalize, ShuffleToExtend};
use laneproof_generator::Random;
use laneproof_interp::Options;
use laneproof_ir::{Bits, Constant, Format, Function, Inst, Lane, Op, Operand, Scalar, Target, Type, class};
use laneproof_search::pair_text;
use laneproof_search_proofs::{Agreement, Pair};
use laneproof_verifier::{Budget, Verdict, verify};
use std::time::Duration;

/// Proves what `combine` makes of each program, and returns how many it changed.
fn prove_all(
    combine: impl Combine + 'static,
    programs: impl IntoIterator<Item = (Function, Option<&'static Target>)>,
) -> usize {
    let (combiner, budget) = (Combiner::new().with(combine), Budget::new(Duration::from_secs(120)));
    let mut changed = 0;
    for (before, target) in programs {
        let combined = combiner.run(&before, target).unwrap();
        if !combined.steps.is_empty() {
            let mut options = Options::default();
            options.target = target;
            let verdict = verify(&before, &combined.function, &options, &budget).verdict;
            assert!(
                matches!(verdict, Verdict::Proved),
                "{}\n{verdict:?}",
                pair_text(&before, &combined.function, target)
            );
            changed += 1;
        }
    }
    println!("{changed} proved");
    changed
}

/// Every list of `length` numbers below `base`.
fn lists(base: usize, length: u32) -> impl Iterator<Item = Vec<usize>> {
    (0..base.pow(length)).map(move |number| (0..length).map(|place| number / base.pow(place) % base).collect())
}

fn apply(function: &mut Function, op: Op, args: Vec<Operand>) -> Operand {
    let types: Vec<&Type> = args.iter().map(|arg| function.type_of(arg)).collect();
    let ty = op.signature().infer(&types).unwrap();
    function.push(Inst::new(op, ty, args))
}

fn returning(mut function: Function, value: Operand) -> Function {
    function.set_result(value);
    function.remove_dead_code();
    function
}

fn target(name: &str) -> Option<&'static Target> {
    Some(Target::parse(name).unwrap())
}

/// Each mask of two or four entries over two `<4 x i8>`, for both shuffles and byte orders, beside five operands.
#[test]
fn shuffle_to_extend_holds_up_to_four_lanes() {
    let ty = Type::Vector(4, Scalar::Int(8));
    let program = |mask: &[usize], op: Op, other: usize| {
        let mut function = Function::new("f");
        let (a, b) = (function.add_param("a", ty.clone()), function.add_param("b", ty.clone()));
        let half_zero = Constant::new(ty.clone(), [0, -1, 0, -1].map(|lane| Lane::Bits(Bits::signed(8, lane))));
        let others = [
            apply(&mut function, Op::And, vec![b.clone(), half_zero.into()]),
            b,
            Constant::int(ty.clone(), 0).into(),
            Constant::splat(ty.clone(), Lane::Undef).into(),
            Constant::splat(ty.clone(), Lane::Poison).into(),
        ];
        let mask = Constant::mask(mask.iter().map(|entry| (*entry < 8).then_some(*entry as u32)));
        let shuffle = apply(&mut function, op, vec![a, others[other].clone(), mask.into()]);
        returning(function, shuffle)
    };
    let mut changed = 0;
    for (op, name) in
        [Op::ShuffleVector, Op::VectorShuffle].into_iter().flat_map(|op| [(op, "x86_64"), (op, "aarch64_be")])
    {
        let masks = lists(9, 2).chain(lists(9, 4));
        let programs = masks.flat_map(|mask| (0..5).map(move |other| (program(&mask, op, other), target(name))));
        changed += prove_all(ShuffleToExtend, programs);
    }
    assert_eq!(changed, 3966);
}

/// Each chain of up to three inserts into `<2 x i8>`, from four bases. An index is 0, 1 or out of range, and a
/// scalar is such a lane of one of two vectors, a number or undef.
#[test]
fn chain_to_shuffle_holds_up_to_three_links() {
    let (ty, scalar) = (Type::Vector(2, Scalar::Int(8)), Type::int(8));
    let index = |lane: usize| Operand::from(Constant::int(Type::int(32), lane as i64));
    let program = |links: &[usize], base: usize| {
        let mut function = Function::new("f");
        let vectors = ["a", "b"].map(|name| function.add_param(name, ty.clone()));
        let constants = [Lane::Bits(Bits::zero(8)), Lane::Undef, Lane::Poison];
        let mut vector =
            constants.get(base).map_or(vectors[0].clone(), |lane| Constant::splat(ty.clone(), lane.clone()).into());
        for link in links {
            let lane = match link / 3 {
                pick @ 0..5 => {
                    apply(&mut function, Op::ExtractElement, vec![vectors[pick / 3].clone(), index(pick % 3)])
                }
                5 => Constant::int(scalar.clone(), 7).into(),
                _ => Constant::splat(scalar.clone(), Lane::Undef).into(),
            };
            vector = apply(&mut function, Op::InsertElement, vec![vector, lane, index(link % 3)]);
        }
        (returning(function, vector), None)
    };
    let chains = (1..=3).flat_map(|length| lists(21, length));
    assert_eq!(
        prove_all(ChainToShuffle, chains.flat_map(|links| (0..4).map(move |base| program(&links, base)))),
        34_020
    );
}

/// `fcanonicalize` in `half` of a leaf or of one operation on leaves, on one target of each kind in every mode.
/// A leaf is a parameter, a canonical value, undef, a number, a denormal or a signaling NaN. The canonical value is
/// an `fptrunc`, but a parameter with `nofpclass` where there are two leaves, on which the solver takes too long.
#[test]
fn drop_canonicalize_holds_to_depth_two() {
    use Op::*;
    let ty = Type::from(Scalar::Float(Format::Half));
    let program = |op: Op, leaves: &[usize]| {
        let mut function = Function::new("f");
        let mut args: Vec<Operand> = (op == Select).then(|| function.add_param("c", Type::BOOL)).into_iter().collect();
        for (leaf, name) in leaves.iter().zip(["a", "b"]) {
            args.push(match *leaf {
                0 => function.add_param(name, ty.clone()),
                1 if leaves.len() > 1 => {
                    let canonical = function.add_param(name, ty.clone());
                    function.params.last_mut().unwrap().attrs.nofpclass = class::SIGNALING_NAN | class::DENORMAL;
                    canonical
                }
                1 => {
                    let wide = function.add_param(name, Scalar::Float(Format::Single).into());
                    function.push(Inst::new(FPTrunc, ty.clone(), vec![wide]))
                }
                2 => Constant::splat(ty.clone(), Lane::Undef).into(),
                leaf => Constant::int(ty.clone(), [0x3c00, 0x0001, 0x7c01][leaf - 3]).into(),
            });
        }
        let value = if op == Copy { args.remove(0) } else { apply(&mut function, op, args) };
        let canonical = apply(&mut function, Canonicalize, vec![value]);
        returning(function, canonical)
    };
    let unary = [Copy, FNeg, FAbs, Freeze, Clamp].map(|op| (op, lists(6, 1)));
    let binary = [CopySign, Select, MinNum, FMinNumIeee, X86Min].map(|op| (op, lists(6, 2)));
    let forms = unary.into_iter().chain(binary).chain([(Canonicalize, lists(1, 1))]);
    let forms: Vec<(Op, Function)> =
        forms.flat_map(|(op, lists)| lists.map(move |leaves| (op, program(op, &leaves)))).collect();
    let mut programs = Vec::new();
    for target in ["x86_64", "aarch64", "amdgcn:gfx8", "amdgcn:gfx9", "intel-gpu"].map(target).into_iter().chain([None])
    {
        let has = |op: Op| target.map_or(!op.is_target_specific(), |target| target.has(op));
        for mode in target.map_or(vec![Default::default()], |target| target.modes_for(&[Format::Half])) {
            // Only clamp reads the DX10 bit.
            for (_, form) in forms.iter().filter(|(op, _)| has(*op) && (mode.dx10_clamp || *op == Clamp)) {
                let mut function = form.clone();
                function.mode = mode;
                programs.push((function, target));
            }
        }
    }
    assert_eq!(prove_all(DropCanonicalize, programs), 1260);
}

#[test]
fn the_verifier_agrees_with_the_interpreter() {
    let agreements: Vec<_> =
        (0..300).map(|index| Pair::draw(&mut Random::for_case(1, index)).check().unwrap()).collect();
    assert!(agreements.contains(&Agreement::Proved) && agreements.contains(&Agreement::Refuted));
}
