//! Prints functions as generic MIR that `llc -run-pass` accepts.

mod blocks;
mod boundary;
mod memory;
mod operation;
mod printer;

pub use operation::printable;

use crate::sets;
use laneproof_ir::{Denormals, Error, Format, FpMode, Function, Layout, Position, Result, Target, ll};
use printer::{Printer, listed};
use std::sync::Arc;

/// Prints `functions` for AMDGPU or AArch64. A parameter or result that is not yet a register gets the next free
/// one. The text says less than a function with attributes, poison, shared readings or flags that `release` lacks, so a check
/// should start from what [`read`](crate::read()) makes of it.
pub fn print(functions: &[&Function], target: &Target, release: u32) -> Result<String> {
    let refused = || Error::unsupported(Position::default(), format!("printing MIR for {}", target.name));
    let printing = sets::of(target).and_then(|description| description.printing.as_ref()).ok_or_else(refused)?;
    let layout = Arc::new(if target.big_endian { Layout::of_triple(target.arch()) } else { Layout::default() });
    let stub = |function: &&Function| {
        let mut stub = Function::new(&function.name);
        (stub.mode, stub.compiler_attrs, stub.layout) =
            (function.mode, function.compiler_attrs.clone(), layout.clone());
        stub
    };
    let stubs: Vec<Function> = functions.iter().map(stub).collect();
    let ir = ll::print(&stubs.iter().collect::<Vec<_>>(), release);
    let says_anything = |stub: &Function| stub.mode != FpMode::default() || !stub.compiler_attrs.is_empty();
    let mut text = String::new();
    if target.big_endian || stubs.iter().any(says_anything) {
        let lines: String = ir.lines().filter(|line| !line.is_empty()).map(|line| format!("  {line}\n")).collect();
        text = format!("--- |\n{lines}...\n");
    }
    for function in functions {
        text += &Printer::new(function, target, printing, release).document()?;
    }
    Ok(text)
}

impl Printer<'_> {
    fn mode(&self) -> String {
        let mode = &self.function.mode;
        let mut fields = vec![("ieee".to_owned(), mode.ieee), ("dx10-clamp".to_owned(), mode.dx10_clamp)];
        for (group, format) in [("fp32", Format::Single), ("fp64-fp16", Format::Double)] {
            let sides = [("input", mode.denormals(format).input), ("output", mode.denormals(format).output)];
            fields.extend(
                sides.map(|(side, setting)| (format!("{group}-{side}-denormals"), setting != Denormals::PreserveSign)),
            );
        }
        let off: String = fields.iter().filter(|(_, on)| !on).map(|(key, _)| format!("    {key}: false\n")).collect();
        if off.is_empty() || !self.printing.states_mode {
            String::new()
        } else {
            format!("machineFunctionInfo:\n  mode:\n{off}")
        }
    }

    fn document(mut self) -> Result<String> {
        let function = self.function;
        let name = String::from_utf8(ll::unescaped(&function.name)).ok().filter(|name| !name.is_empty());
        let name = name.ok_or_else(|| self.refuse("a name that is empty or not UTF-8"))?;
        let live_in = self.parameters()?;
        self.blocks()?;
        let is_plain = name.chars().all(|c| c.is_ascii_alphanumeric() || "_.".contains(c));
        let escape =
            |c: char| if c.is_control() || "\"\\".contains(c) { format!("\\u{:04x}", c as u32) } else { c.into() };
        let name = if is_plain { name } else { format!("\"{}\"", name.chars().map(escape).collect::<String>()) };
        let legalized = if function.is_legalized { "legalized: true\n" } else { "" };
        let live_in = (!live_in.is_empty()).then(|| format!("liveins: {}", listed(&live_in)));
        let body: String = live_in
            .iter()
            .chain(&self.lines)
            .map(|line| format!("{}{line}\n", if line.starts_with("bb.") { "  " } else { "    " }))
            .collect();
        let slots: String = self.slots.iter().map(|(_, line)| &line[..]).collect();
        let stack = if slots.is_empty() { slots } else { format!("stack:\n{slots}") };
        Ok(format!(
            "---\nname: {name}\n{legalized}tracksRegLiveness: true\n{stack}{}body: |\n  bb.0:\n{body}...\n",
            self.mode()
        ))
    }
}
