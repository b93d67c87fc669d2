//! The primitives exist four times: on single values, on batches, as circuits, and in Z3. These tests hold them together, and
//! check that no rewrite of the term graph changes a value.

use crate::smt::{Answer, Solver};
use crate::{circuit, lift};
use laneproof_generator::Random;
use laneproof_interp::engine::{Sampler, enumerate};
use laneproof_ir::{Bits, Format, class};
use laneproof_term::{Batch, FloatOp, Graph, Prim, Rewrites, Role, Roles, Rounding, Term};
use std::time::{Duration, Instant};

const WIDTHS: [u32; 14] = [1, 2, 3, 7, 8, 16, 24, 32, 33, 63, 64, 65, 128, 1024];
const BINARY: [Prim; 13] = {
    use Prim::*;
    [And, Or, Xor, Add, Sub, Mul, UDiv, URem, SDiv, SRem, Shl, LShr, AShr]
};

fn solver() -> Solver<'static> {
    Solver { deadline: Instant::now() + Duration::from_secs(600), dump: None }
}

fn opaque(g: &Graph, formula: Term) -> Term {
    crate::opaque::weakened(g, formula, true).formula
}

fn sampled(g: &Graph, roots: &[Term], rows: usize) -> Batch {
    let mut batch = Batch::new(g, roots, rows);
    Sampler::new(g, roots).fill(g, &mut batch, Roles::ALL);
    batch.run(rows, &|_, _, _| 0);
    batch
}

fn check(prim: Prim, width: u32, arg_widths: &[u32]) {
    let g = &Graph::new(false);
    let fresh = |width: &u32| g.fresh(Role::Input, *width);
    let mut args: Vec<Term> = arg_widths.iter().map(fresh).collect();
    if let Prim::Float(FloatOp::Scale, format, _) = prim {
        args[1] = g.resize(true, g.fresh(Role::Input, format.exponent_bits() + 1), 16);
    }
    let result = g.apply(prim, width, &args);
    let batch = sampled(g, &[&args[..], &[result]].concat(), 600);
    let mut disagreements = Vec::new();
    for row in 0..batch.rows() {
        let values: Vec<Term> = args.iter().map(|arg| g.constant(&batch.get(*arg, row))).collect();
        let folded = g.apply(prim, width, &values);
        assert_eq!(
            g.value(folded),
            Some(batch.get(result, row)),
            "{prim:?} of {:?}",
            values.iter().map(|value| g.value(*value)).collect::<Vec<_>>()
        );
        if row < 20 && width <= 128 {
            let is_row = g.all(args.iter().zip(&values).map(|(arg, value)| g.eq(*arg, *value)));
            for (claim, holds) in [(g.eq(result, folded), true), (g.ne(result, folded), false)] {
                let found = circuit::satisfy(g, g.and(is_row, claim), solver().deadline);
                let is_simple = !matches!(prim, Prim::Float(..)) && !BINARY[5..].contains(&prim);
                assert!(found.map_or(!is_simple, |it| it.is_some() == holds), "the circuit of {prim:?} on row {row}");
            }
        }
        disagreements.extend((row < 100).then(|| g.ne(g.unfolded(prim, width, &values), folded)));
    }
    assert!(
        matches!(solver().satisfy(g, g.any(disagreements), 0), Answer::Unsatisfiable),
        "Z3 differs on {prim:?} of {arg_widths:?}"
    );
}

#[test]
fn integer_primitives_equal_z3s() {
    for width in WIDTHS {
        BINARY.into_iter().for_each(|prim| check(prim, width, &[width; 2]));
        [Prim::Eq, Prim::Ult, Prim::Slt].into_iter().for_each(|prim| check(prim, 1, &[width; 2]));
        check(Prim::Not, width, &[width]);
        check(Prim::Ite, width, &[1, width, width]);
        for other in [1, 5, 32] {
            check(Prim::Concat, width + other, &[width, other]);
            check(Prim::SignExtend, width + other, &[width]);
            check(Prim::Extract(other / 2), width, &[width + other]);
        }
    }
}

#[test]
fn float_primitives_equal_z3s() {
    use FloatOp::*;
    for (format, width) in Format::ALL.map(|format| (format, format.width())) {
        let float = |op, rounding, args: &[u32]| check(Prim::Float(op, format, rounding), width, args);
        for rounding in [Rounding::NearestEven, Rounding::TowardZero, Rounding::Up, Rounding::Down] {
            [Add, Mul, Div].into_iter().for_each(|op| float(op, rounding, &[width; 2]));
            float(Fma, rounding, &[width; 3]);
            float(Scale, rounding, &[width, 16]);
            float(ToIntegral, rounding, &[width]);
            Format::ALL
                .into_iter()
                .filter(|from| *from != format)
                .for_each(|from| float(Convert(from), rounding, &[from.width()]));
        }
        float(ToIntegral, Rounding::NearestAway, &[width]);
        float(Sqrt, Rounding::NearestEven, &[width]);
        float(Rem, Rounding::NearestEven, &[width; 2]);
        WIDTHS.into_iter().for_each(|from| {
            [FromSigned, FromUnsigned].into_iter().for_each(|op| float(op, Rounding::NearestEven, &[from]))
        });
    }
}

/// The same random terms, whatever the graph.
fn random_terms(g: &Graph, seed: u64) -> (Vec<Term>, Vec<Term>) {
    let random = &mut Random::from_seed(seed);
    let width = [1, 3, 4, 8, 16][seed as usize % 5];
    let vars: Vec<Term> = (0..3).map(|_| g.fresh(Role::Input, width)).collect();
    let mut terms = vars.clone();
    for _ in 0..24 {
        let [a, b, c] = [0; 3].map(|_| match random.below(4) {
            0 => g.word(width, [0, 1, 8, 0xff, u64::MAX, 1 << (width - 1), random.word()][random.below(7)]),
            _ => terms[terms.len() - 1 - random.below(terms.len().min(6))],
        });
        let low = random.below(width as usize + 1) as u32;
        terms.push(match random.below(12) {
            10 => g.extract(g.concat(g.like(a, 0), g.concat(a, g.like(a, 0))), low + low % 2 * width, width),
            11 => {
                let half =
                    |low| g.ite(g.sign(c), g.extract(a, low, width.div_ceil(2)), g.extract(b, low, width.div_ceil(2)));
                g.extract(g.concat(half(width / 2), half(0)), 0, width)
            }
            0 => g.not(a),
            1 => g.extract(g.concat(a, b), low, width),
            2 => g.extract(g.resize(true, a, 2 * width), low, width),
            3 => g.ite(g.bit(c, low % width), a, b),
            4 | 5 => g.ite(g.apply([Prim::Eq, Prim::Ult, Prim::Slt][random.below(3)], 1, &[a, b]), c, g.not(c)),
            _ => g.apply(BINARY[random.below(BINARY.len())], width, &[a, b]),
        });
    }
    (vars, terms)
}

#[test]
fn rewrites_keep_values() {
    for seed in 0..4000 {
        let [plain, simple] = [false, true].map(|simplifies| {
            let g = &Graph::new(simplifies);
            let (vars, terms) = random_terms(g, seed);
            let (mut batch, mut random) = (Batch::new(g, &terms, 64), Random::from_seed(seed));
            vars.iter()
                .for_each(|var| (0..64).for_each(|row| batch.set(*var, row, &Bits::new(g.width(*var), random.word()))));
            batch.run(64, &|_, _, _| 0);
            terms.iter().map(|term| batch.words(*term).to_vec()).collect::<Vec<_>>()
        });
        assert_eq!(plain, simple, "seed {seed}");
    }
}

#[test]
fn circuits_decide_as_enumeration_does() {
    let (mut decided, mut changed) = ([0; 2], 0);
    for seed in 0..3000 {
        let g = &Graph::new(seed % 2 == 0);
        let (vars, terms) = random_terms(g, seed);
        let formula = g.all(terms[18..].chunks(3).map(|it| g.xor(g.eq(it[0], it[1]), g.ult(it[2], it[0]))));
        let simpler = lift::lifted(g, formula);
        let batch = sampled(g, &[formula, simpler], 256);
        assert_eq!(batch.words(formula), batch.words(simpler), "seed {seed}");
        changed += usize::from(simpler != formula);
        let Some(found) = circuit::satisfy(g, formula, solver().deadline) else { continue };
        decided[usize::from(found.is_some())] += 1;
        match found {
            Some(values) => {
                let value = |var| values.get(&var).map_or(g.like(var, 0), |bits| g.constant(bits));
                assert_eq!(
                    g.substitute(formula, Roles::ALL, &mut Rewrites::default(), value),
                    Term::TRUE,
                    "seed {seed}"
                );
            }
            None if g.width(vars[0]) <= 4 => assert_eq!(enumerate(g, g.not(formula)), None, "seed {seed}"),
            None => assert!(!batch.words(formula).contains(&1), "seed {seed}"),
        }
    }
    assert!(decided.iter().all(|count| *count > 100) && changed > 100, "{decided:?} {changed}");
}

#[test]
fn arithmetic_on_halves_in_a_float_keeps_its_value() {
    let (half, single, nearest) = (Format::Half, Format::Single, Rounding::NearestEven);
    let [plain, simple] = [false, true].map(|simplifies| {
        let g = &Graph::new(simplifies);
        let vars = [0; 2].map(|_| g.fresh(Role::Input, 16));
        let [a, b] = vars.map(|var| g.arithmetic(FloatOp::Convert(half), single, nearest, &[var]));
        let mut results = vec![g.arithmetic(FloatOp::Sqrt, single, nearest, &[a])];
        for other in [b, g.negated(b), g.float_constant(single, 3.0), g.float_constant(single, 0.1)] {
            results.extend(
                [FloatOp::Add, FloatOp::Mul, FloatOp::Div].map(|op| g.arithmetic(op, single, nearest, &[a, other])),
            );
        }
        let seen = |wide: Term| {
            let narrow = g.arithmetic(FloatOp::Convert(single), half, nearest, &[wide]);
            [g.ite(g.is_nan(half, narrow), g.like(narrow, -1), narrow), g.is_denormal(single, wide)]
        };
        let roots: Vec<Term> = results.into_iter().flat_map(seen).collect();
        let (mut batch, mut random) = (Batch::new(g, &roots, 1 << 16), Random::from_seed(0));
        (0..).zip(batch.words_mut(vars[0]).unwrap()).for_each(|(row, word)| *word = row);
        batch.words_mut(vars[1]).unwrap().fill_with(|| random.word() >> 48);
        batch.run(1 << 16, &|_, _, _| 0);
        (roots.iter().map(|root| batch.words(*root).to_vec()).collect::<Vec<_>>(), roots.contains(&Term::FALSE))
    });
    assert!(plain.0 == simple.0 && simple.1);
}

#[test]
fn the_first_nan_is_the_same_in_a_batch() {
    for format in Format::ALL {
        let g = &Graph::new(true);
        let [a, b] = [0; 2].map(|_| g.fresh(Role::Input, format.width()));
        let step = |op, args: &[Term]| {
            let numbers: Vec<Term> = args.iter().map(|arg| g.numeric(format, *arg)).collect();
            let nan = g.first_nan(format, args, format.quiet_nan() | format.sign_mask());
            g.with_nan(format, g.arithmetic(op, format, Rounding::NearestEven, &numbers), nan)
        };
        let product = step(FloatOp::Mul, &[a, b]);
        let results = [product, step(FloatOp::Add, &[b, product]), step(FloatOp::Sqrt, &[product])];
        let batch = sampled(g, &[&[a, b], &results[..]].concat(), 1000);
        for (result, row) in results.into_iter().flat_map(|result| (0..batch.rows()).map(move |row| (result, row))) {
            assert_eq!(batch.words(result)[row], folded(g, result, &batch, row), "{format:?}");
        }
    }
}

/// `term` on one row, by folding constants, which shares no code with batches.
fn folded(g: &Graph, term: Term, batch: &Batch, row: usize) -> u64 {
    let value = g.substitute(term, Roles::ALL, &mut Rewrites::default(), |var| g.constant(&batch.get(var, row)));
    g.value(value).unwrap().low_word()
}

/// Floats as the operations build them.
fn random_floats(g: &Graph, format: Format, random: &mut Random) -> Vec<Term> {
    let mut terms: Vec<Term> = (0..3).map(|_| g.fresh(Role::Input, format.width())).collect();
    let [nan, signaling] = [format.quiet_nan(), format.infinity() | 1].map(|bits| g.word(format.width(), bits));
    for _ in 0..10 {
        let [a, b, c] = [0; 3].map(|_| terms[terms.len() - 1 - random.below(terms.len().min(4))]);
        let (op, count) = *random.pick(&[(FloatOp::Add, 2), (FloatOp::Mul, 2), (FloatOp::Div, 2), (FloatOp::Fma, 3)]);
        let some_nan = g.ite(g.sign(c), g.ite(g.is_nan(format, a), g.quieted(format, a), signaling), nan);
        let last = *random.pick(&[c, c, g.sign_bit(format.width()), g.like(c, 0)]);
        terms.push(match random.below(7) {
            0 => *random.pick(&[g.negated(a), g.absolute(a), g.with_sign(g.sign(b), a)]),
            1 => g.ite(g.is_signaling(format, *random.pick(&[a, b])), *random.pick(&[nan, signaling, c]), a),
            2 => g.ite(g.sign(c), a, b),
            3 => g.with_nan(format, g.ite(g.is_signaling(format, a), nan, a), some_nan),
            _ => {
                let args = &[a, b, last][..count];
                let result = g.arithmetic(op, format, Rounding::NearestEven, args);
                let plain = g.unfolded(Prim::Float(op, format, Rounding::NearestEven), format.width(), args);
                let (batch, is_nan) = (sampled(g, &[plain], 8), |bits| format.classify(bits) & class::NAN != 0);
                for [ours, theirs] in (0..8).map(|row| [result, plain].map(|term| folded(g, term, &batch, row))) {
                    assert!(ours == theirs || is_nan(ours) && is_nan(theirs), "{op:?}: {ours:x} for {theirs:x}");
                }
                g.with_nan(format, result, some_nan)
            }
        });
    }
    terms
}

#[test]
fn questions_about_floats_agree_with_their_bits() {
    for seed in 0..300 {
        let (g, format) = (&Graph::new(true), Format::ALL[seed as usize % 4]);
        let floats = random_floats(g, format, &mut Random::from_seed(seed));
        let questions = |a: &Term| [*a, g.is_nan(format, *a), g.is_signaling(format, *a), g.numeric(format, *a)];
        let terms: Vec<[Term; 4]> = floats.iter().map(questions).collect();
        let batch = sampled(g, &terms.concat(), 24);
        for (terms, row) in terms.iter().flat_map(|terms| (0..batch.rows()).map(move |row| (terms, row))) {
            let values @ [bits, is_nan, is_signaling, number] = terms.map(|term| folded(g, term, &batch, row));
            assert_eq!(values, terms.map(|term| batch.words(term)[row]), "seed {seed}");
            let is_in = |bits, classes| u64::from(format.classify(bits) & classes != 0);
            assert_eq!(
                [is_nan, is_signaling],
                [class::NAN, class::SIGNALING_NAN].map(|it| is_in(bits, it)),
                "seed {seed}"
            );
            assert!(number == bits || is_nan & is_in(number, class::NAN) == 1, "seed {seed}");
        }
    }
}

/// Whatever real arithmetic does with `inputs`, the opaque form must be able to do too.
fn opaque_form_allows(g: &Graph, inputs: &[Term], results: &[Term]) {
    let batch = sampled(g, results, 150);
    for row in 0..batch.rows() {
        let as_it_is = |term: Term| g.constant(&batch.get(term, row));
        let weaker = opaque(g, g.all(results.iter().map(|result| g.eq(*result, as_it_is(*result)))));
        let fixed = |var| if inputs.contains(&var) { as_it_is(var) } else { var };
        let weaker = g.substitute(weaker, Roles::ALL, &mut Rewrites::default(), fixed);
        assert!(
            matches!(solver().satisfy(g, weaker, 0), Answer::Satisfiable(_)),
            "{:?} of {:?}",
            g.node(results[0]).prim,
            inputs.iter().map(|var| batch.try_get(*var, row)).collect::<Vec<_>>()
        );
    }
}

#[test]
fn opaque_arithmetic_allows_the_real_results() {
    use FloatOp::*;
    let format = Format::Half;
    let ops =
        [(Add, 2), (Mul, 2), (Div, 2), (Fma, 3), (Sqrt, 1), (ToIntegral, 1), (Scale, 2), (Convert(Format::BFloat), 1)];
    for (op, count) in ops {
        for rounding in [Rounding::NearestEven, Rounding::TowardZero, Rounding::Down] {
            let g = &Graph::new(true);
            let inputs @ [a, b, c] = [0; 3].map(|_| g.fresh(Role::Input, 16));
            let (minus, two) = (|term| g.negated(term), g.float_constant(format, 2.0));
            let operands = [
                [a, b, c],
                [b, a, c],
                [a, a, c],
                [minus(a), b, c],
                [minus(a), minus(b), c],
                [a, b, minus(c)],
                [a, two, c],
            ];
            let result = |mut args: [Term; 3]| {
                if op == Scale {
                    args[1] = g.resize(true, g.extract(args[1], 0, 6), 16);
                }
                g.apply(Prim::Float(op, format, rounding), 16, &args[..count])
            };
            opaque_form_allows(g, &inputs, &operands.map(result));
        }
    }
}

#[test]
fn opaque_limbs_allow_the_real_products() {
    let g = &Graph::new(true);
    let inputs @ [a, b] = [0; 2].map(|_| g.fresh(Role::Input, 64));
    let (low, high, wide) =
        (|term| g.extract(term, 0, 32), |term| g.extract(term, 32, 32), |term| g.resize(false, term, 64));
    let factors = [[a, b], [a, a], [low(b), high(a)], [wide(low(a)), wide(low(b))], [a, g.word(64, 0x1_0000_0007)]];
    opaque_form_allows(g, &inputs, &factors.map(|[x, y]| g.mul(x, y)));
}

/// An extension of a new input, with its sign changed or chosen; or a constant.
fn extended(g: &Graph, format: Format, inputs: &mut Vec<Term>, random: &mut Random) -> Term {
    let from = *random.pick(&[Format::Half, Format::BFloat, Format::Single]);
    let mut extend = |from: Format| {
        inputs.push(g.fresh(Role::Input, from.width()));
        let input = inputs[inputs.len() - 1];
        if from == format {
            input
        } else {
            g.arithmetic(FloatOp::Convert(from), format, Rounding::NearestEven, &[input])
        }
    };
    let (first, second) = (extend(from), extend(from));
    match random.below(8) {
        0 => g.negated(first),
        1 => g.absolute(first),
        2 => g.ite(g.bit(inputs[inputs.len() - 1], 0), first, second),
        3 => g.float_constant(format, *random.pick(&[0.0, -1.5, 0.1, 65504.0, 1e-7, 1e30])),
        _ => first,
    }
}

#[test]
fn narrowing_keeps_values() {
    for case in 0..400 {
        let build = |g: &Graph| {
            let (random, mut inputs) = (&mut Random::for_case(9, case), Vec::new());
            let format = *random.pick(&[Format::Single, Format::Double]);
            let to = *random.pick(&[Format::Half, Format::BFloat, Format::Single][..format.width() as usize / 32 + 1]);
            let [a, b] = [(); 2].map(|()| extended(g, format, &mut inputs, random));
            let op = *random.pick(&[
                FloatOp::Add,
                FloatOp::Mul,
                FloatOp::Div,
                FloatOp::Rem,
                FloatOp::Sqrt,
                FloatOp::ToIntegral,
            ]);
            let args = &[a, b][..if matches!(op, FloatOp::Sqrt | FloatOp::ToIntegral) { 1 } else { 2 }];
            let rounding = if op == FloatOp::ToIntegral { *random.pick(&Rounding::ALL) } else { Rounding::NearestEven };
            let result = g.arithmetic(op, format, rounding, args);
            let narrowed = [a, result, g.negated(result)].map(|wide| {
                let narrow = g.arithmetic(FloatOp::Convert(format), to, Rounding::NearestEven, &[wide]);
                g.ite(g.is_nan(to, narrow), g.like(narrow, -1), narrow)
            });
            let tests = [
                g.float_less(format, a, b),
                g.float_equal(format, a, result),
                g.is_infinite(format, a),
                g.is_float_zero(format, b),
            ];
            (inputs, [&narrowed[..], &tests].concat())
        };
        let graphs = [false, true].map(Graph::new);
        let [(inputs, plain), (own_inputs, rewritten)] = graphs.each_ref().map(build);
        let expected = sampled(&graphs[0], &[&inputs[..], &plain].concat(), 256);
        let mut batch = Batch::new(&graphs[1], &[&own_inputs[..], &rewritten].concat(), 256);
        for (own, input) in own_inputs.iter().zip(&inputs) {
            batch.words_mut(*own).unwrap().copy_from_slice(expected.words(*input));
        }
        batch.run(256, &|_, _, _| 0);
        for (place, (rewritten, plain)) in rewritten.iter().zip(&plain).enumerate() {
            assert_eq!(batch.words(*rewritten), expected.words(*plain), "result {place} of case {case}");
        }
    }
}
