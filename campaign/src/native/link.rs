//! Builds a freestanding static program from what `llc` made, its callers and the runtime.

use super::caller::{self, Style};
use super::program::{MISSING_SYMBOL_STRIDE, MISSING_SYMBOLS, Program};
use super::runtime;
use crate::backend::Machine;
use crate::compiler::{Attempt, Compiler, Trouble};
use crate::error::{At, Error, Result};
use crate::process::{self, MemoryFile};
use laneproof_ir::Function;
use laneproof_ir::ll::NEWEST_RELEASE;
use rustc_hash::FxHashMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

/// Flags that say how to compile, and leave the calling convention alone.
pub(super) const SELECTOR_FLAGS: [&str; 8] = ["O", "O0", "O1", "O2", "O3", "global-isel", "fast-isel", "regalloc"];
const LINK_TIME: Duration = Duration::from_secs(120);

/// Keeps the runtime that one compiler built for each machine, by its triple.
#[derive(Default)]
pub(crate) struct Linker {
    runtimes: Mutex<FxHashMap<&'static str, Arc<[u8]>>>,
}

/// Object code under test.
pub(crate) struct Unit<'a> {
    pub machine: &'static Machine,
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
            Err(trouble) => return unrunnable("code that calls it cannot be compiled", trouble.message()),
        };
        let runtime = self.runtime(compiler, unit.machine)?;
        let linker = find_linker()?;
        let (mut missing, mut stand_ins) = (Vec::<String>::new(), None::<Vec<u8>>);
        loop {
            let objects = [unit.object, &callers, &runtime].into_iter().chain(stand_ins.as_deref());
            let objects = objects.map(MemoryFile::new).collect::<Result<Vec<_>>>()?;
            let mut command = Command::new(&linker);
            command.args(objects.iter().map(MemoryFile::path));
            command.args(["-static", "-O0", "--threads=1", "--no-demangle", "--error-limit=0", "-o", "-"]);
            let linked = process::run(&mut command, b"", LINK_TIME, None)?;
            if linked.succeeded() {
                return Ok(Ok(Program::new(unit.machine, linked.output, missing)));
            }
            let errors = || linked.diagnostics.lines().filter_map(|line| Some(line.split_once("error: ")?.1));
            let undefined = errors().filter_map(|error| error.strip_prefix("undefined ")?.split_once("symbol: "));
            let known = missing.len();
            for (_, symbol) in undefined {
                missing.extend((!missing.iter().any(|other| other == symbol)).then(|| symbol.into()));
            }
            if missing.len() == known {
                return unrunnable("it cannot be linked", errors().next().unwrap_or("lld failed"));
            }
            stand_ins = match compile_plainly(compiler, unit.machine, &aliases(&missing))? {
                Ok(object) => Some(object),
                Err(trouble) => return unrunnable("it cannot be linked", trouble.message()),
            };
        }
    }

    fn runtime(&self, compiler: &Compiler, machine: &'static Machine) -> Result<Arc<[u8]>> {
        let mut runtimes = self.runtimes.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(runtime) = runtimes.get(machine.triple) {
            return Ok(runtime.clone());
        }
        match compile_plainly(compiler, machine, &runtime::text(machine))? {
            Ok(object) => Ok(runtimes.entry(machine.triple).or_insert(object.into()).clone()),
            Err(trouble) => Err(Error::Usage(format!(
                "the compiler cannot build the program that runs its code: {}",
                trouble.message()
            ))),
        }
    }
}

fn unrunnable(what: &str, why: &str) -> Attempt<Program> {
    Ok(Err(Trouble::Unrunnable(format!("{what}: {why}"))))
}

fn compile_plainly(compiler: &Compiler, machine: &'static Machine, text: &str) -> Attempt<Vec<u8>> {
    compiler.call_plainly(&[&format!("-mtriple={}", machine.triple), "-O1", "-filetype=obj"], text)
}

/// IR that gives each symbol its address. Releases of lld differ in the names that `--defsym` takes.
fn aliases(symbols: &[String]) -> String {
    let alias = |(symbol, address): (&String, u64)| {
        let name: String = symbol.bytes().map(|byte| format!("\\{byte:02X}")).collect();
        format!("@\"{name}\" = alias i8, i8* inttoptr (i64 {address} to i8*)\n")
    };
    symbols.iter().zip((MISSING_SYMBOLS..).step_by(MISSING_SYMBOL_STRIDE as usize)).map(alias).collect()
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
