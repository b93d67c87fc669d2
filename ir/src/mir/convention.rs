//! The calling conventions of AMDGPU and AArch64: where each lane of an argument or a result travels.

use super::document::File;
use super::frame::{Frame, KERNEL_ARGUMENTS};
use super::properties::{Properties, SpecialArgument};
use super::registers::{Span, pitch};
use super::syntax::Statement;
use super::{address, steps};
use crate::formula::{Builder, bits_of, lane_width, number};
use crate::{Attrs, Bits, Constant, Dialect, Error, Flags, Function, Inst, Lane, Module, Op, Operand, Param};
use crate::{Result, Scalar, Target, Type, ll};
use rustc_hash::FxHashMap;
use std::cell::LazyCell;

/// How one scalar or vector lies in consecutive registers.
struct Placement {
    file: &'static str,
    /// The bits from one lane to the next.
    stride: u32,
    /// The first register is a multiple of this.
    align: u32,
}

/// The next free bit of each register file.
type Free = FxHashMap<&'static str, u32>;

/// The IR functions that a MIR file was made of.
pub(super) struct Originals<'a> {
    given: FxHashMap<&'a str, &'a Result<Function>>,
    /// The same functions as instruction selection saw them.
    embedded: LazyCell<Module, Box<dyn FnOnce() -> Module + 'a>>,
    triple: &'a str,
    target: &'a Target,
}

/// One function with its target.
pub(super) struct Call<'a> {
    pub ir: &'a Function,
    target: &'a Target,
}

fn has(attrs: &Attrs, word: &str) -> bool {
    attrs.inert.iter().any(|known| known == word)
}

/// The operation that fills the upper bits of a register with a narrow integer, and the bits that it fills.
fn extension(attrs: &Attrs, ty: &Type, target: &Target) -> Option<(Op, u32)> {
    match ty {
        Type::Scalar(lane) if !lane.is_int() || lane.width() % 32 == 0 => None,
        Type::Scalar(lane) if has(attrs, "signext") => Some((Op::SExt, lane.width().next_multiple_of(32))),
        Type::Scalar(lane) if has(attrs, "zeroext") => Some((Op::ZExt, lane.width().next_multiple_of(32))),
        &Type::BOOL if !target.is_amdgpu() => Some((Op::ZExt, 8)),
        _ => None,
    }
}

/// The scalars and vectors in a type, each with its path.
fn leaves(ty: &Type) -> Vec<(Vec<u32>, Type)> {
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

fn leaf_values(builder: &mut Builder, value: &Operand) -> Result<Vec<Operand>> {
    let leaves = leaves(&builder.ty(value));
    let extract = |(path, ty): (Vec<u32>, Type)| match path[..] {
        [] => Ok(value.clone()),
        _ => builder.push(Inst { path, ..Inst::new(Op::ExtractValue, ty, vec![value.clone()]) }),
    };
    leaves.into_iter().map(extract).collect()
}

impl<'a> Originals<'a> {
    pub fn new(file: &'a File, ir: &'a Module, target: &'a Target) -> Self {
        let given = ir.definitions.iter().map(|definition| (&definition.name[..], &definition.function)).collect();
        let embedded: Box<dyn FnOnce() -> Module> = Box::new(|| ll::read(file.ir).unwrap_or_default());
        Originals {
            given,
            embedded: LazyCell::new(embedded),
            triple: file.triple.as_deref().unwrap_or_default(),
            target,
        }
    }

    /// A frame for `function` with the arguments of its IR function in their places.
    pub fn enter(&self, mut function: Function, properties: &Properties) -> Result<(Frame, Call<'a>)> {
        let missing = || Error::unsupported(function.at, format!("{}, which the IR does not define", function.name));
        let ir = self.given.get(&function.name[..]).ok_or_else(missing)?.as_ref().map_err(Error::clone)?;
        let call = Call { ir, target: self.target };
        // A later stage may rely on what the IR promises. A promise that only makes poison says nothing of a register.
        let is_generic = function.dialect == Dialect::Mir;
        let promised = |param: &Param| match is_generic && (param.attrs.noundef || param.ty.is_pointer()) {
            true => param.clone(),
            false => Param { attrs: Attrs::default(), ..param.clone() },
        };
        function.params = ir.params.iter().map(promised).collect();
        let mut frame = Frame::new(function);
        frame.has_convention = true;
        frame.builder.without_poison = frame.builder.function.dialect == Dialect::Machine;
        call.check_supported(&frame.builder)?;
        let arguments = (0..ir.params.len()).filter(|index| !ir.params[*index].name.starts_with('$'));
        if call.is_kernel() {
            self.pass_in_memory(&mut frame, properties, arguments)?;
        } else if ir.convention == "amdgpu_ps" {
            let (used, free) = self.pixel_inputs(&frame.builder, ir)?;
            call.pass_in_registers(&mut frame, used.into_iter(), free)?;
        } else {
            let first_sgpr = if ir.convention == "amdgpu_gfx" { 4 } else { 0 };
            call.pass_in_registers(&mut frame, arguments, Free::from_iter([("sgpr", 32 * first_sgpr)]))?;
        }
        pass_workitem_ids(&mut frame, properties)?;
        Ok((frame, call))
    }

    fn pass_in_memory(
        &self,
        frame: &mut Frame,
        properties: &Properties,
        arguments: impl Iterator<Item = usize>,
    ) -> Result<()> {
        let builder = &mut frame.builder;
        let layout = builder.function.layout.clone();
        let has_header = !["amdhsa", "amdpal", "mesa3d"].iter().any(|system| self.triple.contains(system));
        let (start, mut offset, mut filled) = (if has_header { 36 } else { 0 }, 0u64, 0);
        for index in arguments {
            let ty = builder.ty(&Operand::Param(index));
            if ty.element().is_none() {
                return Err(builder.unsupported("an aggregate as a kernel's argument"));
            }
            offset = offset.next_multiple_of(layout.alignment(&ty));
            let low = u32::try_from(8 * (start + offset)).ok().filter(|low| *low < 1 << 20);
            let low = low.ok_or_else(|| builder.unsupported("kernel arguments of this size"))?;
            while filled < low {
                let padding = builder.garbage((low - filled).min(32))?;
                filled += builder.ty(&padding).width();
                frame.kernel_arguments.push(builder.whole(&padding));
            }
            frame.kernel_arguments.push(builder.whole(&Operand::Param(index)));
            (offset, filled) = (offset + layout.stride(&ty), low + ty.width());
        }
        let padding = builder.garbage(32 - filled % 32)?;
        frame.kernel_arguments.push(builder.whole(&padding));
        if let Some(SpecialArgument { register, .. }) = properties.special_argument("kernargSegmentPtr") {
            frame.registers.write(builder, register, &number(&Type::int(64), KERNEL_ARGUMENTS as i64));
        }
        Ok(())
    }

    /// A pixel shader gets no register for an unused one of its first 16 inputs. The hardware needs an
    /// interpolation input, so without one it gets two idle registers.
    fn pixel_inputs(&self, builder: &Builder, ir: &Function) -> Result<(Vec<usize>, Free)> {
        let seen = self.embedded.find(&ir.name).and_then(|definition| definition.function.as_ref().ok());
        let seen = seen.ok_or_else(|| builder.unsupported("a pixel shader whose embedded IR is out of scope"))?;
        let initial = ir.inert_attrs.iter().find_map(|text| text.strip_prefix("\"InitialPSInputAddr\"=\""));
        let enabled = initial.map_or(Ok(0), |text| text.trim_end_matches('"').parse::<u32>());
        let mut enabled = enabled.map_err(|_| builder.unsupported("an InitialPSInputAddr that is not in decimal"))?;
        let (mut used, mut input) = (Vec::new(), 0);
        for (index, param) in ir.params.iter().enumerate() {
            if param.ty.element().is_none() {
                return Err(builder.unsupported("an aggregate as a pixel shader's argument"));
            }
            if !has(&param.attrs, "inreg") && input < 16 {
                enabled |= u32::from(seen.operands().any(|operand| *operand == Operand::Param(index))) << input;
                input += 1;
                if enabled >> (input - 1) & 1 == 0 {
                    continue;
                }
            }
            used.push(index);
        }
        let needs_idle = enabled & 0x7f == 0 || enabled & 0xf == 0 && enabled >> 11 & 1 == 1;
        Ok((used, Free::from_iter([("vgpr", if needs_idle { 64 } else { 0 })])))
    }
}

/// The IR reader makes each `llvm.amdgcn.workitem.id` a parameter.
fn pass_workitem_ids(frame: &mut Frame, properties: &Properties) -> Result<()> {
    let (builder, word) = (&mut frame.builder, Type::int(32));
    let mut packed = FxHashMap::<&str, Operand>::default();
    for (axis, key) in [("x", "workItemIDX"), ("y", "workItemIDY"), ("z", "workItemIDZ")] {
        let index = builder.function.params.iter().position(|param| param.name == format!("$workitem.id.{axis}"));
        let Some(SpecialArgument { register, mask, .. }) = properties.special_argument(key) else { continue };
        let Some(id) = index.map(Operand::Param) else { continue };
        // The register's other bits may hold the other axes, or anything.
        let others = packed.remove(&register[..]).map_or_else(|| builder.garbage(32), Ok)?;
        let (mask, shift) = (number(&word, (*mask).into()), number(&word, (mask.trailing_zeros() % 32).into()));
        packed.insert(register, builder.compute(&steps::INSERT_FIELD, &[&mask, &id, &shift, &others])?);
    }
    packed.iter().for_each(|(register, value)| _ = frame.registers.write(builder, register, value));
    Ok(())
}

impl Call<'_> {
    fn is_kernel(&self) -> bool {
        matches!(&self.ir.convention[..], "amdgpu_kernel" | "spir_kernel")
    }

    fn is_shader(&self) -> bool {
        matches!(self.ir.convention.strip_prefix("amdgpu_"), Some("vs" | "ls" | "hs" | "es" | "gs" | "ps" | "cs"))
    }

    fn check_supported(&self, builder: &Builder) -> Result<()> {
        let (convention, target) = (&self.ir.convention[..], self.target);
        let is_plain = matches!(convention, "" | "ccc" | "fastcc");
        let is_known = match target.arch() {
            "amdgcn" => is_plain || convention == "amdgpu_gfx" || self.is_kernel() || self.is_shader(),
            arch => is_plain && arch == "aarch64",
        };
        if !is_known {
            let name = if convention.is_empty() { "C" } else { convention };
            return Err(builder.unsupported(format!("the {name} calling convention of {}", target.arch())));
        }
        if is_plain && self.ir.params.iter().any(|param| has(&param.attrs, "inreg")) {
            return Err(builder.unsupported("inreg in the C calling convention"));
        }
        let result = (&self.ir.result_attrs, &self.ir.result_type());
        let mut values = self.ir.params.iter().map(|param| (&param.attrs, &param.ty)).chain([result]);
        if values.any(|(attrs, ty)| extension(attrs, ty, target).is_some_and(|(_, width)| width > 64)) {
            return Err(builder.unsupported("signext or zeroext on more than 64 bits"));
        }
        let has_bool = self.ir.params.iter().any(|param| param.ty.lane_types().contains(&Scalar::BOOL));
        if has_bool && convention == "amdgpu_gfx" {
            return Err(builder.unsupported("an i1 argument of amdgpu_gfx, which may be on the stack"));
        }
        let mut lanes = self.ir.params.iter().flat_map(|param| param.ty.lane_types());
        let differs = |lane: &Scalar| matches!(lane, Scalar::Pointer { space, .. } if builder.function.layout.pointer(*space) != Some(*lane));
        match lanes.find(differs) {
            Some(lane) => Err(builder.unsupported(format!("{lane}, to which the IR's data layout gives another size"))),
            None => Ok(()),
        }
    }

    fn placement(&self, builder: &Builder, ty: &Type, in_sgprs: bool) -> Result<Placement> {
        let (lanes, width, is_float) = (ty.shape(), lane_width(ty), ty.format().is_some());
        let refused = || builder.unsupported(format!("{ty} as an argument or result on {}", self.target.name));
        if self.target.is_amdgpu() {
            let has_16_bits = self.target.generation.is_none_or(|generation| generation >= 8);
            // llc reserves whole registers for each such lane, but then packs 32 bits of each into the first ones.
            let has_no_place = ty.lane_count() > 1 && width > 32 && width % 32 != 0;
            if has_no_place || width == 16 && is_float && !has_16_bits {
                return Err(refused());
            }
            let stride = if width == 16 && has_16_bits && lanes.is_some() { 16 } else { width.next_multiple_of(32) };
            return Ok(Placement { file: if in_sgprs { "sgpr" } else { "vgpr" }, stride, align: 1 });
        }
        let is_legal = [8, 16, 32, 64].contains(&width);
        let (file, stride, align) = match lanes {
            None if is_float => ("q", width, 1),
            None if width <= 64 => ("x", 64, 1),
            None if width == 128 => ("x", 128, 2),
            Some(1) if width == 64 => ("q", 64, 1),
            Some(3) if is_legal && (16..=32).contains(&width) => ("q", width, 1),
            // Small integer lanes are promoted until they fill a 64-bit register.
            Some(lanes @ 2..) if lanes.is_power_of_two() && (is_legal || width == 1 && lanes <= 16) => {
                ("q", if is_float { width } else { width.max(64 / lanes).max(8) }, 1)
            }
            _ => return Err(refused()),
        };
        Ok(Placement { file, stride, align })
    }

    /// Takes the next registers for a scalar or vector. Returns all their bits, and those of each lane.
    fn allocate(&self, builder: &Builder, free: &mut Free, ty: &Type, in_sgprs: bool) -> Result<(Span, Vec<Span>)> {
        let Placement { file, stride, align } = self.placement(builder, ty, in_sgprs)?;
        let (size, next) = (pitch(file).unwrap_or(32), free.entry(file).or_default());
        let all = Span::new(
            file,
            next.next_multiple_of(size * align),
            (stride * ty.lane_count() as u32).next_multiple_of(size),
        );
        *next = all.end();
        let limit = if self.is_shader() {
            128
        } else if self.target.is_amdgpu() {
            32
        } else {
            8
        };
        if all.end() > limit * size {
            return Err(builder.unsupported("an argument or result on the stack"));
        }
        let lanes = (0..ty.lane_count() as u32).map(|lane| Span::new(file, all.low + lane * stride, lane_width(ty)));
        Ok((all.clone(), lanes.collect()))
    }

    fn pass_in_registers(
        &self,
        frame: &mut Frame,
        arguments: impl Iterator<Item = usize>,
        mut free: Free,
    ) -> Result<()> {
        let builder = &mut frame.builder;
        for index in arguments {
            let attrs = &self.ir.params[index].attrs;
            for leaf in leaf_values(builder, &Operand::Param(index))? {
                let ty = builder.ty(&leaf);
                let (all, lanes) = self.allocate(builder, &mut free, &ty, has(attrs, "inreg"))?;
                for low in (all.low..all.end()).step_by(32) {
                    let garbage = builder.garbage(32)?;
                    frame.registers.set(&Span::new(&all.file, low, 32), builder.whole(&garbage));
                }
                for (span, mut lane) in lanes.into_iter().zip(builder.lanes(&leaf)?) {
                    if let Some((extend, width)) = extension(attrs, &ty, self.target) {
                        lane = builder.resize(&lane, width, extend)?;
                    }
                    frame.registers.set(&Span { width: builder.ty(&lane).width(), ..span }, builder.whole(&lane));
                }
            }
        }
        Ok(())
    }

    /// One lane of the result. It is poison if the register is not extended as the function promises.
    fn returned_lane(&self, frame: &mut Frame, span: &Span, leaf: &Type) -> Result<Operand> {
        let ty: Type = leaf.element().map_or(Type::Void, Type::from);
        let promised = extension(&self.ir.result_attrs, leaf, self.target).filter(|(_, width)| *width >= 32);
        if let Some((extend, width)) = promised {
            let register = frame.read_once(&Span { width, ..span.clone() }, &Type::int(width))?;
            let no_wrap = if extend == Op::SExt { Flags::NSW } else { Flags::NUW };
            let inst = frame.builder.typed(Op::Trunc, no_wrap, vec![register], Some(&ty))?;
            return frame.builder.push(inst);
        }
        let bits = frame.read_once(span, &ty)?;
        let builder = &mut frame.builder;
        let lane = builder.cast(&bits, &ty)?;
        if builder.ty(&lane) == ty {
            return Ok(lane);
        }
        let pointer =
            if bits_of(&lane).is_some_and(Bits::is_zero) { number(&ty, 0) } else { address::pointer(builder, &lane)? };
        if builder.ty(&pointer) == ty {
            Ok(pointer)
        } else {
            Err(builder.unsupported("a pointer to another address space"))
        }
    }

    /// The function, with what the registers hold at its return as its result.
    pub fn leave(&self, mut frame: Frame, statements: &[Statement]) -> Result<Function> {
        let Some(exit) = statements.last().filter(|last| last.is_return()) else {
            return Err(frame.builder.unsupported("a function that does not return"));
        };
        (frame.builder.at, frame.builder.function.return_line) = (exit.at, exit.at.line);
        // A shader returns integers in SGPRs and floats in VGPRs, which its return lists in order.
        let mut listed = exit.kept_alive().filter_map(|word| Span::of(word.text)).peekable();
        let (ty, mut free) = (self.ir.result_type(), Free::default());
        let mut result = (ty != Type::Void).then(|| Operand::from(Constant::splat(ty.clone(), Lane::Poison)));
        for (path, leaf) in leaves(&ty) {
            let in_sgprs = self.is_shader() && listed.peek().is_some_and(|span| span.file == "sgpr");
            let (all, spans) = self.allocate(&frame.builder, &mut free, &leaf, in_sgprs)?;
            listed.nth(all.width as usize / 32 - 1);
            let lanes = spans.iter().map(|span| self.returned_lane(&mut frame, span, &leaf)).collect::<Result<_>>()?;
            let value = frame.builder.vector(lanes, &leaf)?;
            result = Some(match result.filter(|_| !path.is_empty()) {
                Some(rest) => {
                    frame.builder.push(Inst { path, ..Inst::new(Op::InsertValue, ty.clone(), vec![rest, value]) })?
                }
                None => value,
            });
        }
        frame.finish_with_result(result)
    }
}
