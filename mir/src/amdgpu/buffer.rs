//! Accesses through a descriptor that the program supplies. Its bounds, stride and format are not modelled, so each is a
//! call of its [intrinsic](super::intrinsic).

use super::intrinsic::{self, Argument, Site, gathered, in_words};
use super::opcode::stem;
use super::reader::Reader;
use crate::text::syntax::Statement;
use laneproof_ir::formula::{Builder, lane_width, number};
use laneproof_ir::{Function, Op, Operand, Result, Type};

/// In the cache policy of an atomic instruction: it returns the old value.
const RETURNS: i64 = 1;

/// What an access moves.
#[derive(Clone, Copy)]
pub struct Payload {
    pub width: u32,
    /// Of each component, where the descriptor's format converts them.
    pub component: Option<u32>,
    /// Each half has a word of its own.
    pub is_spread: bool,
    /// What fills the rest of a word after a byte or a half.
    pub extend: Option<Op>,
}

pub struct Request {
    /// The intrinsic's name after `raw.` or `struct.`, such as `tbuffer.load` or `buffer.atomic.add`.
    pub name: String,
    pub payload: Payload,
    pub data: Vec<Operand>,
    pub descriptor: Operand,
    pub index: Option<Operand>,
    pub offset: Operand,
    pub scalar_offset: Operand,
    pub format: Option<i64>,
    pub policy: i64,
}

impl Payload {
    pub fn plain(width: u32) -> Payload {
        Payload { width, component: None, is_spread: false, extend: None }
    }

    fn suits(self, ty: &Type) -> bool {
        ty.width() == self.width && self.component.is_none_or(|width| width == lane_width(ty))
    }
}

impl Request {
    fn arguments(&self, builder: &mut Builder, site: Site) -> Result<Option<Vec<Argument>>> {
        let kind = if self.index.is_some() { "struct" } else { "raw" };
        let is_own = ["", ".ptr"].iter().any(|pointer| site.is(&format!("{kind}{pointer}.{}", self.name)));
        // A scalar load whose offset differs between threads becomes a vector load.
        let is_scalar = site.is("s.buffer.load") && self.name == "buffer.load" && self.index.is_none();
        let ty = if self.data.is_empty() { Some(site.result()) } else { site.params().first().copied() };
        let Some(ty) = ty.filter(|ty| (is_own || is_scalar) && self.payload.suits(ty)) else { return Ok(None) };
        let mut values = Vec::new();
        for words in &self.data {
            let Some(value) = gathered(builder, words, ty, self.payload.is_spread)? else { return Ok(None) };
            values.push(value);
        }
        values.push(self.descriptor.clone());
        values.extend(self.index.clone());
        match is_scalar {
            true => values.push(builder.apply(Op::Add, &[&self.offset, &self.scalar_offset])?),
            false => values.extend([self.offset.clone(), self.scalar_offset.clone()]),
        }
        let literals = self.format.into_iter().chain([self.policy]).map(Argument::Literal);
        Ok(Some(values.into_iter().map(Argument::Bits).chain(literals).collect()))
    }

    /// Appends the call, and gives what it leaves in its registers.
    pub fn make(&self, builder: &mut Builder, ir: &Function) -> Result<Option<Vec<Operand>>> {
        let made = intrinsic::call(builder, ir, |builder, site| self.arguments(builder, site))?;
        made.map(|(_, results)| self.payload.loaded(builder, results.first())).transpose()
    }
}

impl Payload {
    fn loaded(self, builder: &mut Builder, value: Option<&Operand>) -> Result<Vec<Operand>> {
        match (value, self.extend) {
            (None, _) => Ok(Vec::new()),
            (Some(value), Some(extend)) => {
                let bits = builder.slice(value, 0, &Type::int(self.width))?;
                Ok(vec![builder.resize(&bits, 32, extend)?])
            }
            (Some(value), None) => builder.lanes(value).and_then(|lanes| in_words(builder, lanes, self.is_spread)),
        }
    }
}

/// A load by the scalar unit, of `width` bits.
pub fn scalar_load(
    builder: &mut Builder,
    ir: &Function,
    width: u32,
    args: [Operand; 3],
) -> Result<Option<Vec<Operand>>> {
    let made = intrinsic::call(builder, ir, |_, site| {
        Ok((site.is("s.buffer.load") && site.result().width() == width)
            .then(|| args.clone().map(Argument::Bits).into()))
    })?;
    Ok(made.map(|(_, results)| results))
}

/// The intrinsic's name for an atomic instruction's, which is without its width.
pub fn atomic_name(name: &str) -> String {
    let name = match name {
        "ADD_F32" | "ADD_F64" | "PK_ADD_F16" | "PK_ADD_BF16" => "FADD",
        "MIN_F64" => "FMIN",
        "MAX_F64" => "FMAX",
        name => name,
    };
    format!("buffer.atomic.{}", name.to_lowercase().replace('_', "."))
}

/// The name after `buffer.` and the payload, for what an opcode has between `BUFFER_` and its way of addressing.
fn decode(words: &str) -> Option<(String, Payload)> {
    let (verb, rest) = words.split_once('_')?;
    if verb == "ATOMIC" {
        let width = if rest.ends_with("_X2") || rest.ends_with("_F64") { 64 } else { 32 };
        return Some((atomic_name(rest.trim_end_matches("_X2")), Payload::plain(width)));
    }
    let verb = ["LOAD", "STORE"].contains(&verb).then(|| verb.to_lowercase())?;
    let Some(components) = rest.strip_prefix("FORMAT_") else {
        let (width, extend) = super::access::size(rest)?;
        return Some((
            format!("buffer.{verb}"),
            Payload { extend: (width < 32).then_some(extend), ..Payload::plain(width) },
        ));
    };
    let (components, component) = components.strip_prefix("D16_").map_or((components, 32), |rest| (rest, 16));
    let (components, is_spread) = components.strip_suffix("_gfx80").map_or((components, false), |rest| (rest, true));
    let width = "XYZW".starts_with(components).then_some(component * components.len() as u32)?;
    Some((format!("buffer.{verb}.format"), Payload { width, component: Some(component), is_spread, extend: None }))
}

impl<'t> Reader<'_, 't> {
    pub(super) fn buffer(&mut self, statement: &Statement<'t>) -> Result<()> {
        let opcode = statement.opcode.trim_end_matches("_exact").trim_end_matches("_RTN");
        let (family, rest) = opcode.split_once('_').unwrap_or_default();
        let (words, addressing) = rest.rsplit_once('_').unwrap_or_default();
        let modes = [("OFFSET", false, false), ("OFFEN", false, true), ("IDXEN", true, false), ("BOTHEN", true, true)];
        let mode = modes.into_iter().find(|(name, ..)| *name == addressing);
        let Some(((mut name, payload), (_, has_index, has_offset))) =
            decode(words.trim_end_matches("_VBUFFER")).zip(mode)
        else {
            return Err(statement.unsupported());
        };
        let (is_atomic, word, mut args) = (words.starts_with("ATOMIC"), Type::int(32), statement.args.iter());
        let mut next = || args.next().ok_or_else(|| statement.malformed());
        let mut data = Vec::new();
        if name.ends_with("cmpswap") {
            let (pair, ty) = (next()?, Type::int(payload.width));
            data = vec![self.source(pair, 0, &ty)?, self.source(pair, payload.width, &ty)?];
        } else if !words.starts_with("LOAD") {
            data.push(self.lifter.register(next()?)?);
        }
        let address = (has_index || has_offset).then(&mut next).transpose()?;
        let index = address.filter(|_| has_index).map(|address| self.source(address, 0, &word)).transpose()?;
        let offset = match address.filter(|_| has_offset) {
            Some(address) => self.source(address, 32 * u32::from(has_index), &word)?,
            None => number(&word, 0),
        };
        let (descriptor, scalar_offset) = (self.lifter.register(next()?)?, self.source(next()?, 0, &word)?);
        let offset = self.builder().apply(Op::Add, &[&offset, &number(&word, next()?.number()?)])?;
        let format = (family == "TBUFFER").then(|| next()?.number()).transpose()?;
        if format.is_some() {
            name = format!("t{}", name.trim_end_matches(".format"));
        }
        let swizzle_bit = if self.processor.generation < 12 { 3 } else { 6 };
        let policy = match args.map(|word| word.number()).collect::<Result<Vec<_>>>()?[..] {
            [policy] if is_atomic && (policy & RETURNS != 0) != statement.defs.is_empty() => policy & !RETURNS,
            // Up to LLVM 15, `tfe` stands between the two.
            [policy, swizzles] | [policy, 0, swizzles] if !is_atomic => policy | (swizzles & 1) << swizzle_bit,
            _ => return Err(statement.unsupported()),
        };
        let request = Request { name, payload, data, descriptor, index, offset, scalar_offset, format, policy };
        let made = request.make(&mut self.lifter.frame.builder, self.call.ir)?;
        self.define_words(statement, made)
    }

    pub(super) fn scalar_buffer(&mut self, statement: &Statement<'t>) -> Result<()> {
        let name = stem(statement.opcode).0.trim_start_matches("S_BUFFER_LOAD_");
        let (size, form) = name.split_once('_').unwrap_or_default();
        let (width, _) =
            super::access::size(size).filter(|(width, _)| *width >= 32).ok_or_else(|| statement.unsupported())?;
        let (word, unit) = (Type::int(32), if self.processor.generation < 8 { 4 } else { 1 });
        let (register, immediate, policy) = match (form, &statement.args[..]) {
            ("IMM" | "IMM_ci", [_, immediate, policy]) => (None, immediate.number()?.wrapping_mul(unit), policy),
            ("SGPR", [_, register, policy]) => (Some(register), 0, policy),
            ("SGPR_IMM", [_, register, immediate, policy]) => (Some(register), immediate.number()?, policy),
            _ => return Err(statement.unsupported()),
        };
        let register = register.map_or(Ok(number(&word, 0)), |register| self.source(register, 0, &word))?;
        let offset = self.builder().apply(Op::Add, &[&register, &number(&word, immediate)])?;
        let args = [self.lifter.register(&statement.args[0])?, offset, self.source(policy, 0, &word)?];
        let made = scalar_load(&mut self.lifter.frame.builder, self.call.ir, width, args)?;
        self.define_words(statement, made)
    }
}
