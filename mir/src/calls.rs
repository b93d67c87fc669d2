//! Calls whose arguments travel in registers: of what the IR calls, and of the C library in place of an operation.

use crate::convention::Call;
use crate::frame::Frame;
use crate::text::objects::Object;
use crate::text::syntax::{Statement, Word};
use laneproof_ir::formula::number;
use laneproof_ir::{Attrs, CallSite, Callee, DenormalMode, Format, Inst, Op, Operand, Result, Scalar, Symbol, Type};
use std::sync::Arc;

type Parameters = [(Type, Attrs)];

/// The caller's side of a calling convention.
pub struct Calling {
    /// The `target-flags` of a callee that change only how it is reached.
    pub harmless_flags: &'static [&'static str],
    /// What a callee with these parameters finds in the registers.
    pub arguments: fn(&mut Frame, &Call, &Statement, &Parameters) -> Result<Vec<Operand>>,
    /// Puts a result, which is neither `void` nor poison, in its registers.
    pub set_result: fn(&mut Frame, &Call, &Operand, &Attrs) -> Result<()>,
}

/// The routines for `double` that are operations, with the number of their operands. Those for `float` end in `f`.
const LIBRARY: [(&str, Op, usize); 14] = [
    ("fmod", Op::FRem, 2),
    ("fma", Op::Fma, 3),
    ("sqrt", Op::Sqrt, 1),
    ("floor", Op::Floor, 1),
    ("ceil", Op::Ceil, 1),
    ("trunc", Op::FTrunc, 1),
    ("round", Op::Round, 1),
    ("roundeven", Op::RoundEven, 1),
    ("rint", Op::RoundEven, 1),
    ("nearbyint", Op::RoundEven, 1),
    // C lets these return either zero. They order the zeros, as it recommends and as the runtime does.
    ("fmin", Op::MinimumNum, 2),
    ("fmax", Op::MaximumNum, 2),
    ("fminimum", Op::Minimum, 2),
    ("fmaximum", Op::Maximum, 2),
];

const HALF: Scalar = Scalar::Float(Format::Half);
const SINGLE: Scalar = Scalar::Float(Format::Single);
const DOUBLE: Scalar = Scalar::Float(Format::Double);
const WIDE: Scalar = Scalar::Int(128);

/// The compiler's own routines, with their operands and result.
const HELPERS: [(&str, Op, &[Scalar], Scalar); 11] = [
    ("__extendhfsf2", Op::FPExt, &[HALF], SINGLE),
    ("__truncsfhf2", Op::FPTrunc, &[SINGLE], HALF),
    ("__truncdfhf2", Op::FPTrunc, &[DOUBLE], HALF),
    ("__floattisf", Op::SIToFP, &[WIDE], SINGLE),
    ("__floattidf", Op::SIToFP, &[WIDE], DOUBLE),
    ("__floatuntisf", Op::UIToFP, &[WIDE], SINGLE),
    ("__floatuntidf", Op::UIToFP, &[WIDE], DOUBLE),
    ("__divti3", Op::SDiv, &[WIDE; 2], WIDE),
    ("__udivti3", Op::UDiv, &[WIDE; 2], WIDE),
    ("__modti3", Op::SRem, &[WIDE; 2], WIDE),
    ("__umodti3", Op::URem, &[WIDE; 2], WIDE),
];

/// An instruction without its operands, and the types and attributes by which they and its result are passed.
struct Callable {
    inst: Inst,
    params: Vec<(Type, Attrs)>,
}

/// What all of the IR's calls of `name` have in common, if they promise the same.
fn as_in_ir(frame: &Frame, call: &Call, name: &str) -> Option<Callable> {
    let Symbol::Function(callee) = frame.builder.function.symbols.get(name)? else { return None };
    let bare = |inst: &Inst| {
        let mut bare = Inst::new(Op::Call, inst.ty.clone(), Vec::new());
        (bare.symbol, bare.arg_attrs) = (inst.symbol.clone(), inst.arg_attrs.clone());
        bare.call = inst.call.clone().map(|mut site: Box<CallSite>| {
            site.is_tail = false;
            site
        });
        bare
    };
    let mut calls = call.ir.body.iter().filter(|it| it.op == Op::Call && it.symbol.as_deref() == Some(name)).map(bare);
    let inst = calls.next().filter(|first| calls.all(|other| other == *first))?;
    let mut attrs = callee.params.iter().map(|(_, attrs)| attrs).chain(&inst.arg_attrs);
    let is_moved = |attrs: &Attrs| {
        let stays = |word: &String| ["signext", "zeroext"].contains(&&word[..]);
        attrs.byval.is_some() || attrs.sret.is_some() || !attrs.inert.iter().all(stays)
    };
    let is_plain = !callee.is_variadic && ["", "ccc", "fastcc"].contains(&&callee.convention[..]);
    (is_plain && !attrs.any(is_moved)).then(|| Callable { params: callee.params.clone(), inst })
}

fn stem_and_format(name: &str) -> (&str, Format) {
    name.strip_suffix('f').map_or((name, Format::Double), |stem| (stem, Format::Single))
}

/// A routine that is one operation. Nothing says what it does with a denormal in a mode that flushes.
fn as_operation(frame: &Frame, call: &Call, name: &str) -> Option<Callable> {
    let (stem, format) = stem_and_format(name);
    let of_library = LIBRARY.iter().find(|(own, ..)| *own == stem);
    let of_library = of_library.map(|(_, op, count)| (*op, vec![Scalar::Float(format); *count], Scalar::Float(format)));
    let helper = || HELPERS.iter().find(|(own, ..)| *own == name).map(|(_, op, from, to)| (*op, from.to_vec(), *to));
    let (op, params, result) = of_library.or_else(helper)?;
    let mut formats = params.iter().chain([&result]).filter_map(|lane| lane.format());
    formats.all(|format| frame.builder.function.mode.denormals(format) == DenormalMode::KEPT).then_some(())?;
    (!call.ir.is_strict).then_some(())?;
    let params = params.iter().map(|lane| ((*lane).into(), Attrs::default())).collect();
    Some(Callable { inst: Inst::new(op, result.into(), Vec::new()), params })
}

/// A function of the C library that stands for an intrinsic of the same name that the IR calls.
fn as_intrinsic(frame: &mut Frame, call: &Call, name: &str) -> Option<Callable> {
    let (stem, format) = stem_and_format(name);
    let ty = Type::from(Scalar::Float(format));
    let floats = |count| vec![(ty.clone(), Attrs::default()); count];
    let start = format!("llvm.{stem}.");
    let used = call.ir.body.iter().filter_map(|inst| inst.symbol.as_deref()).find(|it| it.starts_with(&start))?;
    let Symbol::Function(callee) = call.ir.symbols.get(used)? else { return None };
    callee.params.iter().all(|(own, _)| *own == callee.result).then_some(())?;
    let (params, symbol) = (floats(callee.params.len()), format!("{start}f{}", format.width()));
    let mut scalar: Callee = callee.clone();
    (scalar.params, scalar.result) = (params.clone(), ty.clone());
    Arc::make_mut(&mut frame.builder.function.symbols).insert(symbol[..].into(), Symbol::Function(scalar));
    let mut inst = Inst::new(Op::Call, ty, Vec::new());
    (inst.symbol, inst.call) = (Some(symbol.into()), Some(Box::default()));
    Some(Callable { inst, params })
}

/// An instruction that traps stands for `llvm.trap` where the IR calls that, and else for `unreachable`.
pub fn trap(frame: &mut Frame, call: &Call) -> Result<()> {
    let mut callees = call.ir.body.iter().filter_map(|inst| inst.symbol.as_deref());
    let inst = match callees.any(|name| name.starts_with("llvm.") && name.ends_with("trap")) {
        true => as_in_ir(frame, call, "llvm.trap").ok_or_else(|| frame.builder.unsupported("this trap"))?.inst,
        false => Inst::new(Op::Assume, Type::Void, vec![number(&Type::BOOL, 0)]),
    };
    frame.builder.push(inst).map(drop)
}

/// Appends the call of the callee `word`, and leaves nothing in the registers but its result.
pub fn make(frame: &mut Frame, call: &Call, calling: &Calling, statement: &Statement, word: &Word) -> Result<()> {
    let (flags, text) = word.target_flags();
    let callable = match (word.reference(), text.strip_prefix('&')) {
        _ if !flags.iter().all(|flag| calling.harmless_flags.contains(flag)) => None,
        (Some(it), _) if it.offset == 0 => match it.object {
            Object::Global(name) => as_in_ir(frame, call, &name),
            Object::Stack(_) | Object::FixedStack(_) | Object::Constant(_) => None,
        },
        (_, Some(name)) => as_in_ir(frame, call, name)
            .or_else(|| as_operation(frame, call, name))
            .or_else(|| as_intrinsic(frame, call, name)),
        _ => None,
    };
    let Callable { mut inst, params } =
        callable.ok_or_else(|| frame.builder.unsupported(format!("this call of {text}")))?;
    inst.args = (calling.arguments)(frame, call, statement, &params)?;
    let attrs = match inst.symbol.as_ref().and_then(|name| frame.builder.function.symbols.get(name)) {
        Some(Symbol::Function(callee)) => callee.result_attrs.clone(),
        _ => Attrs::default(),
    };
    // A call site alone may promise to extend its result.
    let sites = call.ir.body.iter().filter(|it| it.symbol.is_some() && it.symbol == inst.symbol);
    let attrs = sites.map(|it| &it.result_attrs).find(|it| !it.inert.is_empty()).unwrap_or(&attrs).clone();
    let (ty, result) = (inst.ty.clone(), frame.builder.push(inst)?);
    frame.registers = Default::default();
    if ty == Type::Void {
        return Ok(());
    }
    let frozen = frame.builder.push(Inst::new(Op::Freeze, ty, vec![result]))?;
    (calling.set_result)(frame, call, &frozen, &attrs)
}
