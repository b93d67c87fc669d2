//! What calling conventions share: putting each lane of an argument in its place, and taking a result from its own.

use crate::address;
use crate::frame::Frame;
use crate::registers::Span;
use crate::text::objects::Declaration;
use crate::text::properties::Properties;
use laneproof_ir::formula::{Builder, lane_width};
use laneproof_ir::{
    Attrs, Constant, Flags, Function, Inst, Lane, Op, Operand, ParamKind, Result, Scalar, Target, Type,
};

/// An IR function, and what it was compiled for.
pub struct Call<'a> {
    pub ir: &'a Function,
    pub target: &'a Target,
    pub triple: &'a str,
    /// The machine function with its own attributes, into which `llc` writes its `-mcpu` and `-mattr`.
    pub header: &'a Function,
    pub properties: &'a Properties,
    /// The text of the IR function as instruction selection saw it.
    pub embedded: Option<&'a str>,
}

/// Where a scalar or vector travels.
pub struct Place {
    /// All the bits that it takes. Those that no lane fills are arbitrary.
    pub registers: Vec<Span>,
    pub lanes: Vec<Span>,
    /// The operation that fills the bits above each lane, and the width that it fills to.
    pub extension: Option<(Op, u32)>,
}

impl Place {
    /// A lane of `ty` every `stride` bits of `registers`.
    pub fn within(registers: Span, ty: &Type, stride: u32) -> Place {
        let lane = |index| Span::new(&registers.file, registers.low + index * stride, lane_width(ty));
        Place { lanes: (0..ty.lane_count() as u32).map(lane).collect(), registers: vec![registers], extension: None }
    }
}

pub fn has(attrs: &Attrs, word: &str) -> bool {
    attrs.inert.iter().any(|known| known == word)
}

/// What `signext` or `zeroext` does to an integer that fills no whole words of 32 bits.
pub fn stated_extension(attrs: &Attrs, ty: &Type) -> Option<(Op, u32)> {
    let Type::Scalar(Scalar::Int(width)) = *ty else { return None };
    let stated = [("signext", Op::SExt), ("zeroext", Op::ZExt)].into_iter().find(|(word, _)| has(attrs, word));
    stated.filter(|_| width % 32 != 0).map(|(_, op)| (op, width.next_multiple_of(32)))
}

/// The scalars and vectors in a type, each with its path.
pub fn leaves(ty: &Type) -> Vec<(Vec<u32>, Type)> {
    let count = match ty {
        Type::Void => 0,
        Type::Array(length, _) if ty.lane_count() > 0 => *length as u32,
        Type::Array(..) => 0,
        Type::Struct { fields, .. } => fields.len() as u32,
        _ => return vec![(Vec::new(), ty.clone())],
    };
    let within = |index: u32| {
        let inner = ty.member(&[index]).map(|(member, _)| leaves(member)).unwrap_or_default();
        inner.into_iter().map(move |(path, leaf)| ([vec![index], path].concat(), leaf))
    };
    (0..count).flat_map(within).collect()
}

pub fn leaf_values(builder: &mut Builder, value: &Operand) -> Result<Vec<Operand>> {
    let leaves = leaves(&builder.ty(value));
    let extract = |(path, ty): (Vec<u32>, Type)| match path[..] {
        [] => Ok(value.clone()),
        _ => builder.push(Inst::new(Op::ExtractValue, ty, vec![value.clone()]).with_path(path)),
    };
    leaves.into_iter().map(extract).collect()
}

impl Call<'_> {
    /// The indices of the parameters that the caller passes.
    pub fn arguments(&self) -> impl Iterator<Item = usize> {
        (0..self.ir.params.len()).filter(|index| self.ir.params[*index].kind == ParamKind::Passed)
    }

    /// The value of an attribute such as `"target-cpu"`, or nothing.
    pub fn attribute(&self, key: &str) -> &str {
        self.header.string_attribute(key).unwrap_or("")
    }

    /// What `"target-features"` says of a feature, if it names it.
    pub fn feature(&self, name: &str) -> Option<bool> {
        let mut features = self.attribute("target-features").rsplit(',');
        features.find(|feature| feature.trim_start_matches(['+', '-']) == name).map(|it| !it.starts_with('-'))
    }

    pub fn is_plain(&self) -> bool {
        matches!(&self.ir.convention[..], "" | "ccc" | "fastcc")
    }

    pub fn refuse_convention<T>(&self, builder: &Builder) -> Result<T> {
        let name = if self.ir.convention.is_empty() { "C" } else { &self.ir.convention };
        Err(builder.unsupported(format!("the {name} calling convention of {}", self.target.arch())))
    }

    pub fn refuse_type<T>(&self, builder: &Builder, ty: &Type) -> Result<T> {
        Err(builder.unsupported(format!("{ty} as an argument or result on {}", self.target.name)))
    }

    /// Refuses an argument with any attribute that moves it, other than those that are `understood`.
    pub fn check_attributes(&self, builder: &Builder, understood: &[&str]) -> Result<()> {
        let moving = ["inreg", "byval", "byref", "sret", "nest", "swiftself", "swiftasync", "swifterror", "inalloca"];
        for attrs in self.ir.params.iter().map(|param| &param.attrs) {
            let typed = [("byval", &attrs.byval), ("sret", &attrs.sret)].map(|(word, ty)| ty.as_ref().map(|_| word));
            let mut words =
                attrs.inert.iter().filter_map(|word| word.split('(').next()).chain(typed.into_iter().flatten());
            if let Some(word) = words.find(|word| moving.contains(word) && !understood.contains(word)) {
                return Err(builder.unsupported(format!("{word} in this calling convention")));
            }
        }
        Ok(())
    }

    /// Refuses what no calling convention here has a place for.
    pub fn check_types(&self, builder: &Builder) -> Result<()> {
        let result = (&self.ir.result_attrs, &self.ir.result_type());
        let mut values = self.ir.params.iter().map(|param| (&param.attrs, &param.ty)).chain([result]);
        if values.any(|(attrs, ty)| stated_extension(attrs, ty).is_some_and(|(_, width)| width > 64)) {
            return Err(builder.unsupported("signext or zeroext on more than 64 bits"));
        }
        let mut lanes = self.ir.params.iter().flat_map(|param| param.ty.lane_types());
        let layout = &builder.function.layout;
        match lanes.find(|lane| matches!(lane, Scalar::Pointer { space, .. } if layout.pointer(*space) != Some(*lane)))
        {
            Some(lane) => Err(builder.unsupported(format!("{lane}, to which the IR's data layout gives another size"))),
            None => Ok(()),
        }
    }
}

/// Puts each scalar and vector of the parameter `index` where `place` says.
pub fn pass(frame: &mut Frame, index: usize, place: impl FnMut(&Builder, &Type) -> Result<Place>) -> Result<()> {
    put(frame, &Operand::Param(index), place)
}

/// The same for any value.
pub fn put(frame: &mut Frame, value: &Operand, mut place: impl FnMut(&Builder, &Type) -> Result<Place>) -> Result<()> {
    let builder = &mut frame.builder;
    for leaf in leaf_values(builder, value)? {
        let place = place(builder, &builder.ty(&leaf))?;
        for all in &place.registers {
            for low in (all.low..all.end()).step_by(32) {
                let word = Span::new(&all.file, low, (all.end() - low).min(32));
                let garbage = builder.garbage(word.width)?;
                frame.registers.set(&word, builder.whole(&garbage));
            }
        }
        for (span, mut lane) in place.lanes.into_iter().zip(builder.lanes(&leaf)?) {
            if let Some((extend, width)) = place.extension {
                lane = builder.resize(&lane, width, extend)?;
            }
            frame.registers.set(&Span { width: builder.ty(&lane).width(), ..span }, builder.whole(&lane));
        }
    }
    Ok(())
}

/// Gives the function, in `register`, the address of room for a result that fits no registers.
pub fn pass_result_slot(frame: &mut Frame, call: &Call, register: Span) -> Result<()> {
    let (ty, layout) = (call.ir.result_type(), &frame.builder.function.layout);
    let declared = Declaration { size: layout.stride(&ty), align: layout.alignment(&ty), ..Declaration::default() };
    let slot = frame.stack_object(&declared, 0)?;
    frame.registers.set(&register, frame.builder.whole(&slot));
    frame.result_slot = Some(slot);
    Ok(())
}

/// The result that the function left in the room of [`pass_result_slot`].
pub fn stored_result(frame: &mut Frame, call: &Call) -> Result<Operand> {
    let (ty, builder) = (call.ir.result_type(), &mut frame.builder);
    let (slot, lanes) = (frame.result_slot.clone().expect("it was passed"), ty.lane_types());
    let is_packed = lanes.iter().any(|lane| lane.width() % 8 != 0);
    if lanes.iter().any(|lane| lane.is_pointer()) || is_packed && (ty.element().is_none() || call.target.big_endian) {
        return call.refuse_type(builder, &ty);
    }
    if !is_packed {
        return builder.push(Inst::new(Op::Load, ty, vec![slot]).with_align(1));
    }
    let bytes = Type::Vector(ty.width().div_ceil(8), Scalar::Int(8));
    let bytes = builder.push(Inst::new(Op::Load, bytes, vec![slot]).with_align(1))?;
    let bits = builder.slice(&bytes, 0, &ty)?;
    builder.cast(&bits, &ty)
}

/// One lane of the result. It is poison if the register is not extended as the function promises.
fn returned_lane(frame: &mut Frame, span: &Span, ty: &Type, extension: Option<(Op, u32)>) -> Result<Operand> {
    if let Some((extend, width)) = extension {
        let register = frame.read_once(&Span { width, ..span.clone() }, &Type::int(width))?;
        let no_wrap = if extend == Op::SExt { Flags::NSW } else { Flags::NUW };
        let inst = frame.builder.typed(Op::Trunc, no_wrap, vec![register], Some(ty))?;
        return frame.builder.push(inst);
    }
    let bits = frame.read_once(span, ty)?;
    if ty.is_pointer() { address::pointer(&mut frame.builder, &bits, ty) } else { frame.builder.cast(&bits, ty) }
}

/// The result of type `ty`, with each scalar and vector from where `place` says.
pub fn returned(
    frame: &mut Frame,
    ty: &Type,
    mut place: impl FnMut(&Builder, &Type) -> Result<Place>,
) -> Result<Operand> {
    let mut result = Operand::from(Constant::splat(ty.clone(), Lane::Poison));
    for (path, leaf) in leaves(ty) {
        let (place, lane) = (place(&frame.builder, &leaf)?, leaf.element().map_or(Type::Void, Type::from));
        let lanes = place.lanes.iter().map(|span| returned_lane(frame, span, &lane, place.extension));
        let lanes = lanes.collect::<Result<_>>()?;
        let value = frame.builder.vector(lanes, &leaf)?;
        result = match path[..] {
            [] => value,
            _ => frame.builder.push(Inst::new(Op::InsertValue, ty.clone(), vec![result, value]).with_path(path))?,
        };
    }
    Ok(result)
}
