//! Runs linked code in a child process, so that a fault or a hang is a result like any other.

use super::block::{Block, CPU_SECONDS, Overrun, Stop};
use crate::backend::Machine;
use crate::error::{At, Error, Result};
use crate::process::{self, MemoryFile, Running, signal_name};
use laneproof_interp::{Input, Observation};
use laneproof_ir::Function;
use std::ffi::OsStr;
use std::fmt;
use std::io::{self, Read, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::process::{Command, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// The driver limits its own CPU time. This is for code that blocks.
const LONGEST_SILENCE: Duration = Duration::from_secs(120);
/// Symbols that nothing defines get addresses from here on, where nothing is mapped. A fault there names one.
pub(super) const MISSING_SYMBOLS: u64 = 0x1_0000;
pub(super) const MISSING_SYMBOL_STRIDE: u64 = 16;

/// Why compiled code gave no result.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Fault {
    Signal {
        signal: i32,
        address: u64,
    },
    Hung,
    Died,
    /// It wrote to a guard byte.
    Overrun {
        object: usize,
        offset: i64,
    },
    /// It needs a symbol that the runtime lacks. This is no fault of the code.
    Missing(String),
    /// It has an instruction that this CPU lacks. Nor is this.
    Illegal,
}

impl Fault {
    pub fn concerns_memory(&self) -> bool {
        matches!(self, Fault::Overrun { .. } | Fault::Signal { signal: libc::SIGSEGV | libc::SIGBUS, .. })
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Fault::Signal { signal, address } => write!(f, "{} at address {address:#x}", signal_name(*signal)),
            Fault::Hung => write!(f, "no return within {CPU_SECONDS} CPU seconds"),
            Fault::Died => f.write_str("the end of the process"),
            Fault::Overrun { object, offset } => write!(f, "a write outside object {object}, at offset {offset}"),
            Fault::Missing(symbol) => write!(f, "a use of `{symbol}`, which the runtime does not supply"),
            Fault::Illegal => f.write_str("an instruction that this CPU lacks"),
        }
    }
}

pub(crate) struct Program {
    machine: &'static Machine,
    executable: Vec<u8>,
    missing: Vec<String>,
    idle: Mutex<Vec<Driver>>,
}

/// A running copy of a program.
struct Driver {
    _running: Running,
    stream: UnixStream,
}

impl Program {
    pub(super) fn new(machine: &'static Machine, executable: Vec<u8>, missing: Vec<String>) -> Program {
        Program { machine, executable, missing, idle: Mutex::default() }
    }

    /// Runs `function`, which has row `row` of the table, on [placed](super::place) inputs until one faults. That is
    /// the input after the last observation, and it has faulted alone in a new process too.
    pub fn run(&self, row: usize, function: &Function, inputs: &[Input]) -> Result<(Vec<Observation>, Option<Fault>)> {
        let mut block = Block::new(self.machine, function);
        let mut observations = Vec::with_capacity(inputs.len());
        let mut alone_until = 0;
        let mut last_control = None;
        let control = |input: &Input| (self.machine.control_register)(function, input.denormals).unwrap_or_default();
        let mut control = |input: &Input| match last_control {
            Some((denormals, register)) if denormals == input.denormals => register,
            _ => last_control.insert((input.denormals, control(input))).1,
        };
        while observations.len() < inputs.len() {
            let first = observations.len();
            let is_alone = first < alone_until;
            let taken = block.fill(row, &inputs[first..if is_alone { first + 1 } else { inputs.len() }], &mut control);
            let reused = if is_alone { None } else { self.idle().pop() };
            let mut driver = reused.map_or_else(|| self.start(), Ok)?;
            let answered =
                driver.stream.write_all(&block.bytes).and_then(|()| driver.stream.read_exact(&mut block.bytes)).is_ok();
            let mut fault = if answered { block.stop().map(|stop| self.explain(stop)) } else { Some(Fault::Died) };
            for case in 0..if answered { block.done() } else { 0 } {
                match block.observe(case, &inputs[first + case]) {
                    Ok(observation) => observations.push(observation),
                    Err(Overrun(object, offset)) => {
                        fault = Some(Fault::Overrun { object, offset });
                        break;
                    }
                }
            }
            match fault.or((observations.len() < first + taken).then_some(Fault::Died)) {
                None if is_alone => {}
                None => self.idle().push(driver),
                Some(fault) if is_alone => {
                    observations.truncate(first);
                    return Ok((observations, Some(fault)));
                }
                Some(Fault::Died) => alone_until = first + taken,
                Some(_) => alone_until = observations.len() + 1,
            }
        }
        Ok((observations, None))
    }

    /// Makes the next run start a new process.
    pub fn restart(&self) {
        self.idle().clear();
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Driver>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn start(&self) -> Result<Driver> {
        let file = MemoryFile::new(&self.executable)?;
        let emulator = if self.machine.host.is_some() { &[] } else { self.machine.emulator };
        let words: Vec<&OsStr> = emulator.iter().map(OsStr::new).chain([file.path().as_os_str()]).collect();
        let mut command = Command::new(words[0]);
        command.args(&words[1..]);
        let mut connect = || -> io::Result<UnixStream> {
            let (ours, theirs) = UnixStream::pair()?;
            ours.set_read_timeout(Some(LONGEST_SILENCE))?;
            command.stdin(OwnedFd::from(theirs.try_clone()?)).stdout(OwnedFd::from(theirs)).stderr(Stdio::null());
            Ok(ours)
        };
        let stream = connect().at(file.path())?;
        let mut driver = Driver { stream, _running: process::start(&mut command, None)? };
        // The command holds the other end open.
        drop(command);
        let arch = self.machine.arch();
        driver
            .stream
            .read_exact(&mut [0])
            .map_err(|_| Error::Usage(format!("programs for {arch} do not start here")))?;
        Ok(driver)
    }

    fn explain(&self, Stop { signal, address, code }: Stop) -> Fault {
        let symbol = address
            .checked_sub(MISSING_SYMBOLS)
            .and_then(|past| self.missing.get((past / MISSING_SYMBOL_STRIDE) as usize));
        match (signal, symbol) {
            (libc::SIGVTALRM, _) => Fault::Hung,
            (libc::SIGILL, _) if !(self.machine.is_trap)(&code) => Fault::Illegal,
            (libc::SIGSEGV, Some(symbol)) => Fault::Missing(symbol.clone()),
            _ => Fault::Signal { signal, address },
        }
    }
}
