//! What the CPU name and the features imply, and which of that this CPU lacks.
//!
//! LLVM prints no list of the features in force. So it compiles an operation for each, and the instruction tells.

use super::Toolchain;
use super::link::SELECTOR_FLAGS;
use crate::backend::{Machine, Probe};
use crate::compiler::{Compiler, PIPELINE_FLAGS, string_attribute};
use crate::error::Result;
use laneproof_ir::Function;
use std::sync::Arc;

/// The items of `-mattr` and of the function's `target-features`, such as `+avx2`.
pub(super) fn named<'a>(compiler: &'a Compiler, function: &'a Function) -> impl Iterator<Item = &'a str> {
    compiler
        .arguments
        .values("mattr")
        .chain(string_attribute(function, "target-features"))
        .flat_map(|list| list.split(','))
}

/// The features that are on for one function.
pub(super) struct Implied {
    machine: &'static Machine,
    assembly: Arc<str>,
}

impl Implied {
    /// `None` if the compiler cannot compile the probes.
    pub fn ask(toolchain: &Toolchain, function: &Function) -> Result<Option<Implied>> {
        let machine = toolchain.machine;
        let own = |key| string_attribute(function, key).map(|value| format!("\"{key}\"=\"{value}\" "));
        let attributes: String =
            ["target-cpu", "target-features", "use-soft-float"].into_iter().filter_map(own).collect();
        let mut text = format!("target triple = \"{}\"\n{}", toolchain.triple, machine.features.declarations);
        for (number, probe) in (machine.features.probes)().into_iter().enumerate() {
            let body = format!("%a = load T, T* %p\n%b = load T, T* %q\n{}\nstore T %r, T* %p\nret void", probe.body);
            text += &format!("define void @probe.{number}(T* %p, T* %q)").replace('T', probe.ty);
            text += &format!(" nounwind {attributes}{{\n{}\n}}\n", body.replace('T', probe.ty));
        }
        let except = [&SELECTOR_FLAGS[..], &PIPELINE_FLAGS].concat();
        Ok(toolchain.ask(&except, &["-O2"], &text)?.map(|assembly| Implied { machine, assembly }))
    }

    pub fn has(&self, feature: &str) -> bool {
        let shows = |(number, probe): (usize, Probe)| {
            let Some((_, code)) = self.assembly.split_once(&format!("\nprobe.{number}:")) else { return false };
            let mut lines = code.lines().take_while(|line| !line.starts_with(".Lfunc_end"));
            lines.any(|line| probe.signs.iter().all(|sign| line.contains(sign)))
        };
        (self.machine.features.probes)()
            .into_iter()
            .enumerate()
            .filter(|(_, probe)| probe.feature == feature)
            .any(shows)
    }

    /// The least bits of a scalable vector that the CPU promises.
    pub fn promised_bits(&self) -> u32 {
        self.machine.scalable_vectors.as_ref().map_or(0, |vectors| (vectors.promised_bits)(&self.assembly))
    }

    /// Those that this CPU lacks. qemu reports each instruction that it lacks.
    pub fn lacking(&self) -> impl Iterator<Item = &'static str> {
        self.machine.host.iter().flat_map(|host| (host.lacking)()).copied().filter(|feature| self.has(feature))
    }

    /// One that is lacking, and that the user asked for by name or a run would not notice. What a CPU name merely
    /// brings along stops only code that uses it.
    pub fn refused(&self, compiler: &Compiler, function: &Function) -> Option<&'static str> {
        let is_named = |feature| named(compiler, function).any(|item| item.trim_start_matches('+') == feature);
        let misread = self.machine.host.as_ref()?.misread;
        self.lacking().find(|feature| misread.contains(feature) || is_named(*feature))
    }
}

#[test]
fn each_probe_shows_its_feature_only_when_that_is_on() {
    for machine in crate::backend::BackEnd::machines() {
        for probe in (machine.features.probes)() {
            for (sign, is_on) in [('+', true), ('-', false)] {
                let flags = [format!("-mtriple={}", machine.triple), format!("-mattr={sign}{}", probe.feature)];
                let compiler = Compiler::new(&[&["llc-22".into()], &flags[..]].concat(), Default::default()).unwrap();
                let toolchain = Toolchain::new(machine, &compiler, machine.triple).unwrap();
                let implied = Implied::ask(&toolchain, &Function::new("f")).unwrap().unwrap();
                assert_eq!(implied.has(probe.feature), is_on, "{flags:?}");
            }
        }
    }
}
