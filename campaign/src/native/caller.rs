//! Writes the code that calls a function under test. The same compiler builds it with the same flags, so laneproof
//! needs to know no calling convention.
//!
//! A caller takes the addresses of the slots and of the function, and which case of its own to run. The slots hold each lane of the arguments and then of
//! the result, in [`slot_bytes`] each and with no padding.

use laneproof_ir::{Attrs, Function, Scalar, Type};
use std::fmt::Write;

/// Function attributes that decide which registers carry a value.
const CONVENTION_ATTRIBUTES: [&str; 5] =
    ["target-cpu", "target-features", "min-legal-vector-width", "prefer-vector-width", "use-soft-float"];

pub(super) fn slot_bytes(lane: Scalar) -> usize {
    (lane.width() as usize).div_ceil(8).next_power_of_two()
}

/// Two ways to call, which share little of the compiler.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Style {
    /// Moves a vector with one access, and is built without optimisation.
    Quick,
    /// Moves a lane at a time, and is built just as the code under test is.
    Careful,
}

/// A module with the callers, and the table that the driver reads: for each function its caller, its address and its
/// case. `None` leaves a row empty.
pub(super) fn module(triple: &str, functions: &[Option<&Function>], style: Style) -> String {
    let mut text = format!("target triple = \"{triple}\"\n");
    // Most of what `llc` spends on a small function is fixed cost, so many signatures share a caller.
    let mut callers: Vec<(String, Vec<String>)> = Vec::new();
    let mut rows = Vec::new();
    for function in functions {
        let Some(function) = function else {
            rows.push("[3 x i64] zeroinitializer".to_owned());
            continue;
        };
        let caller = place_of(&mut callers, (attributes(function), Vec::new()), |a, b| a.0 == b.0);
        let case = place_of(&mut callers[caller].1, call(function, style), String::eq);
        let name = format!("@\"{}\"", function.name);
        text += &format!("declare void {name}()\n");
        let caller = format!("ptrtoint (void (i64, i64, i64)* @laneproof.caller.{caller} to i64)");
        rows.push(format!("[3 x i64] [i64 {caller}, i64 ptrtoint (void ()* {name} to i64), i64 {case}]"));
    }
    for (number, (attributes, cases)) in callers.iter().enumerate() {
        let labels: String = (1..cases.len()).map(|case| format!(" i64 {case}, label %case{case}")).collect();
        text += &format!("define internal void @laneproof.caller.{number}(i64 %slots, i64 %function, i64 %case)");
        text += &format!(" nounwind {attributes} {{\n  switch i64 %case, label %case0 [{labels}]\n");
        for (case, body) in cases.iter().enumerate() {
            text += &format!("case{case}:\n{}  ret void\n", body.replace("%v.", &format!("%v{case}.")));
        }
        text += "}\n";
    }
    text + &format!("@laneproof.table = constant [{} x [3 x i64]] [{}], align 8\n", rows.len(), rows.join(",\n"))
}

/// The index of `item` in `list`, to which it is added if it is new.
fn place_of<T>(list: &mut Vec<T>, item: T, same: impl Fn(&T, &T) -> bool) -> usize {
    list.iter().position(|known| same(known, &item)).unwrap_or_else(|| {
        list.push(item);
        list.len() - 1
    })
}

fn attributes(function: &Function) -> String {
    let matters =
        |attribute: &&String| CONVENTION_ATTRIBUTES.iter().any(|key| attribute.starts_with(&format!("\"{key}\"")));
    function.inert_attrs.iter().filter(matters).map(String::as_str).collect::<Vec<_>>().join(" ")
}

/// Pointers travel as integers do, and this way no release has to spell them.
fn without_pointers(ty: &Type) -> Type {
    match ty {
        Type::Array(length, element) => Type::Array(*length, without_pointers(element).into()),
        Type::Struct { fields, packed } => {
            Type::Struct { fields: fields.iter().map(without_pointers).collect(), packed: *packed }
        }
        _ if ty.is_pointer() => ty.with_element(Scalar::Int(64)),
        _ => ty.clone(),
    }
}

/// The members of an aggregate; `None` for a scalar or vector.
fn members(ty: &Type) -> Option<Vec<&Type>> {
    match ty {
        Type::Void => Some(Vec::new()),
        Type::Array(length, element) => Some(vec![element; *length as usize]),
        Type::Struct { fields, .. } => Some(fields.iter().collect()),
        _ => None,
    }
}

fn call(function: &Function, style: Style) -> String {
    let mut writer = Writer { body: String::new(), values: 0, offset: 0, style };
    let extensions = |attrs: &Attrs| attrs.inert.join(" ");
    let (mut types, mut args) = (Vec::new(), Vec::new());
    for param in &function.params {
        let plain = without_pointers(&param.ty);
        let (mut ty, mut value) = (plain.to_string(), writer.load(&plain));
        // `nest` and its like choose a register, and only a pointer may have them.
        if param.ty == Type::Scalar(Scalar::POINTER) && !param.attrs.inert.is_empty() {
            (ty, value) = ("i8*".into(), writer.value(&format!("inttoptr i64 {value} to i8*")));
        }
        args.push(format!("{ty} {} {value}", extensions(&param.attrs)));
        types.push(ty);
    }
    let (params, args) = (types.join(", "), args.join(", "));
    let result = without_pointers(&function.result_type());
    let callee = writer.value(&format!("inttoptr i64 %function to {result} ({params})*"));
    let call = format!("call {} {} {result} {callee}({args})", function.convention, extensions(&function.result_attrs));
    if result == Type::Void {
        writer.line(&call);
    } else {
        let returned = writer.value(&call);
        writer.store(&result, &returned);
    }
    writer.body
}

struct Writer {
    body: String,
    values: usize,
    /// Of the next slot.
    offset: usize,
    style: Style,
}

impl Writer {
    fn line(&mut self, text: &str) {
        _ = writeln!(self.body, "  {text}");
    }

    fn value(&mut self, expression: &str) -> String {
        self.values += 1;
        let name = format!("%v.{}", self.values);
        self.line(&format!("{name} = {expression}"));
        name
    }

    /// The type that holds `ty` in the next slots, and the typed pointer to them.
    fn slots(&mut self, ty: &Type) -> (Type, String) {
        let lane = ty.element().unwrap_or(Scalar::BOOL);
        let stored = if lane.is_int() { ty.with_element(Scalar::Int(8 * slot_bytes(lane) as u32)) } else { ty.clone() };
        let address = self.value(&format!("add i64 %slots, {}", self.offset));
        self.offset += slot_bytes(lane) * ty.lane_count();
        let pointer = self.value(&format!("inttoptr i64 {address} to {stored}*"));
        let typed = format!("{stored}* {pointer}, align 1");
        (stored, typed)
    }

    fn volatile(&self) -> &'static str {
        if self.style == Style::Careful { "volatile" } else { "" }
    }

    fn load(&mut self, ty: &Type) -> String {
        if let Some(members) = members(ty) {
            return members.into_iter().enumerate().fold("undef".into(), |whole, (index, member)| {
                let part = self.load(member);
                self.value(&format!("insertvalue {ty} {whole}, {member} {part}, {index}"))
            });
        }
        if let (Type::Vector(lanes, lane), Style::Careful) = (ty, self.style) {
            return (0..*lanes).fold("undef".into(), |whole, index| {
                let part = self.load(&Type::Scalar(*lane));
                self.value(&format!("insertelement {ty} {whole}, {lane} {part}, i32 {index}"))
            });
        }
        let (stored, pointer) = self.slots(ty);
        let loaded = self.value(&format!("load {} {stored}, {pointer}", self.volatile()));
        if stored == *ty { loaded } else { self.value(&format!("trunc {stored} {loaded} to {ty}")) }
    }

    fn store(&mut self, ty: &Type, value: &str) {
        if let Some(members) = members(ty) {
            for (index, member) in members.into_iter().enumerate() {
                let part = self.value(&format!("extractvalue {ty} {value}, {index}"));
                self.store(member, &part);
            }
        } else if let (Type::Vector(lanes, lane), Style::Careful) = (ty, self.style) {
            for index in 0..*lanes {
                let part = self.value(&format!("extractelement {ty} {value}, i32 {index}"));
                self.store(&Type::Scalar(*lane), &part);
            }
        } else {
            let (stored, pointer) = self.slots(ty);
            let wide = if stored == *ty { value.into() } else { self.value(&format!("zext {ty} {value} to {stored}")) };
            self.line(&format!("store {} {stored} {wide}, {pointer}", self.volatile()));
        }
    }
}
