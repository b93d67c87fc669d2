//! Calls whose arguments travel in registers: of what the IR calls, and of the C library in place of an operation.

use super::convention::{arguments_of_call, set_result_of_call};
use super::reader::{Read, Reader, immediate};
use crate::convention::Call;
use crate::frame::Frame;
use crate::lift::Rest;
use crate::text::objects::Object;
use crate::text::syntax::Statement;
use laneproof_ir::{Attrs, CallSite, Callee, Format, Inst, Op, Result, Scalar, Symbol, Type};
use std::sync::Arc;

pub const TAIL_CALL: &str = "TCRETURNdi";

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

/// A function of the C library that stands for `frem`, or for an intrinsic of the same name that the IR calls.
fn of_library(frame: &mut Frame, call: &Call, name: &str) -> Option<Callable> {
    let (stem, format) = name.strip_suffix('f').map_or((name, Format::Double), |stem| (stem, Format::Single));
    let ty = Type::from(Scalar::Float(format));
    let floats = |count| vec![(ty.clone(), Attrs::default()); count];
    if stem == "fmod" {
        return Some(Callable { inst: Inst::new(Op::FRem, ty.clone(), Vec::new()), params: floats(2) });
    }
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

/// Appends the call, and leaves nothing in the registers but its result.
pub fn make(frame: &mut Frame, call: &Call, statement: &Statement) -> Result<()> {
    let word = statement.arg(0)?;
    if statement.opcode == TAIL_CALL && immediate(statement, 1, i64::MIN..=i64::MAX)? != 0 {
        return Err(frame.builder.unsupported("a tail call that moves the stack"));
    }
    let callable = match (word.reference(), word.text.strip_prefix('&')) {
        (Some(it), _) if it.offset == 0 && it.flags.is_empty() => match it.object {
            Object::Global(name) => as_in_ir(frame, call, &name),
            Object::Stack(_) | Object::FixedStack(_) | Object::Constant(_) => None,
        },
        (_, Some(name)) => as_in_ir(frame, call, name).or_else(|| of_library(frame, call, name)),
        _ => None,
    };
    let Callable { mut inst, params } =
        callable.ok_or_else(|| frame.builder.unsupported(format!("this call of {}", word.text)))?;
    inst.args = arguments_of_call(frame, call, &params)?;
    let attrs = match inst.symbol.as_ref().and_then(|name| frame.builder.function.symbols.get(name)) {
        Some(Symbol::Function(callee)) => callee.result_attrs.clone(),
        _ => Attrs::default(),
    };
    // A call site alone may promise to extend its result.
    let sites = call.ir.body.iter().filter(|it| it.symbol.is_some() && it.symbol == inst.symbol);
    let attrs = sites.map(|it| &it.result_attrs).find(|it| !it.inert.is_empty()).unwrap_or(&attrs).clone();
    let result = frame.builder.push(inst)?;
    frame.registers = Default::default();
    set_result_of_call(frame, call, &result, &attrs)
}

impl<'t> Reader<'_, 't> {
    pub fn call(&mut self, statement: &Statement<'t>, call: &Call) -> Read {
        match statement.opcode {
            "ADJCALLSTACKDOWN" | "ADJCALLSTACKUP" if immediate(statement, 0, 0..=i64::MAX)? > 0 => {
                Err(self.builder().unsupported("a call with arguments on the stack"))
            }
            "ADJCALLSTACKDOWN" | "ADJCALLSTACKUP" => Ok(Some(())),
            "BL" => {
                make(self.lifter.frame, call, statement)?;
                for def in statement.implicit_defs.iter().filter(|def| !["$sp", "$lr"].contains(&def.text)) {
                    let value = self.lifter.register(def)?;
                    self.lifter.define(def, value, Rest::Zeros)?;
                }
                Ok(Some(()))
            }
            _ => Ok(None),
        }
    }
}
