//! Builds a freestanding static program from what `llc` made, its callers and stubs, and the runtime.

use super::program::{MISSING_SYMBOL_STRIDE, MISSING_SYMBOLS, Program};
use super::slots::Style;
use super::symbols::{self, Names};
use super::toolchain::SELECTOR_FLAGS;
use super::{Toolchain, block, caller, runtime, stub};
use crate::backend::Runtime;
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

const LINK_TIME: Duration = Duration::from_secs(120);

/// The image starts above the missing symbols.
const LINKER_FLAGS: [&str; 8] =
    ["-static", "-O0", "--threads=1", "--no-demangle", "--error-limit=0", "--image-base=0x400000", "-o", "-"];

/// Keeps each runtime that one compiler built.
#[derive(Clone, Default)]
pub(crate) struct Linker {
    runtimes: Arc<Mutex<FxHashMap<Runtime, Arc<[u8]>>>>,
}

/// Object code under test.
pub(crate) struct Unit {
    pub object: Vec<u8>,
    pub runtime: Runtime,
    pub names: Names,
    /// What of its module's flags its callers need too, as IR.
    pub module_flags: String,
}

impl Linker {
    /// `functions` are what `unit` defines, with [stand-ins](super::Model), and `None` for what will not be called.
    pub fn link(
        &self,
        toolchain: &Toolchain,
        unit: &Unit,
        functions: &[Option<&Function>],
        style: Style,
    ) -> Attempt<Program> {
        let (machine, compiler, called) =
            (toolchain.machine, toolchain.compiler, || functions.iter().flatten().copied());
        let stubs = match stub::needed(called(), unit.runtime.has_plain_varargs) {
            Ok(stubs) => stubs,
            Err(reason) => return Ok(Err(Trouble::Unrunnable(reason))),
        };
        let text = [
            format!("target triple = \"{}\"\n", toolchain.triple),
            caller::text(machine, &unit.names, functions, style),
            stub::text(machine, &unit.names, &stubs, style),
            unit.names.variables(called()),
            unit.module_flags.clone(),
        ];
        let (except, more): (&[&str], &[&str]) = match style {
            Style::Quick => (&SELECTOR_FLAGS, &["-filetype=obj", "-O0", "-global-isel=false"]),
            Style::Careful => (&[], &["-filetype=obj"]),
        };
        let callers = match toolchain.call(except, more, &text.concat(), functions.len())? {
            Ok(object) => object,
            Err(_) if style == Style::Quick => return self.link(toolchain, unit, functions, Style::Careful),
            Err(trouble) => return unrunnable("code that calls it cannot be compiled", trouble.message()),
        };
        let runtime = self.runtime(toolchain, &unit.runtime)?;
        let linker = find_linker()?;
        let (mut missing, mut stand_ins) = (Vec::<String>::new(), None::<Vec<u8>>);
        loop {
            let objects = [&unit.object[..], &callers, &runtime].into_iter().chain(stand_ins.as_deref());
            let objects = objects.map(MemoryFile::new).collect::<Result<Vec<_>>>()?;
            let mut command = Command::new(&linker);
            command.args(objects.iter().map(MemoryFile::path));
            command.args(machine.linker_flags).args(LINKER_FLAGS);
            let linked = process::run(&mut command, b"", LINK_TIME, None)?;
            if linked.succeeded() {
                return match symbols::find(&linked.output, &unit.names, called()) {
                    Ok(globals) => Ok(Ok(Program::new(machine, linked.output, missing, stubs, globals))),
                    Err(reason) => unrunnable("a global cannot be found in the program", &reason),
                };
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
            stand_ins = match compile_plainly(compiler, &unit.runtime, &aliases(&missing))? {
                Ok(object) => Some(object),
                Err(trouble) => return unrunnable("it cannot be linked", trouble.message()),
            };
        }
    }

    fn runtime(&self, toolchain: &Toolchain, wanted: &Runtime) -> Result<Arc<[u8]>> {
        let mut runtimes = self.runtimes.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(runtime) = runtimes.get(wanted) {
            return Ok(runtime.clone());
        }
        let text = runtime::text(toolchain.machine, wanted, block::layout(toolchain.machine));
        match compile_plainly(toolchain.compiler, wanted, &text)? {
            Ok(object) => Ok(runtimes.entry(wanted.clone()).or_insert(object.into()).clone()),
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

fn compile_plainly(compiler: &Compiler, runtime: &Runtime, text: &str) -> Attempt<Vec<u8>> {
    let flags: Vec<&str> = runtime.flags.iter().map(String::as_str).chain(["-O1", "-filetype=obj"]).collect();
    compiler.call_plainly(&flags, text)
}

/// IR that gives each symbol its address. Releases of lld differ in the names that `--defsym` takes.
fn aliases(symbols: &[String]) -> String {
    let alias = |(symbol, address): (&String, u64)| {
        format!("{} = alias i8, i8* inttoptr (i32 {address} to i8*)\n", symbols::spelled(symbol.as_bytes()))
    };
    symbols.iter().zip((MISSING_SYMBOLS..).step_by(MISSING_SYMBOL_STRIDE as usize)).map(alias).collect()
}

/// `$LANEPROOF_LLD`, or else any release of lld on the path.
fn find_linker() -> Result<PathBuf> {
    if let Some(named) = std::env::var_os("LANEPROOF_LLD") {
        let named = Path::new(&named);
        return if named.components().count() > 1 { std::path::absolute(named).at(named) } else { Ok(named.into()) };
    }
    let mut names =
        ["ld.lld".into()].into_iter().chain((13..NEWEST_RELEASE + 10).rev().map(|release| format!("ld.lld-{release}")));
    let found = names
        .find_map(|name: String| process::on_path(&name))
        .ok_or(Error::Usage("running compiled code needs `ld.lld`: install lld, or name it in LANEPROOF_LLD".into()))?;
    std::path::absolute(&found).at(&found)
}
