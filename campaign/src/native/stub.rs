//! The stubs that take the place of unknown callees. Each records its arguments, has the driver act on memory, and
//! returns the reply of the input. The compiler under test builds them beside the callers.

use super::callees::{callee_of, reached};
use super::caller;
use super::slots::{Slots, Style, Writer, as_pointer, passing, without_pointers};
use super::symbols::Names;
use crate::backend::Machine;
use laneproof_ir::{Attrs, Callee, Function, Inst, Op, Symbol, Type};
use std::sync::Arc;

#[derive(Clone, PartialEq)]
struct Parameter {
    ty: Type,
    passing: String,
    as_pointer: Option<String>,
    /// The size of what is passed by value.
    copied: Option<u64>,
    is_returned: bool,
}

/// All that the calls of one callee must agree on.
#[derive(Clone, PartialEq)]
struct Form {
    convention: String,
    attributes: String,
    params: Vec<Parameter>,
    is_variadic: bool,
    result: Type,
    result_passing: String,
}

pub(crate) struct Stub {
    pub name: Arc<str>,
    /// `None` if only its address is taken.
    form: Option<Form>,
    /// The first variable arguments, where all calls have those of these types.
    further: Vec<Parameter>,
    /// A call has more arguments than are recorded.
    pub is_partial: bool,
}

fn parameter(outer: &Function, ty: &Type, site: Option<&Attrs>, declared: Option<&Attrs>) -> Parameter {
    let mut attrs = site.cloned().unwrap_or_default();
    if let Some(declared) = declared {
        attrs.inert.extend(declared.inert.iter().cloned());
        (attrs.byval, attrs.sret) = (attrs.byval.or(declared.byval.clone()), attrs.sret.or(declared.sret.clone()));
        attrs.align = if attrs.align > 0 { attrs.align } else { declared.align };
        attrs.returned |= declared.returned;
    }
    Parameter {
        ty: ty.clone(),
        passing: passing(&attrs),
        as_pointer: as_pointer(ty, &attrs),
        copied: attrs.byval.as_ref().map(|ty| outer.layout.stride(ty)),
        is_returned: attrs.returned,
    }
}

impl Stub {
    fn for_call(outer: &Function, caller: &Function, inst: &Inst, callee: &Callee, has_plain_varargs: bool) -> Stub {
        let site = inst.call.as_deref().cloned().unwrap_or_default();
        let each = |(index, arg): (usize, _)| {
            parameter(outer, caller.type_of(arg), inst.arg_attrs.get(index), callee.params.get(index).map(|it| &it.1))
        };
        let mut params: Vec<Parameter> = inst.args.iter().enumerate().map(each).collect();
        let mut further = params.split_off(site.fixed_params.unwrap_or(params.len()));
        let is_plain = |it: &&Parameter| {
            has_plain_varargs
                && it.copied.is_none()
                && matches!(it.ty, Type::Scalar(lane) if (32..=64).contains(&lane.width()))
        };
        let plain = further.iter().take_while(is_plain).count();
        let is_partial = !further.split_off(plain).is_empty();
        let form = Form {
            convention: site.convention,
            attributes: caller::attributes(caller),
            params,
            is_variadic: site.fixed_params.is_some(),
            result: inst.ty.clone(),
            result_passing: parameter(outer, &inst.ty, Some(&inst.result_attrs), Some(&callee.result_attrs)).passing,
        };
        Stub { name: inst.symbol.clone().unwrap_or_default(), form: Some(form), further, is_partial }
    }

    fn params(&self) -> impl Iterator<Item = (&Parameter, &Type)> {
        self.form.iter().flat_map(|form| &form.params).chain(&self.further).map(|it| (it, &it.ty))
    }

    pub(super) fn slots(&self, vscale: u32) -> Slots {
        let recorded = |(param, ty): (&Parameter, &Type)| match param.copied {
            Some(bytes) => Type::Array(bytes, Type::int(8).into()),
            None => ty.at_vscale(vscale),
        };
        let result = self.form.as_ref().map_or(Type::Void, |form| form.result.at_vscale(vscale));
        Slots::of(&self.params().map(recorded).collect::<Vec<_>>(), &result)
    }

    fn text(&self, number: usize, linux: &str, names: &Names, style: Style) -> String {
        let (name, called) =
            (names.spelled(&self.name), format!("%slots = call {linux} i64 @laneproof.called(i64 {number})"));
        let Some(form) = &self.form else {
            return format!("define weak void {name}() nounwind {{\n  {called}\n  ret void\n}}\n");
        };
        let (mut writer, mut params, mut returned) = (Writer::new(style), Vec::new(), None);
        writer.line(&called);
        for (index, (param, ty)) in self.params().enumerate() {
            let (plain, mut value) = (without_pointers(ty), format!("%p{index}"));
            params.push(format!("{} {} {value}", param.as_pointer.clone().unwrap_or(plain.to_string()), param.passing));
            if let Some(pointer) = &param.as_pointer {
                let to = if param.copied.is_some() { Type::int(64) } else { plain.clone() };
                value = writer.value(&format!("ptrtoint {pointer} {value} to {to}"));
            }
            if let Some(bytes) = param.copied {
                let to = writer.take(bytes as usize);
                writer.line(&format!("call {linux} void @laneproof.copy(i64 {to}, i64 {value}, i64 {bytes})"));
                continue;
            }
            writer.store(&plain, &value);
            returned = returned.or((param.is_returned && *ty == form.result).then_some(value));
        }
        params.extend(form.is_variadic.then(|| "...".into()));
        writer.line(&format!("call {linux} void @laneproof.act()"));
        let result = without_pointers(&form.result);
        let value = if result == Type::Void { String::new() } else { returned.unwrap_or_else(|| writer.load(&result)) };
        let Form { convention, attributes, result_passing, .. } = form;
        let header = format!("define weak {convention} {result_passing} {result} {name}({})", params.join(", "));
        format!("{header} nounwind {attributes} {{\n{}  ret {result} {value}\n}}\n", writer.body)
    }
}

/// The stubs that `functions` need. An error names a callee that no one stub can serve.
pub(super) fn needed<'f>(
    functions: impl Iterator<Item = &'f Function>,
    has_plain_varargs: bool,
) -> Result<Vec<Stub>, String> {
    let mut stubs: Vec<Stub> = Vec::new();
    for outer in functions {
        for (caller, inst) in reached(outer).into_iter().flat_map(|it| it.body.iter().map(move |inst| (it, inst))) {
            let Some(callee) = callee_of(outer, inst).filter(|callee| callee.body.is_none()) else { continue };
            let new = Stub::for_call(outer, caller, inst, callee, has_plain_varargs);
            match stubs.iter_mut().find(|known| known.name == new.name) {
                _ if new.name.starts_with("llvm.") => {}
                None => stubs.push(new),
                Some(known) if known.form.is_none() => *known = new,
                Some(known) if known.form == new.form => {
                    let shared = known.further.iter().zip(&new.further).take_while(|(a, b)| a == b).count();
                    known.is_partial |= new.is_partial || known.further != new.further;
                    known.further.truncate(shared);
                }
                Some(_) => return Err(format!("calls of @{} that differ in their types or attributes", new.name)),
            }
        }
        for name in super::symbols::named(outer).into_iter().filter_map(|object| object.global) {
            let is_declared =
                matches!(outer.symbols.get(&name), Some(Symbol::Function(callee)) if callee.body.is_none());
            if is_declared && stubs.iter().all(|known| known.name != name) {
                stubs.push(Stub { name, form: None, further: Vec::new(), is_partial: false });
            }
        }
    }
    Ok(stubs)
}

/// What keeps a call in the module of `outer` from being run.
pub(super) fn obstacle(outer: &Function, inst: &Inst) -> Option<String> {
    let Some(name) = &inst.symbol else { return (inst.op == Op::Call).then(|| "a call through a pointer".into()) };
    let callee = callee_of(outer, inst)?;
    match &callee.body {
        Some(Err(error)) => Some(format!("{}, in @{name}", error.message)),
        Some(Ok(body)) if body.mode != outer.mode => {
            Some(format!("@{name}, a callee with another floating-point mode"))
        }
        // Its code is the compiler's own, which cannot be its own oracle. A trap is left out instead.
        None if name.starts_with("llvm.") && !name.ends_with("trap") => Some(format!("the intrinsic @{name}")),
        _ => None,
    }
}

pub(super) fn text(machine: &Machine, names: &Names, stubs: &[Stub], style: Style) -> String {
    let linux = machine.linux_convention;
    let mut text = format!("declare {linux} i64 @laneproof.called(i64)\ndeclare {linux} void @laneproof.act()\n");
    text += &format!("declare {linux} void @laneproof.copy(i64, i64, i64)\n");
    text.extend(stubs.iter().enumerate().map(|(number, stub)| stub.text(number, linux, names, style)));
    text
}
