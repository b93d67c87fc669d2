//! Writes the code that calls a function under test. The same compiler builds it with the same flags, so laneproof
//! needs to know no calling convention.
//!
//! A caller takes the addresses of the [slots](super::slots) and of the function, and which case of its own to run.

use super::slots::{Style, Writer, as_pointer, passing, without_pointers};
use super::symbols::Names;
use crate::backend::Machine;
use laneproof_ir::{Function, Type};

/// Function attributes that decide which registers carry a value.
const CONVENTION_ATTRIBUTES: [&str; 7] = [
    "\"target-cpu\"",
    "\"target-features\"",
    "\"target-abi\"",
    "\"min-legal-vector-width\"",
    "\"prefer-vector-width\"",
    "\"use-soft-float\"",
    "vscale_range(",
];

/// The callers, and the table that the driver reads: for each function its caller, its address and its case. `None`
/// leaves a row empty.
pub(super) fn text(machine: &Machine, names: &Names, functions: &[Option<&Function>], style: Style) -> String {
    let (word, mut text) = (Type::int(machine.pointer_bits), String::new());
    // Most of what `llc` spends on a small function is fixed cost, so many signatures share a caller.
    let mut callers: Vec<(String, Vec<String>)> = Vec::new();
    let mut rows = Vec::new();
    for function in functions {
        let Some(function) = function else {
            rows.push(format!("[3 x {word}] zeroinitializer"));
            continue;
        };
        let caller = place_of(&mut callers, (attributes(function), Vec::new()), |a, b| a.0 == b.0);
        let case = place_of(&mut callers[caller].1, call(function, style), String::eq);
        let name = names.spelled(&function.name);
        text += &format!("declare void {name}()\n");
        let caller = format!("ptrtoint (void (i64, i64, i64)* @laneproof.caller.{caller} to {word})");
        rows.push(format!(
            "[3 x {word}] [{word} {caller}, {word} ptrtoint (void ()* {name} to {word}), {word} {case}]"
        ));
    }
    for (number, (attributes, cases)) in callers.iter().enumerate() {
        let labels: String = (1..cases.len()).map(|case| format!(" i64 {case}, label %case{case}")).collect();
        text += &format!("define internal {} void @laneproof.caller.{number}", machine.linux_convention);
        text += &format!("(i64 %slots, i64 %function, i64 %case) nounwind {attributes} {{\n");
        text += &format!("  switch i64 %case, label %case0 [{labels}]\n");
        for (case, body) in cases.iter().enumerate() {
            text += &format!("case{case}:\n{}  ret void\n", body.replace("%v.", &format!("%v{case}.")));
        }
        text += "}\n";
    }
    text + &format!("@laneproof.table = constant [{} x [3 x {word}]] [{}], align 8\n", rows.len(), rows.join(",\n"))
}

/// The index of `item` in `list`, to which it is added if it is new.
fn place_of<T>(list: &mut Vec<T>, item: T, same: impl Fn(&T, &T) -> bool) -> usize {
    list.iter().position(|known| same(known, &item)).unwrap_or_else(|| {
        list.push(item);
        list.len() - 1
    })
}

pub(super) fn attributes(function: &Function) -> String {
    let matters = |attribute: &&String| CONVENTION_ATTRIBUTES.iter().any(|key| attribute.starts_with(key));
    function.compiler_attrs.iter().filter(matters).map(String::as_str).collect::<Vec<_>>().join(" ")
}

fn call(function: &Function, style: Style) -> String {
    let mut writer = Writer::new(style);
    let (mut types, mut args) = (Vec::new(), Vec::new());
    for param in &function.params {
        let plain = without_pointers(&param.ty);
        let (mut ty, mut value) = (plain.to_string(), writer.load(&plain));
        if let Some(pointer) = as_pointer(&param.ty, &param.attrs) {
            (value, ty) = (writer.value(&format!("inttoptr {ty} {value} to {pointer}")), pointer);
        }
        args.push(format!("{ty} {} {value}", passing(&param.attrs)));
        types.push(ty);
    }
    let (params, args) = (types.join(", "), args.join(", "));
    let result = without_pointers(&function.result_type());
    let callee = writer.value(&format!("inttoptr i64 %function to {result} ({params})*"));
    let call = format!("call {} {} {result} {callee}({args})", function.convention, passing(&function.result_attrs));
    if result == Type::Void {
        writer.line(&call);
    } else {
        let returned = writer.value(&call);
        writer.store(&result, &returned);
    }
    writer.body
}
