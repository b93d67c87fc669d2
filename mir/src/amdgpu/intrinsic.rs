//! An instruction whose effect is not modelled, read as a call of the intrinsic that it is selected for.
//!
//! The IR's own calls supply the name and the types, and the instruction supplies every operand. A proof then shows
//! that the instruction gets the operands of the call, whatever the hardware does with them.

use crate::address;
use crate::convention::leaf_values;
use laneproof_ir::formula::{Builder, bits_of, lane_width, number};
use laneproof_ir::{Function, Inst, Op, Operand, Result, Type, ll};
use rustc_hash::FxHashMap;

const PREFIX: &str = "llvm.amdgcn.";

#[derive(Clone)]
pub enum Argument {
    /// Bits, of which the parameter takes the first.
    Bits(Operand),
    Literal(i64),
}

/// A call of an intrinsic in the IR.
#[derive(Clone, Copy)]
pub struct Site<'f> {
    ir: &'f Function,
    inst: &'f Inst,
}

impl<'f> Site<'f> {
    /// Whether it calls `llvm.amdgcn.STEM`, with any types.
    pub fn is(&self, stem: &str) -> bool {
        let name = self.inst.symbol.as_deref().and_then(|name| name.strip_prefix(PREFIX));
        name.is_some_and(|name| ll::is_overload(name, stem))
    }

    pub fn params(&self) -> Vec<&'f Type> {
        self.inst.args.iter().map(|arg| self.ir.type_of(arg)).collect()
    }

    pub fn literal(&self, index: usize) -> Option<u64> {
        self.inst.immediate(index)
    }

    pub fn result(&self) -> &'f Type {
        &self.inst.ty
    }

    /// `None` if the arguments do not suit its parameters.
    fn operands(&self, builder: &mut Builder, arguments: Vec<Argument>) -> Result<Option<Vec<Operand>>> {
        let suits = |(argument, ty): (&Argument, &Type)| match argument {
            Argument::Bits(bits) => builder.ty(bits).width() >= ty.width(),
            Argument::Literal(_) => true,
        };
        if arguments.len() != self.inst.args.len() || !arguments.iter().zip(self.params()).all(suits) {
            return Ok(None);
        }
        let operand = |(argument, ty): (Argument, &Type)| match argument {
            Argument::Literal(value) => Ok(number(ty, value)),
            Argument::Bits(bits) => {
                let bits = builder.slice(&bits, 0, ty)?;
                if ty.is_pointer() { address::pointer(builder, &bits, ty) } else { builder.cast(&bits, ty) }
            }
        };
        arguments.into_iter().zip(self.params()).map(operand).collect::<Result<_>>().map(Some)
    }
}

/// The IR's calls of intrinsics in order, with those last that the function has already made.
fn sites<'f>(builder: &Builder, ir: &'f Function) -> Vec<Site<'f>> {
    let is_intrinsic =
        |inst: &&Inst| inst.op == Op::Call && inst.symbol.as_ref().is_some_and(|it| it.starts_with(PREFIX));
    let mut made = FxHashMap::<_, isize>::default();
    builder.function.body.iter().filter(is_intrinsic).for_each(|inst| *made.entry(&inst.symbol).or_default() += 1);
    let is_new = |site: &Site<'f>| {
        let left = made.entry(&site.inst.symbol).or_default();
        *left -= 1;
        *left < 0
    };
    let (new, old): (Vec<_>, Vec<_>) =
        ir.body.iter().filter(is_intrinsic).map(|inst| Site { ir, inst }).partition(is_new);
    [new, old].concat()
}

/// Appends a call like one of the IR's, for which `arguments` has some. One whose literals agree is preferred. Gives that
/// site and the members of the result, or `None` if no call suits.
pub fn call<'f>(
    builder: &mut Builder,
    ir: &'f Function,
    arguments: impl Fn(&mut Builder, Site<'f>) -> Result<Option<Vec<Argument>>>,
) -> Result<Option<(Site<'f>, Vec<Operand>)>> {
    let mut chosen = None;
    for site in sites(builder, ir) {
        let Some(given) = arguments(builder, site)? else { continue };
        let Some(args) = site.operands(builder, given)? else { continue };
        let agrees = |(ours, theirs)| bits_of(ours).zip(bits_of(theirs)).is_none_or(|(ours, theirs)| ours == theirs);
        if args.iter().zip(&site.inst.args).all(agrees) {
            chosen = Some((site, args));
            break;
        }
        chosen.get_or_insert((site, args));
    }
    let Some((site, args)) = chosen else { return Ok(None) };
    let mut inst = Inst::new(Op::Call, site.inst.ty.clone(), args);
    (inst.symbol, inst.call) = (site.inst.symbol.clone(), site.inst.call.clone());
    let result = builder.push(inst)?;
    Ok(Some((site, leaf_values(builder, &result)?)))
}

/// As [`call`], for operands that are in the order of the intrinsic's.
pub fn call_with(builder: &mut Builder, ir: &Function, stem: &str, args: &[Operand]) -> Result<Option<Vec<Operand>>> {
    let fits = |builder: &Builder, site: Site| {
        args.iter().zip(site.params()).all(|(arg, ty)| builder.ty(arg).width() == ty.width())
    };
    let made = call(builder, ir, |builder, site| {
        Ok((site.is(stem) && fits(builder, site)).then(|| args.iter().cloned().map(Argument::Bits).collect()))
    })?;
    Ok(made.map(|(_, results)| results))
}

/// The lanes of type `ty` in `words`, or `None` if those are too few. With `is_spread`, each lane has a word of its own.
pub fn gathered(builder: &mut Builder, words: &Operand, ty: &Type, is_spread: bool) -> Result<Option<Operand>> {
    let (lane, count) = (Type::int(lane_width(ty)), ty.lane_count() as u32);
    let stride = if is_spread { 32 } else { lane.width() };
    if builder.ty(words).width() < stride * (count - 1) + lane.width() {
        return Ok(None);
    }
    let lanes = (0..count).map(|index| builder.slice(words, stride * index, &lane)).collect::<Result<Vec<_>>>()?;
    builder.join(&lanes, ty).map(Some)
}

/// The whole words that hold `lanes`. What they do not fill is arbitrary.
pub fn in_words(builder: &mut Builder, lanes: Vec<Operand>, is_spread: bool) -> Result<Vec<Operand>> {
    let (count, mut parts, mut filled) = (lanes.len(), Vec::new(), 0);
    for (index, lane) in lanes.into_iter().enumerate() {
        filled += builder.ty(&lane).width();
        parts.push(lane);
        if filled % 32 != 0 && (is_spread || index + 1 == count) {
            parts.push(builder.garbage(32 - filled % 32)?);
            filled = filled.next_multiple_of(32);
        }
    }
    Ok(parts)
}

/// The value of a register of type `ty` that starts with `parts`, and is arbitrary past them.
pub fn filled(builder: &mut Builder, mut parts: Vec<Operand>, ty: &Type) -> Result<Operand> {
    let width: u32 = parts.iter().map(|part| builder.ty(part).width()).sum();
    if width < ty.width() {
        parts.push(builder.garbage(ty.width() - width)?);
    }
    let pieces: Vec<_> = parts.iter().map(|part| builder.whole(part)).collect();
    builder.assemble(&laneproof_ir::formula::window(&pieces, 0, ty.width()), ty)
}
