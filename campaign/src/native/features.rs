//! What the CPU name and the features imply, and which of that this CPU lacks.
//!
//! LLVM prints no list of the features in force. So it compiles an operation for each, and the instruction tells.

use super::Toolchain;
use super::toolchain::SELECTOR_FLAGS;
use crate::backend::{Machine, Probe};
use crate::compiler::{Compiler, Implied, PIPELINE_FLAGS, QUESTION_WEIGHT};
use crate::error::Result;
use laneproof_ir::Function;
use std::sync::{Arc, PoisonError};

/// The items of `-mattr` and of the function's `target-features`, such as `+avx2`.
pub(super) fn named<'a>(compiler: &'a Compiler, function: &'a Function) -> impl Iterator<Item = &'a str> {
    compiler
        .arguments
        .values("mattr")
        .chain(function.string_attribute("target-features"))
        .flat_map(|list| list.split(','))
}

impl Implied {
    /// `None` if the compiler cannot compile the probes.
    pub fn ask(toolchain: &Toolchain, function: &Function) -> Result<Option<Implied>> {
        let own = |key| function.string_attribute(key).map(|value| format!("\"{key}\"=\"{value}\" "));
        let attributes: String =
            ["target-cpu", "target-features", "use-soft-float"].into_iter().filter_map(own).collect();
        let key = (toolchain.triple.clone(), attributes);
        let mut known = toolchain.compiler.features.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(implied) = known.get(&key) {
            return Ok(Some(implied.clone()));
        }
        Ok(Implied::probe(toolchain, &key.1)?.map(|implied| known.entry(key).or_insert(implied).clone()))
    }

    fn probe(toolchain: &Toolchain, attributes: &str) -> Result<Option<Implied>> {
        let machine: &Machine = toolchain.machine;
        let mut text = format!("target triple = \"{}\"\n{}", toolchain.triple, machine.features.declarations);
        for (number, probe) in (machine.features.probes)().into_iter().enumerate() {
            let body = format!("%a = load T, T* %p\n%b = load T, T* %q\n{}\nstore T %r, T* %p\nret void", probe.body);
            text += &format!("define void @probe.{number}(T* %p, T* %q)").replace('T', probe.ty);
            text += &format!(" nounwind {attributes}{{\n{}\n}}\n", body.replace('T', probe.ty));
        }
        let except = [&SELECTOR_FLAGS[..], &PIPELINE_FLAGS].concat();
        let Ok(assembly) = toolchain.call(&except, &["-O2"], &text, QUESTION_WEIGHT)? else { return Ok(None) };
        let assembly = String::from_utf8_lossy(&assembly);
        let shows = |(number, probe): &(usize, Probe)| {
            let Some((_, code)) = assembly.split_once(&format!("\nprobe.{number}:")) else { return false };
            let mut lines = code.lines().take_while(|line| !line.starts_with(".Lfunc_end"));
            lines.any(|line| probe.signs.iter().all(|sign| line.contains(sign)))
        };
        let on: Arc<[_]> =
            (machine.features.probes)().into_iter().enumerate().filter(shows).map(|it| it.1.feature).collect();
        let absent = machine.host.iter().flat_map(|host| (host.lacking)()).copied();
        Ok(Some(Implied {
            lacking: absent.filter(|feature| on.contains(feature)).collect(),
            on,
            misread: machine.host.as_ref().map_or(&[], |host| host.misread),
            promised_bits: machine.scalable_vectors.as_ref().map_or(0, |vectors| (vectors.promised_bits)(&assembly)),
        }))
    }

    /// One that is lacking, and that the user asked for by name or a run would not notice. What a CPU name merely
    /// brings along stops only code that uses it.
    pub fn refused(&self, compiler: &Compiler, function: &Function) -> Option<&'static str> {
        let is_named = |feature| named(compiler, function).any(|item| item.trim_start_matches('+') == feature);
        self.lacking().find(|feature| self.misread.contains(feature) || is_named(*feature))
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
