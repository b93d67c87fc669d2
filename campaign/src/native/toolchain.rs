//! The compiler under test, as it makes code that runs on Linux.

use crate::backend::{Built, Machine, Porting, Runtime};
use crate::compiler::{Attempt, Compiler};
use object::{FileFlags, Object};

/// Flags that say how to compile, and leave the calling convention alone.
pub(super) const SELECTOR_FLAGS: [&str; 8] = ["O", "O0", "O1", "O2", "O3", "global-isel", "fast-isel", "regalloc"];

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

    pub fn call(&self, except: &[&str], more: &[&str], text: &str, functions: usize) -> Attempt<Vec<u8>> {
        let Some((flag, value, _)) = &self.porting else { return self.compiler.call(except, more, text, functions) };
        self.compiler.call(
            &[except, &[flag]].concat(),
            &[more, &[&format!("-{flag}={value}")]].concat(),
            text,
            functions,
        )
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
