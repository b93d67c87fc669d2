//! Builds a freestanding static program from what `llc` made, its callers and the runtime.

use super::caller::{self, Style};
use super::machine::Machine;
use super::program::Program;
use super::runtime;
use crate::compiler::{Attempt, Compiler, Trouble};
use crate::error::{At, Error, Result};
use crate::process;
use laneproof_ir::Function;
use laneproof_ir::ll::NEWEST_RELEASE;
use rustc_hash::FxHashMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

/// Flags that say how to compile, and leave the calling convention alone.
const SELECTOR_FLAGS: [&str; 8] = ["O", "O0", "O1", "O2", "O3", "global-isel", "fast-isel", "regalloc"];
const LINK_TIME: Duration = Duration::from_secs(120);
/// Symbols that nothing defines get addresses from here on, where nothing is mapped. A fault there names one.
pub(super) const MISSING_SYMBOLS: u64 = 0x1_0000;
pub(super) const MISSING_SYMBOL_STRIDE: u64 = 16;

/// Keeps the runtime that one compiler built for each machine.
#[derive(Default)]
pub(crate) struct Linker {
    runtimes: Mutex<FxHashMap<Machine, Arc<[u8]>>>,
}

/// Object code under test.
pub(crate) struct Unit<'a> {
    pub machine: Machine,
    pub triple: &'a str,
    pub object: &'a [u8],
    /// What it defines, and `None` for what will not be called.
    pub functions: &'a [Option<&'a Function>],
}

impl Linker {
    pub fn link(&self, compiler: &Compiler, unit: &Unit, style: Style) -> Attempt<Program> {
        let text = caller::module(unit.triple, unit.functions, style);
        let (except, more): (&[&str], &[&str]) = match style {
            Style::Quick => (&SELECTOR_FLAGS, &["-filetype=obj", "-O0", "-global-isel=false"]),
            Style::Careful => (&[], &["-filetype=obj"]),
        };
        let callers = match compiler.call(except, more, &text, unit.functions.len())? {
            Ok(object) => object,
            Err(_) if style == Style::Quick => return self.link(compiler, unit, Style::Careful),
            Err(Trouble::Rejected(message) | Trouble::Crashed(crate::Crash { summary: message, .. })) => {
                return Ok(Err(Trouble::Rejected(format!("code that calls it cannot be compiled: {message}"))));
            }
        };
        let folder = tempfile::Builder::new().prefix("laneproof-").tempdir().in_temporary_folder()?;
        let runtime = self.runtime(compiler, unit.machine)?;
        let objects = [("tested.o", unit.object), ("callers.o", &callers), ("runtime.o", &runtime)];
        for (name, bytes) in objects {
            std::fs::write(folder.path().join(name), bytes).in_temporary_folder()?;
        }
        let linker = find_linker()?;
        let link = |missing: &[String]| {
            let mut command = Command::new(&linker);
            command.current_dir(folder.path()).args(objects.map(|(name, _)| name));
            command.args(["-static", "-O0", "--threads=1", "--no-demangle", "--error-limit=0", "-o", Program::FILE]);
            for (symbol, address) in missing.iter().zip((MISSING_SYMBOLS..).step_by(MISSING_SYMBOL_STRIDE as usize)) {
                command.arg(format!("--defsym=\"{symbol}\"={address}"));
            }
            process::run(&mut command, b"", LINK_TIME, None)
        };
        let mut linked = link(&[])?;
        let undefined = linked.diagnostics.lines().filter(|line| line.contains("error: undefined "));
        let missing: Vec<String> = undefined.filter_map(|line| Some(line.split_once("symbol: ")?.1.into())).collect();
        if !missing.is_empty() {
            linked = link(&missing)?;
        }
        if !linked.succeeded() {
            let message = linked.diagnostics.lines().find_map(|line| Some(line.split_once("error: ")?.1));
            return Ok(Err(Trouble::Rejected(format!("it cannot be linked: {}", message.unwrap_or("lld failed")))));
        }
        Ok(Ok(Program::new(unit.machine, folder, missing)))
    }

    fn runtime(&self, compiler: &Compiler, machine: Machine) -> Result<Arc<[u8]>> {
        let mut runtimes = self.runtimes.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(runtime) = runtimes.get(&machine) {
            return Ok(runtime.clone());
        }
        let triple = format!("-mtriple={}-linux-gnu", machine.arch());
        match compiler.call_plainly(&[&triple, "-O1", "-filetype=obj"], &runtime::text(machine))? {
            Ok(object) => Ok(runtimes.entry(machine).or_insert(object.into()).clone()),
            Err(Trouble::Rejected(message) | Trouble::Crashed(crate::Crash { summary: message, .. })) => {
                Err(Error::Usage(format!("the compiler cannot build the program that runs its code: {message}")))
            }
        }
    }
}

/// `$LANEPROOF_LLD`, or else any release of lld on the path.
fn find_linker() -> Result<PathBuf> {
    if let Some(named) = std::env::var_os("LANEPROOF_LLD") {
        let named = Path::new(&named);
        return if named.components().count() > 1 { std::path::absolute(named).at(named) } else { Ok(named.into()) };
    }
    let path = std::env::var_os("PATH").unwrap_or_default();
    let names =
        ["ld.lld".into()].into_iter().chain((13..NEWEST_RELEASE + 10).rev().map(|release| format!("ld.lld-{release}")));
    let mut candidates =
        names.flat_map(|name: String| std::env::split_paths(&path).map(move |folder| folder.join(&name)));
    let found = candidates
        .find(|candidate| candidate.is_file())
        .ok_or(Error::Usage("running compiled code needs `ld.lld`: install lld, or name it in LANEPROOF_LLD".into()))?;
    std::path::absolute(&found).at(&found)
}
