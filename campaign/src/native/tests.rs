//! Calls each routine of the runtime by name, and compares it with Rust's own arithmetic.

use super::*;
use crate::backend::{BackEnd, Halves, Machine};
use crate::compiler::{Compiler, Limits};
use laneproof_interp::Input;
use laneproof_ir::{Bits, Format, Lane, Type};

type Reference = Box<dyn Fn([u128; 3]) -> Option<u128>>;

struct Routine {
    name: String,
    result: Scalar,
    params: Vec<Scalar>,
    /// `None` where the result is unspecified.
    reference: Reference,
}

fn routine(
    name: &str,
    result: Scalar,
    params: &[Scalar],
    reference: impl Fn([u128; 3]) -> Option<u128> + 'static,
) -> Routine {
    Routine { name: name.into(), result, params: params.into(), reference: Box::new(reference) }
}

const HALF: Scalar = Scalar::Float(Format::Half);
const WIDE: Scalar = Scalar::Int(128);

macro_rules! routines_of {
    ($float:ident, $format:expr, $libm:literal, $rt:literal) => {{
        let ty = Scalar::Float($format);
        let read = |bits: u128| $float::from_bits(bits as _);
        let libm = |name: &str, count: usize, apply: fn($float, $float, $float) -> $float| {
            let reference = move |[x, y, z]: [u128; 3]| Some(apply(read(x), read(y), read(z)).to_bits().into());
            routine(&format!("{name}{}", $libm), ty, &[ty; 3][..count], reference)
        };
        let to_long = |name: &str, round: fn($float) -> $float| {
            let reference =
                move |[x, ..]: [u128; 3]| (read(x).abs() < 9e18).then(|| (round(read(x)) as i64 as u64).into());
            routine(&format!("{name}{}", $libm), Scalar::Int(64), &[ty], reference)
        };
        vec![
            libm("floor", 1, |x, _, _| x.floor()),
            libm("ceil", 1, |x, _, _| x.ceil()),
            libm("trunc", 1, |x, _, _| x.trunc()),
            libm("round", 1, |x, _, _| x.round()),
            libm("rint", 1, |x, _, _| x.round_ties_even()),
            libm("fmod", 2, |x, y, _| x % y),
            libm("fma", 3, |x, y, z| x.mul_add(y, z)),
            libm("fmin", 2, |x, y, _| if y.is_nan() || !x.is_nan() && x.total_cmp(&y).is_le() { x } else { y }),
            libm("fmaximum", 2, |x, y, _| if x.is_nan() || !y.is_nan() && x.total_cmp(&y).is_ge() { x } else { y }),
            to_long("lround", $float::round),
            to_long("llrint", $float::round_ties_even),
            routine(concat!("__floatti", $rt), ty, &[WIDE], |[n, ..]| Some((n as i128 as $float).to_bits().into())),
            routine(concat!("__floatunti", $rt), ty, &[WIDE], |[n, ..]| Some((n as $float).to_bits().into())),
            routine(concat!("__fix", $rt, "ti"), WIDE, &[ty], move |[x, ..]| {
                (read(x).abs() < 1.7e38).then(|| read(x) as i128 as u128)
            }),
            routine(concat!("__trunc", $rt, "hf2"), HALF, &[ty], move |[x, ..]| {
                Some(Format::Half.round(read(x).into()).into())
            }),
        ]
    }};
}

fn routines() -> Vec<Routine> {
    let single = Scalar::Float(Format::Single);
    let mut all = routines_of!(f32, Format::Single, "f", "sf");
    all.extend(routines_of!(f64, Format::Double, "", "df"));
    all.extend([
        routine("__extendhfsf2", single, &[HALF], |[x, ..]| {
            Some((Format::Half.widen(x as u64) as f32).to_bits().into())
        }),
        routine("ldexpf", single, &[single, Scalar::Int(32)], |[x, n, _]| {
            let scaled = f64::from(f32::from_bits(x as u32)) * 2f64.powi((n as i32).clamp(-400, 400));
            Some((scaled as f32).to_bits().into())
        }),
        routine("__udivti3", WIDE, &[WIDE; 2], |[a, b, _]| a.checked_div(b)),
        routine("__umodti3", WIDE, &[WIDE; 2], |[a, b, _]| a.checked_rem(b)),
        routine("__divti3", WIDE, &[WIDE; 2], |[a, b, _]| (a as i128).checked_div(b as i128).map(|n| n as u128)),
        routine("__modti3", WIDE, &[WIDE; 2], |[a, b, _]| (a as i128).checked_rem(b as i128).map(|n| n as u128)),
    ]);
    all
}

/// Has runs of equal bits and exponents near each edge, so that ties, cancellation and denormals are common.
fn draw(ty: Scalar, word: &mut impl FnMut() -> u64) -> u128 {
    let mut wide = || u128::from(word()) << 64 | u128::from(word());
    let mut bits = (wide() >> (wide() % 128)) << (wide() % 64);
    bits = if wide() % 2 == 0 { !bits } else { bits };
    if let Some(format) = ty.format() {
        let (top, fraction) = ((1 << format.exponent_bits()) - 1, format.fraction_bits());
        let spread = [1, 4, 64][(wide() % 3) as usize];
        let exponent =
            [0, top / 2, top / 2, top, top / 4, wide()][(wide() % 6) as usize].wrapping_add(wide() % spread) & top;
        bits = (wide() % 2) << (ty.width() - 1) | exponent << fraction | bits & ((1 << fraction) - 1);
    }
    bits & u128::MAX >> (128 - ty.width())
}

fn check_runtime(llc: &str, machine: &'static Machine, cases: usize) {
    let triple = machine.triple;
    let compiler = Compiler::new(&[llc.into(), format!("-mtriple={triple}")], Limits::default()).unwrap();
    let toolchain = Toolchain::new(machine, &compiler, triple).unwrap();
    let object = toolchain.call(&[], &["-filetype=obj"], "", 1).unwrap().unwrap();
    let unit =
        Unit { runtime: toolchain.runtime(&object), object, names: Names::default(), module_flags: String::new() };
    // The others have another signature on this machine, or `llc` does not call them there.
    let is_as_declared = |routine: &Routine| {
        (machine.pointer_bits == 64 || !routine.name.ends_with("ti3") && !routine.name.starts_with("lround"))
            && (unit.runtime.halves == Halves::AsArguments || !routine.name.contains("hf"))
    };
    let routines: Vec<Routine> = routines().into_iter().filter(is_as_declared).collect();
    let signature = |routine: &Routine| {
        let mut function = Function::new(&routine.name);
        routine.params.iter().for_each(|ty| drop(function.add_param("x", Type::Scalar(*ty))));
        function.set_result(laneproof_ir::Constant::splat(routine.result.into(), Lane::Poison).into());
        function
    };
    let functions: Vec<Function> = routines.iter().map(signature).collect();
    let rows: Vec<_> = functions.iter().map(Some).collect();
    let program = Linker::default().link(&toolchain, &unit, &rows, Style::Quick).unwrap().unwrap();
    let mut random = laneproof_generator::Random::from_seed(1);
    for (row, routine) in routines.iter().enumerate() {
        let mut operand = |index: usize| routine.params.get(index).map_or(0, |ty| draw(*ty, &mut || random.word()));
        let operands: Vec<[u128; 3]> = (0..cases).map(|_| std::array::from_fn(&mut operand)).collect();
        let bits = |ty: Scalar, value: u128| {
            Bits::new(64, (value >> 64) as u64).concat(&Bits::new(64, value as u64)).resize(ty.width())
        };
        let input = |values: &[u128; 3]| {
            Input::new(
                routine
                    .params
                    .iter()
                    .zip(values)
                    .map(|(ty, value)| vec![Lane::Bits(bits(*ty, *value)).into()])
                    .collect(),
                Vec::new(),
            )
        };
        let inputs: Vec<Input> = operands.iter().map(input).collect();
        let (observed, fault) = program.run(row, &functions[row], &inputs, &vec![Vec::new(); cases]).unwrap();
        assert_eq!(fault, None, "{}", routine.name);
        let is_nan = |bits: &Bits| routine.result.format().is_some_and(|format| format.is_nan(bits.low_word()));
        for (values, observation) in operands.iter().zip(observed) {
            let Some(expected) = (routine.reference)(*values).map(|value| bits(routine.result, value)) else {
                continue;
            };
            let obtained = &observation.lanes[0];
            assert!(
                *obtained == expected || is_nan(obtained) && is_nan(&expected),
                "{}({values:x?}) gave {obtained:x?}, not {expected:x?}",
                routine.name
            );
        }
    }
}

fn x86_64() -> &'static Machine {
    BackEnd::machines().find(|machine| machine.arch() == "x86_64").unwrap()
}

#[test]
fn routines_are_correctly_rounded() {
    check_runtime("llc-22", x86_64(), 100_000);
}

#[test]
fn routines_are_right_on_every_machine_and_in_an_old_release() {
    BackEnd::machines().for_each(|machine| check_runtime("llc-22", machine, 2000));
    check_runtime("llc-14", x86_64(), 2000);
}
