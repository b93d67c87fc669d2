//! The three ways to read a file: on its own, as the translation of some IR, and as what was selected for it.

use crate::blocks::{Block, blocks};
use crate::convention::Call;
use crate::description::Description;
use crate::flow::Flow;
use crate::frame::Frame;
use crate::provenance::OtherPointers;
use crate::text::document::{Document, File};
use crate::text::syntax::{Word, low_level_type};
use crate::{address, generic, sets, share};
use laneproof_ir::formula::int_like;
use laneproof_ir::{Attrs, Dialect, Error, Function, Module, Param, Result, Scalar, Symbol, Target, Triple, Type, ll};
use rustc_hash::FxHashMap;

/// The physical registers that a function of generic MIR reads are its parameters, and those that it writes are its
/// results. A function of selected instructions has those of the IR function that the file embeds, by the calling
/// convention of the file's triple. An error in one function is kept with that function.
pub fn read(text: &str) -> Result<Module> {
    read_with(text, &ll::Context::default())
}

/// As [`read`], for a caller that knows the data layout, the triple or the target.
pub fn read_with(text: &str, context: &ll::Context) -> Result<Module> {
    let file = File::split(text, context, sets::implied_layout)?;
    let mut targets = FxHashMap::default();
    let mut module = file.module(Dialect::Mir, |document| {
        let triple = file.embedded(&document.function.name).and(file.triple.as_deref());
        let target = triple.and_then(|triple| selected_for(triple, &document));
        targets.extend(target.map(|target| (document.function.name.clone(), target)));
        read_alone(document)
    });
    while let Some(target) = targets.values().next().copied() {
        let selected = read_selected(text, &ll::read_with(file.ir, context)?, target)?;
        for (definition, selected) in module.definitions.iter_mut().zip(selected.definitions) {
            if targets.get(&definition.name) == Some(&target) {
                *definition = selected;
            }
        }
        targets.retain(|_, other| *other != target);
    }
    Ok(module)
}

/// The target of a function whose registers have classes and no types, if its instructions can be lifted.
fn selected_for(triple: &str, document: &Document) -> Option<&'static Target> {
    let statements = || document.body.iter().flat_map(|block| &block.statements);
    let is_typed = statements().flat_map(|it| &it.defs).filter_map(Word::register).any(|def| !def.ty.is_empty());
    let is_generic = is_typed || statements().any(|statement| statement.opcode.starts_with("G_"));
    let (arch, cpu) = (Triple(triple).arch(), document.function.string_attribute("target-cpu").unwrap_or_default());
    Target::parse(&format!("{arch}:{cpu}")).ok().filter(|target| !is_generic && lifts(target))
}

/// Reads the generic MIR that `llc -global-isel` made of `ir`. By the calling convention of `target`, each function
/// gets the parameters and the result type of its IR function.
pub fn read_translated(text: &str, ir: &Module, target: &Target) -> Result<Module> {
    read_compiled(text, ir, target, Dialect::Mir)
}

/// Reads the instructions that `llc` selected from `ir`, on a GPU with their meaning for one thread. Each function
/// gets the parameters and the result type of its IR function.
pub fn read_selected(text: &str, ir: &Module, target: &Target) -> Result<Module> {
    read_compiled(text, ir, target, Dialect::Machine)
}

/// Whether [`read_selected`] knows the instructions of `target`.
pub fn lifts(target: &Target) -> bool {
    sets::of(target).is_some_and(|description| description.lift.is_some())
}

/// The address space that the first `G_FRAME_INDEX` gives the stack.
fn stated_stack_space(blocks: &[Block], function: &Function) -> Option<u32> {
    let first = blocks.iter().flat_map(|block| &block.statements).find(|it| it.opcode == "G_FRAME_INDEX")?;
    match low_level_type(first.defs.first()?.register()?.ty, &function.layout, first.at) {
        Ok(Type::Scalar(Scalar::Pointer { space, .. })) => Some(space),
        _ => None,
    }
}

fn read_alone(document: Document) -> Result<Function> {
    let blocks = blocks(document.body, &sets::ANY_CONTROL)?;
    let stack_space = stated_stack_space(&blocks, &document.function).unwrap_or(0);
    let mut frame = Frame::new(document.function, &sets::ANY_REGISTERS);
    frame.make_objects(&blocks, &document.properties.objects, stack_space);
    let flow = generic::read(&mut frame, None, &blocks, document.fast_math)?;
    let (kept, mut written) = (std::mem::take(&mut frame.kept), std::mem::take(&mut frame.written));
    if blocks.len() > 1 {
        if !kept.is_empty() {
            return Err(frame.builder.unsupported("a virtual register as a result, in a function with branches"));
        }
        written.iter_mut().filter(|(.., ty)| ty.is_pointer()).for_each(|(.., ty)| *ty = int_like(ty));
    }
    let virtual_types = kept.iter().map(|output| (output.name.clone(), frame.builder.ty(&output.value)));
    let types = virtual_types.chain(written.iter().map(|(name, _, ty)| (name.clone(), ty.clone()))).collect();
    let function = flow.finish(frame, types, |frame, _| {
        let held =
            written.iter().map(|(_, span, ty)| frame.read_once(span, ty).and_then(|it| frame.builder.cast(&it, ty)));
        kept.iter().map(|output| Ok(output.value.clone())).chain(held).collect()
    })?;
    share::merge_overlaps(&function)
}

fn read_compiled(text: &str, ir: &Module, target: &Target, dialect: Dialect) -> Result<Module> {
    let file = File::split(text, &ll::Context::default(), sets::implied_layout)?;
    let given: FxHashMap<_, _> = ir.definitions.iter().map(|it| (&it.name[..], &it.function)).collect();
    Ok(file.module(dialect, |Document { function, fast_math, properties, body }| {
        let refuse = |construct: String| Error::unsupported(function.at, construct);
        let description = sets::of(target).ok_or_else(|| refuse(format!("the machine code of {}", target.name)))?;
        let lift = description.lift.ok_or_else(|| refuse(format!("selected instructions of {}", target.name)));
        let lift = (dialect == Dialect::Machine).then_some(lift).transpose()?;
        let ir = given
            .get(&function.name[..])
            .ok_or_else(|| refuse(format!("{}, which the IR does not define", function.name)))?;
        let ir = ir.as_ref().map_err(Error::clone)?;
        let call = Call {
            ir,
            target,
            triple: file.triple.as_deref().unwrap_or_default(),
            header: &function.clone(),
            properties: &properties,
            embedded: file.embedded(&ir.name),
        };
        let blocks = blocks(body, if lift.is_some() { &description.control } else { &sets::ANY_CONTROL })?;
        let mut frame = enter(function, description, &call)?;
        frame.make_objects(&blocks, &properties.objects, description.stack_space);
        let flow = match lift {
            Some(lift) => lift(&mut frame, &call, &blocks)?,
            None => generic::read(&mut frame, Some(&call), &blocks, fast_math)?,
        };
        let mut function = leave(frame, flow, description, &call)?;
        if dialect == Dialect::Mir {
            address::allow_widening(ir, &mut function);
        }
        Ok(function)
    }))
}

/// A frame for `function` with the arguments of its IR function in their places.
fn enter(mut function: Function, description: &'static Description, call: &Call) -> Result<Frame> {
    // A later stage may rely on what the IR promises. A promise that only makes poison says nothing of a register.
    let is_generic = function.dialect == Dialect::Mir;
    let promised = |param: &Param| match is_generic && (param.attrs.noundef || param.ty.is_pointer()) {
        true => param.clone(),
        false => Param { attrs: Attrs::default(), ..param.clone() },
    };
    function.params = call.ir.params.iter().map(promised).collect();
    // The passes before instruction selection may add constants. A variable that they add may stand for others.
    let added = function.symbols.iter().filter(|(name, symbol)| {
        !call.ir.symbols.contains_key(*name) && matches!(symbol, Symbol::Variable(variable) if variable.is_constant)
    });
    let symbols = call.ir.symbols.iter().chain(added).map(|(name, symbol)| (name.clone(), symbol.clone()));
    function.symbols = std::sync::Arc::new(symbols.collect());
    let mut frame = Frame::new(function, &description.registers);
    (frame.has_convention, frame.builder.without_poison) = (true, !is_generic);
    frame.memory.shared_spaces = description.shared_spaces;
    frame.memory.other_pointers = OtherPointers::of(call.ir);
    call.check_types(&frame.builder)?;
    (description.pass_arguments)(&mut frame, call).map(|()| frame)
}

/// The function, with what the calling convention returns as its result.
fn leave(frame: Frame, flow: Flow, description: &Description, call: &Call) -> Result<Function> {
    let ty = Some(call.ir.result_type()).filter(|ty| *ty != Type::Void);
    flow.finish(frame, ty.iter().map(|ty| (String::new(), ty.clone())).collect(), |frame, exit| {
        exit.filter(|_| ty.is_some()).map(|exit| (description.result)(frame, call, exit)).into_iter().collect()
    })
}
