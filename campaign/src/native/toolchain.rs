//! The compiler under test, as it makes code that runs on Linux.

use crate::backend::{Built, Machine, Porting, Runtime};
use crate::compiler::{Attempt, Compiler};
use crate::error::Result;
use object::{FileFlags, Object};
use std::sync::Arc;

pub(crate) struct Toolchain<'c> {
    pub machine: &'static Machine,
    pub compiler: &'c Compiler,
    /// That of the code that is run.
    pub triple: String,
    /// The name of a flag that takes the place of the user's, its value, and the note that says so.
    porting: Option<(&'static str, String, &'static str)>,
}

impl<'c> Toolchain<'c> {
    /// `None` if no code for `triple` runs on Linux.
    pub fn new(machine: &'static Machine, compiler: &'c Compiler, triple: &str) -> Option<Self> {
        let porting = match (machine.porting)(triple, compiler.arguments.value("target-abi")) {
            Porting::Nothing => None,
            Porting::With { flag, value, note } => Some((flag, value, note)),
            Porting::Impossible => return None,
        };
        let triple =
            porting.as_ref().filter(|(flag, ..)| *flag == "mtriple").map_or(triple, |(_, value, _)| value).into();
        Some(Toolchain { machine, compiler, triple, porting })
    }

    /// How the code that is run differs from what the user's flags make.
    pub fn note(&self) -> Option<&'static str> {
        self.porting.as_ref().map(|(.., note)| *note)
    }

    fn with_flags<T>(&self, except: &[&str], more: &[&str], call: impl FnOnce(&[&str], &[&str]) -> T) -> T {
        let Some((flag, value, _)) = &self.porting else { return call(except, more) };
        call(&[except, &[flag]].concat(), &[more, &[&format!("-{flag}={value}")]].concat())
    }

    pub fn call(&self, except: &[&str], more: &[&str], text: &str, functions: usize) -> Attempt<Vec<u8>> {
        self.with_flags(except, more, |except, more| self.compiler.call(except, more, text, functions))
    }

    pub(super) fn ask(&self, except: &[&str], more: &[&str], text: &str) -> Result<Option<Arc<str>>> {
        self.with_flags(except, more, |except, more| self.compiler.ask(except, more, text))
    }

    /// The runtime that `object` can call.
    pub fn runtime(&self, object: &[u8]) -> Runtime {
        let flags = object::File::parse(object).map(|file| file.flags());
        (self.machine.runtime)(&Built {
            triple: &self.triple,
            release: self.compiler.release(),
            target_abi: self.compiler.arguments.value("target-abi"),
            float_abi: self.compiler.arguments.value("float-abi").filter(|abi| *abi != "default"),
            elf_flags: if let Ok(FileFlags::Elf { e_flags, .. }) = flags { e_flags } else { 0 },
        })
    }
}
