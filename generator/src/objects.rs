//! How much memory a function needs behind each pointer, and objects that provide it.

use crate::Random;
use crate::edges::edge;
use laneproof_interp::{Byte, Object};
use laneproof_ir::{Bits, Function, Inst, Op, Operand, Scalar};
use std::ops::Range;

/// Bytes on each side of a pointer whose accesses are at offsets known only at run time.
const SLACK: i64 = 256;
/// No object reaches further than this from its pointer.
const REACH: i64 = 4096;
const PAGE: u64 = 4096;

/// What the accesses through one parameter ask of it.
#[derive(Clone, Debug)]
pub(crate) struct Need {
    pub bytes: Range<i64>,
    pub align: u64,
    /// The lane type that is read, so that the contents can be its edges.
    element: Scalar,
}

impl Need {
    pub fn of(functions: &[&Function], param: usize) -> Need {
        let attrs = &functions[0].params[param].attrs;
        let stated = attrs.dereferenceable.max(attrs.dereferenceable_or_null).min(REACH as u64) as i64;
        let mut need = Need { bytes: 0..stated.max(1), align: attrs.align.max(1), element: Scalar::Int(8) };
        for function in functions {
            let mut offsets: Vec<Option<Range<i64>>> = Vec::new();
            for inst in &function.body {
                let offset = |arg: &Operand| match arg {
                    Operand::Param(index) => (*index == param).then_some(0..0),
                    Operand::Inst(index) => offsets.get(*index)?.clone(),
                    Operand::Const(_) => None,
                };
                let from = inst.args.iter().filter(|arg| function.type_of(arg).is_pointer()).find_map(offset);
                if let Some(from) = from.as_ref().filter(|_| inst.op.reads_memory() || inst.op.writes_memory()) {
                    need.add_access(function, inst, from);
                }
                offsets.push(from.map(|from| moved(function, inst, from)));
            }
        }
        need
    }

    fn add_access(&mut self, function: &Function, inst: &Inst, from: &Range<i64>) {
        let operands = inst.args.iter().map(|arg| function.type_of(arg));
        let data = match inst.op {
            Op::Store => function.type_of(&inst.args[0]),
            _ if inst.op.reads_memory() => &inst.ty,
            _ => operands
                .filter(|ty| !ty.is_pointer())
                .max_by_key(|ty| (ty.lane_count(), ty.width()))
                .unwrap_or(&inst.ty),
        };
        let size =
            if data.element().is_some() { data.width().div_ceil(8).into() } else { function.layout.stride(data) };
        let end = from.end.saturating_add(size.min(REACH as u64) as i64);
        self.bytes = self.bytes.start.min(from.start).max(-REACH)..self.bytes.end.max(end).min(REACH);
        self.align = self.align.max(inst.align);
        self.element = data.element().filter(|element| element.width().is_multiple_of(8)).unwrap_or(self.element);
    }

    /// What an object needs to serve both.
    pub fn joined(&self, other: &Need) -> Need {
        let bytes = self.bytes.start.min(other.bytes.start)..self.bytes.end.max(other.bytes.end);
        Need { bytes, align: self.align.max(other.align), element: self.element }
    }

    /// Object number `index`, and the offset in it to point at. `spare` bytes more follow what is needed.
    pub fn object(&self, index: usize, spare: i64, big_endian: bool, random: &mut Random) -> (Object, u64) {
        let align = self.align.min(PAGE);
        let offset = self.bytes.start.unsigned_abs().next_multiple_of(align) + align * random.below(2) as u64;
        let size = (offset as i64 + self.bytes.end + spare).max(1) as usize;
        let mut bytes = Vec::with_capacity(size + 16);
        while bytes.len() < size {
            let lane = edge(self.element, random);
            let lane = if random.one_in(2) { lane } else { Bits::from_words(lane.width(), || random.word()) };
            let count = lane.width() / 8;
            let byte = |at: u32| lane.extract(8 * if big_endian { count - 1 - at } else { at }, 8).low_word() as u8;
            bytes.extend((0..count).map(|at| Byte::Value(byte(at))));
        }
        bytes.truncate(size);
        (Object::new(16 * PAGE * (index as u64 + 1), bytes), offset)
    }
}

/// The offsets that `inst` can make of a pointer at the offsets `from`.
fn moved(function: &Function, inst: &Inst, from: Range<i64>) -> Range<i64> {
    let steps = match &inst.args[..] {
        _ if inst.op != Op::Gep => return from,
        [_, Operand::Const(indices)] => {
            let stride = function.layout.stride(&inst.pointee).min(REACH as u64) as i64;
            let step = |bits: &Bits| bits.low_signed().clamp(-REACH, REACH) * stride;
            indices.lanes.iter().filter_map(|lane| lane.bits()).map(step).collect()
        }
        _ => vec![-SLACK, SLACK],
    };
    from.start + steps.iter().min().unwrap_or(&0)..from.end + steps.iter().max().unwrap_or(&0)
}
