//! The calling conventions of AMDGPU: functions, shaders and kernels.

use super::intrinsic::call_with;
use super::local::only_variable;
use super::registers::span;
use crate::convention::{self, Call, Place, has, leaf_values, leaves, stated_extension};
use crate::frame::Frame;
use crate::registers::{STACK, Span};
use crate::steps;
use crate::text::properties::SpecialArgument;
use crate::text::syntax::Statement;
use laneproof_ir::formula::{Builder, lane_width, number};
use laneproof_ir::{Attrs, Layout, Op, Operand, ParamKind, Result, Scalar, Type, ll};
use rustc_hash::FxHashMap;

/// Where a kernel's arguments are put. With a known address, a load of them folds to the arguments themselves.
const KERNEL_ARGUMENTS: u64 = 0x7f00_0000_0000;

/// The next free bit of each register file.
type Free = FxHashMap<&'static str, u32>;

fn is_kernel(call: &Call) -> bool {
    matches!(&call.ir.convention[..], "amdgpu_kernel" | "spir_kernel")
}

fn is_shader(call: &Call) -> bool {
    matches!(call.ir.convention.strip_prefix("amdgpu_"), Some("vs" | "ls" | "hs" | "es" | "gs" | "ps" | "cs"))
}

fn place(builder: &Builder, call: &Call, free: &mut Free, ty: &Type, in_sgprs: bool) -> Result<Place> {
    let (width, has_16_bits) = (lane_width(ty), call.target.generation.is_none_or(|generation| generation >= 8));
    // llc reserves whole registers for each such lane, but then packs 32 bits of each into the first ones.
    let has_no_place = ty.lane_count() > 1 && width > 32 && width % 32 != 0;
    if has_no_place || width == 16 && ty.format().is_some() && !has_16_bits {
        return call.refuse_type(builder, ty);
    }
    let stride = if width == 16 && has_16_bits && ty.shape().is_some() { 16 } else { width.next_multiple_of(32) };
    let file = if in_sgprs { "sgpr" } else { "vgpr" };
    let next = free.entry(file).or_default();
    let all = Span::new(file, *next, (stride * ty.lane_count() as u32).next_multiple_of(32));
    *next = all.end();
    if all.end() > 32 * if in_sgprs && !is_shader(call) { 30 } else { 256 } {
        return Err(builder.unsupported("an argument or result past the last register"));
    }
    Ok(Place::within(all, ty, stride))
}

pub fn pass_arguments(frame: &mut Frame, call: &Call) -> Result<()> {
    let (builder, is_graphics) = (&frame.builder, call.ir.convention == "amdgpu_gfx");
    if !(call.is_plain() || is_graphics || is_kernel(call) || is_shader(call)) {
        return call.refuse_convention(builder);
    }
    only_variable(frame, call)?;
    call.check_attributes(builder, if call.is_plain() { &["sret"] } else { &["inreg"] })?;
    if is_graphics && call.ir.params.iter().any(|param| param.ty.lane_types().contains(&Scalar::BOOL)) {
        return Err(builder.unsupported("an i1 argument of amdgpu_gfx, which may be on the stack"));
    }
    pass_dispatch_values(frame, call)?;
    if is_kernel(call) {
        return pass_in_memory(frame, call).and_then(|()| pass_workitem_ids(frame, call));
    }
    let (arguments, mut free) = match &call.ir.convention[..] {
        "amdgpu_ps" => pixel_inputs(&frame.builder, call)?,
        _ => (call.arguments().collect(), Free::from_iter([("sgpr", if is_graphics { 4 * 32 } else { 0 })])),
    };
    if let Some(table) = call.properties.special_argument("implicitBufferPtr").and_then(|it| span(&it.register)) {
        free.insert("sgpr", table.end());
    }
    for (index, attrs) in arguments.into_iter().map(|index| (index, &call.ir.params[index].attrs)) {
        convention::pass(frame, index, |builder, ty| {
            let place = place(builder, call, &mut free, ty, has(attrs, "inreg"))?;
            Ok(Place { extension: stated_extension(attrs, ty), ..place })
        })?;
    }
    if !is_shader(call) {
        spill_arguments(frame, call, free.get("vgpr").copied().unwrap_or(0));
    }
    pass_workitem_ids(frame, call)
}

/// Moves the words that a function's 32 VGPRs have no room for to the stack. The last may be kept for the thread's index.
fn spill_arguments(frame: &mut Frame, call: &Call, end: u32) {
    let keeps_last = call.properties.special_arguments.iter().any(|argument| argument.register == "$vgpr31");
    let (room, mut next) = (32 * (32 - u32::from(keeps_last)), 0);
    for piece in frame.registers.read(&Span::new("vgpr", room, end.saturating_sub(room))).into_iter().flatten() {
        next += piece.width;
        frame.registers.set(&Span::new(STACK, next - piece.width, piece.width), piece);
    }
    frame.registers.forget(&Span::new("vgpr", room, end.saturating_sub(room)));
}

pub fn result(frame: &mut Frame, call: &Call, exit: &Statement) -> Result<Operand> {
    // A shader returns integers in SGPRs and floats in VGPRs, which its return lists in order.
    let (mut listed, mut free) = (exit.kept_alive().filter_map(|word| span(word.text)).peekable(), Free::default());
    convention::returned(frame, &call.ir.result_type(), |builder, ty| {
        let in_sgprs = is_shader(call) && listed.peek().is_some_and(|span| span.file == "sgpr");
        let place = place(builder, call, &mut free, ty, in_sgprs)?;
        if !is_shader(call) && place.registers[0].end() > 32 * 32 {
            return Err(builder.unsupported("a result in memory"));
        }
        listed.nth(place.registers[0].width as usize / 32 - 1);
        Ok(Place { extension: stated_extension(&call.ir.result_attrs, ty), ..place })
    })
}

/// The place of the next argument or result of a callee, which has the C convention and so `words` VGPRs for them.
fn place_in_call(
    builder: &Builder,
    call: &Call,
    free: &mut Free,
    words: u32,
    ty: &Type,
    attrs: &Attrs,
) -> Result<Place> {
    let place = place(builder, call, free, ty, false)?;
    if place.registers[0].end() > 32 * words {
        return Err(builder.unsupported("a call with arguments or a result in memory"));
    }
    Ok(Place { extension: stated_extension(attrs, ty), ..place })
}

pub fn arguments_of_call(
    frame: &mut Frame,
    call: &Call,
    _: &Statement,
    params: &[(Type, Attrs)],
) -> Result<Vec<Operand>> {
    let mut free = Free::default();
    // The last VGPR holds the thread's index.
    let argument = |(ty, attrs): &(Type, Attrs)| {
        convention::returned(frame, ty, |builder, ty| place_in_call(builder, call, &mut free, 31, ty, attrs))
    };
    params.iter().map(argument).collect()
}

pub fn set_result_of_call(frame: &mut Frame, call: &Call, result: &Operand, attrs: &Attrs) -> Result<()> {
    let mut free = Free::default();
    convention::put(frame, result, |builder, ty| place_in_call(builder, call, &mut free, 32, ty, attrs))
}

fn member_offset(layout: &Layout, ty: &Type, path: &[u32]) -> u64 {
    match (ty, path) {
        (Type::Array(_, element), [index, rest @ ..]) => {
            u64::from(*index) * layout.stride(element) + member_offset(layout, element, rest)
        }
        (Type::Struct { fields, packed }, [index, rest @ ..]) => {
            layout.field_offset(fields, *packed, *index as usize)
                + member_offset(layout, &fields[*index as usize], rest)
        }
        _ => 0,
    }
}

fn pass_in_memory(frame: &mut Frame, call: &Call) -> Result<()> {
    let (builder, mut bits) = (&mut frame.builder, Vec::new());
    let layout = builder.function.layout.clone();
    let has_header = !laneproof_ir::Triple(call.triple).has(&["amdhsa", "amdpal", "mesa3d"]);
    let (start, mut offset, mut filled) = (if has_header { 36 } else { 0 }, 0u64, 0);
    for index in call.arguments() {
        let ty = builder.ty(&Operand::Param(index));
        offset = offset.next_multiple_of(layout.alignment(&ty));
        for ((path, _), leaf) in leaves(&ty).into_iter().zip(leaf_values(builder, &Operand::Param(index))?) {
            let low = u32::try_from(8 * (start + offset + member_offset(&layout, &ty, &path)))
                .ok()
                .filter(|low| *low < 1 << 20);
            let low = low.ok_or_else(|| builder.unsupported("kernel arguments of this size"))?;
            while filled < low {
                let padding = builder.garbage((low - filled).min(32))?;
                filled += builder.ty(&padding).width();
                bits.push(builder.whole(&padding));
            }
            bits.push(builder.whole(&leaf));
            filled = low + builder.ty(&leaf).width();
        }
        offset += layout.stride(&ty);
    }
    let (padding, segment) = (builder.garbage(32 - filled % 32)?, number(&Type::int(64), KERNEL_ARGUMENTS as i64));
    bits.push(builder.whole(&padding));
    frame.memory.remember(builder, segment.clone(), 1 << KERNEL_ARGUMENTS.trailing_zeros(), bits);
    if let Some(SpecialArgument { register, .. }) = call.properties.special_argument("kernargSegmentPtr") {
        frame.write(register, &segment);
    }
    frame.memory.argument_segment = Some(segment);
    Ok(())
}

/// A pixel shader gets no register for an unused one of its first 16 inputs. The hardware needs an interpolation
/// input, so without one it gets two idle registers.
fn pixel_inputs(builder: &Builder, call: &Call) -> Result<(Vec<usize>, Free)> {
    let (ir, text) =
        (call.ir, call.embedded.ok_or_else(|| builder.unsupported("a pixel shader without its embedded IR"))?);
    // The text may be out of scope, but a parameter is used if it is named again outside debug information.
    let code: Vec<&str> = text.lines().filter(|line| !line.contains("#dbg_") && !line.contains("@llvm.dbg.")).collect();
    let code = code.join("\n");
    let words = ll::words(&code);
    let is_used = |name: &str| {
        let names_it = |word: &&str| ll::escaped(&ll::unescaped(word.trim_matches('"'))) == name;
        words.iter().filter_map(|(_, word)| word.strip_prefix('%')).filter(names_it).count() > 1
    };
    let initial = ir.string_attribute("InitialPSInputAddr");
    let enabled = initial.map_or(Ok(0), |text| text.parse::<u32>());
    let mut enabled = enabled.map_err(|_| builder.unsupported("an InitialPSInputAddr that is not in decimal"))?;
    let (mut used, mut input) = (Vec::new(), 0);
    for (index, param) in call.arguments().map(|index| (index, &ir.params[index])) {
        if param.ty.element().is_none() {
            return Err(builder.unsupported("an aggregate as a pixel shader's argument"));
        }
        if !has(&param.attrs, "inreg") && input < 16 {
            enabled |= u32::from(is_used(&param.name)) << input;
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

/// The registers that tell of the launch, each as the result of the intrinsic that the IR reads it with.
fn pass_dispatch_values(frame: &mut Frame, call: &Call) -> Result<()> {
    let values = [
        ("workGroupIDX", "workgroup.id.x"),
        ("workGroupIDY", "workgroup.id.y"),
        ("workGroupIDZ", "workgroup.id.z"),
        ("dispatchID", "dispatch.id"),
        ("dispatchPtr", "dispatch.ptr"),
        ("queuePtr", "queue.ptr"),
        ("implicitArgPtr", "implicitarg.ptr"),
    ];
    for (key, intrinsic) in values {
        if let Some(SpecialArgument { register, mask: u32::MAX, .. }) = call.properties.special_argument(key)
            && let Some(results) = call_with(&mut frame.builder, call.ir, intrinsic, &[])?
        {
            results.iter().for_each(|value| _ = frame.write(register, value));
        }
    }
    Ok(())
}

fn pass_workitem_ids(frame: &mut Frame, call: &Call) -> Result<()> {
    let (builder, word) = (&mut frame.builder, Type::int(32));
    let mut packed = FxHashMap::<&str, Operand>::default();
    for (axis, key) in [('x', "workItemIDX"), ('y', "workItemIDY"), ('z', "workItemIDZ")] {
        let index = builder.function.params.iter().position(|param| param.kind == ParamKind::WorkItemId(axis));
        let Some(SpecialArgument { register, mask, .. }) = call.properties.special_argument(key) else { continue };
        let Some(id) = index.map(|index| builder.apply(Op::Copy, &[&Operand::Param(index)])).transpose()? else {
            continue;
        };
        // The register's other bits may hold the other axes, or anything.
        let others = packed.remove(&register[..]).map_or_else(|| builder.garbage(32), Ok)?;
        let (mask, shift) = (number(&word, (*mask).into()), number(&word, (mask.trailing_zeros() % 32).into()));
        packed.insert(register, builder.compute(&steps::INSERT_FIELD, &[&mask, &id, &shift, &others])?);
    }
    packed.iter().for_each(|(register, value)| _ = frame.write(register, value));
    Ok(())
}
