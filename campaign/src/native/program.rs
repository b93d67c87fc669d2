//! Runs linked code in a child process, so that a fault or a hang is a result like any other.

use super::block::{Block, CPU_SECONDS, Overrun, Stop};
use super::stub::Stub;
use super::symbols::Globals;
use crate::backend::Machine;
use crate::error::{At, Error, Result};
use crate::process::{self, MemoryFile, Running, signal_name};
use laneproof_interp::{ExpectedCall, Input, Observation, Value};
use laneproof_ir::Function;
use std::fmt;
use std::io::{self, Read, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};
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
    pub stubs: Vec<Stub>,
    globals: Globals,
    idle: Mutex<Vec<Driver>>,
    /// How many of the emulator's CPUs it is known to lack.
    refused_cpus: AtomicUsize,
}

/// A running copy of a program.
struct Driver {
    _running: Running,
    stream: UnixStream,
    vscale: Option<u32>,
}

impl Program {
    pub(super) fn new(
        machine: &'static Machine,
        executable: Vec<u8>,
        missing: Vec<String>,
        stubs: Vec<Stub>,
        globals: Globals,
    ) -> Program {
        Program {
            machine,
            executable,
            missing,
            stubs,
            globals,
            idle: Mutex::default(),
            refused_cpus: AtomicUsize::new(0),
        }
    }

    /// Gives the globals of a [placed](super::Placer) input their addresses. `None` if it sets what cannot be written.
    pub fn bind(&self, function: &Function, mut input: Input) -> Option<Input> {
        if !self.globals.is_empty() {
            input.add_globals(&[function]);
        }
        for index in 0..input.objects.len() {
            let object = &input.objects[index];
            let Some(name) = &object.global else { continue };
            let Some(global) = self.globals.get(name) else {
                // The input of a proof also has the constants that the compiler made.
                let leads_there = |value: &Value| matches!(value, Value::Pointer { object, .. } if *object == index);
                let mut stored = input.objects.iter().flat_map(|object| object.pointers().values());
                let mut lanes = input.args.iter().chain(input.replies.iter().map(|reply| &reply.lanes)).flatten();
                (!lanes.any(leads_there) && stored.all(|pointer| pointer.object != index)).then_some(())?;
                continue;
            };
            let fits =
                global.bytes.as_ref().map_or(object.runs().next().is_none(), |it| it.len() as u64 == object.size);
            fits.then(|| input.move_object(index, global.address))?;
        }
        Some(input)
    }

    /// Tells whether the stubs can make some calls of `function`.
    pub fn can_play(&self, function: &Function) -> impl Fn(&[ExpectedCall]) -> bool {
        let block = Block::new(self.machine, function, &self.stubs, &self.globals);
        move |calls| block.can_play(calls)
    }

    /// Runs `function`, which has row `row` of the table, on [bound](Program::bind) inputs, each with the calls that are
    /// expected, until one faults. That is the input after the last observation, and it has faulted alone in a new
    /// process too.
    pub fn run(
        &self,
        row: usize,
        function: &Function,
        inputs: &[Input],
        calls: &[Vec<ExpectedCall>],
    ) -> Result<(Vec<Observation>, Option<Fault>)> {
        let mut block = Block::new(self.machine, function, &self.stubs, &self.globals);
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
            let cases = first..if is_alone { first + 1 } else { inputs.len() };
            let taken = block.fill(row, cases.map(|case| (&inputs[case], &calls[case][..], control(&inputs[case]))));
            let reused = self.idle().extract_if(.., |driver| !is_alone && driver.vscale == function.vscale).next();
            let mut driver = reused.map_or_else(|| self.start(function.vscale), Ok)?;
            let answered =
                driver.stream.write_all(&block.bytes).and_then(|()| driver.stream.read_exact(&mut block.bytes)).is_ok();
            let mut fault = if answered { block.stop().map(|stop| self.explain(stop)) } else { Some(Fault::Died) };
            for case in 0..if answered { block.done() } else { 0 } {
                match block.observe(case, &inputs[first + case], &calls[first + case]) {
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

    fn start(&self, vscale: Option<u32>) -> Result<Driver> {
        let (file, machine) = (MemoryFile::new(&self.executable)?, self.machine);
        let (arch, emulator) = (machine.arch(), machine.emulator.program);
        let is_silent = || Error::Usage(format!("programs for {arch} do not start here"));
        if machine.host.is_some() {
            return Driver::start(Command::new(file.path()), vscale)?.ok_or_else(is_silent);
        }
        if process::on_path(emulator).is_none() {
            return Err(Error::Usage(format!("running code for {arch} needs `{emulator}`: install qemu-user")));
        }
        let length = machine.scalable_vectors.as_ref().zip(vscale);
        let option = length.map(|(vectors, vscale)| (vectors.cpu_option)(vscale * vectors.bits_per_vscale));
        for (index, cpu) in machine.emulator.cpus.iter().enumerate().skip(self.refused_cpus.load(Ordering::Relaxed)) {
            let mut command = Command::new(emulator);
            command
                .arg("-cpu")
                .arg(option.iter().fold(cpu.to_string(), |cpu, it| format!("{cpu},{it}")))
                .arg(file.path());
            if let Some(driver) = Driver::start(command, vscale)? {
                self.refused_cpus.store(index, Ordering::Relaxed);
                return Ok(driver);
            }
        }
        Err(is_silent())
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

impl Driver {
    /// `None` if it does not say that it has started.
    fn start(mut command: Command, vscale: Option<u32>) -> Result<Option<Driver>> {
        let mut connect = || -> io::Result<UnixStream> {
            let (ours, theirs) = UnixStream::pair()?;
            ours.set_read_timeout(Some(LONGEST_SILENCE))?;
            command.stdin(OwnedFd::from(theirs.try_clone()?)).stdout(OwnedFd::from(theirs)).stderr(Stdio::null());
            Ok(ours)
        };
        let stream = connect().at(command.get_program())?;
        let mut driver = Driver { stream, vscale, _running: process::start(&mut command, None)? };
        // The command holds the other end open.
        drop(command);
        Ok(driver.stream.read_exact(&mut [0]).is_ok().then_some(driver))
    }
}
