//! Runs other programs so that nothing they do can stop this one, and none of them outlives it.

use crate::error::{At, Error, Result};
use process_control::{ChildExt, Control};
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// How often a wait looks at the clock.
const GLANCE: Duration = Duration::from_millis(200);
const LAST_WORDS: Duration = Duration::from_secs(2);
/// The most that a program may write to one file.
const OUTPUT_BYTES: u64 = 1 << 30;
/// How much of a program's diagnostics is kept.
const DIAGNOSTIC_BYTES: u64 = 64 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum End {
    Exit(i64),
    Signal(i32),
    OutOfTime(Duration),
}

pub(crate) struct Finished {
    pub end: End,
    pub output: Vec<u8>,
    pub diagnostics: String,
}

impl Finished {
    pub fn succeeded(&self) -> bool {
        self.end == End::Exit(0)
    }
}

pub(crate) fn signal_name(signal: i32) -> String {
    let names = [
        (libc::SIGILL, "SIGILL"),
        (libc::SIGTRAP, "SIGTRAP"),
        (libc::SIGABRT, "SIGABRT"),
        (libc::SIGBUS, "SIGBUS"),
        (libc::SIGFPE, "SIGFPE"),
        (libc::SIGKILL, "SIGKILL"),
        (libc::SIGSEGV, "SIGSEGV"),
        (libc::SIGXFSZ, "SIGXFSZ"),
    ];
    names.iter().find(|(number, _)| *number == signal).map_or(format!("signal {signal}"), |(_, name)| (*name).into())
}

/// Starts `command` in a process group of its own, so that Ctrl-C is never taken for its crash. It ends when the
/// calling thread does, and leaves no core file.
pub(crate) fn start(command: &mut Command, memory_bytes: Option<u64>) -> Result<Child> {
    let limits =
        [(libc::RLIMIT_CORE, Some(0)), (libc::RLIMIT_FSIZE, Some(OUTPUT_BYTES)), (libc::RLIMIT_DATA, memory_bytes)];
    let confine = move || {
        for (resource, bytes) in limits {
            if let Some(bytes) = bytes {
                // SAFETY: a plain system call. It fails only where a stricter limit already holds.
                unsafe { libc::setrlimit(resource, &libc::rlimit { rlim_cur: bytes, rlim_max: bytes }) };
            }
        }
        #[cfg(target_os = "linux")]
        // SAFETY: a plain system call.
        unsafe {
            libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL)
        };
        Ok(())
    };
    // SAFETY: `confine` neither allocates nor locks.
    unsafe { command.process_group(0).pre_exec(confine) }
        .spawn()
        .map_err(|error| Error::Usage(format!("cannot start `{}`: {error}", command.get_program().display())))
}

/// Runs `command` on `input`. Its streams are files, which a stray grandchild cannot hold open against us.
pub(crate) fn run(command: &mut Command, input: &[u8], time: Duration, memory_bytes: Option<u64>) -> Result<Finished> {
    run_until(command, input, time, memory_bytes, &AtomicBool::new(false))
}

/// As [`run`], but gives up with [`Error::Stopped`] soon after `stop` is set.
pub(crate) fn run_until(
    command: &mut Command,
    input: &[u8],
    time: Duration,
    memory_bytes: Option<u64>,
    stop: &AtomicBool,
) -> Result<Finished> {
    let mut connect = || -> io::Result<(File, File)> {
        let (mut source, output, diagnostics) = (tempfile::tempfile()?, tempfile::tempfile()?, tempfile::tempfile()?);
        source.write_all(input)?;
        source.rewind()?;
        command.stdin(source).stdout(output.try_clone()?).stderr(diagnostics.try_clone()?);
        Ok((output, diagnostics))
    };
    let (output, diagnostics) = connect().in_temporary_folder()?;
    let mut child = start(command, memory_bytes)?;
    let end = wait(&mut child, time, stop).at(command.get_program())?.ok_or(Error::Stopped)?;
    let diagnostics = String::from_utf8_lossy(&contents(diagnostics, DIAGNOSTIC_BYTES)?).into_owned();
    if end != End::Exit(0) && diagnostics.contains("No space left on device") {
        return Err(io::Error::from_raw_os_error(libc::ENOSPC)).in_temporary_folder();
    }
    Ok(Finished { end, output: contents(output, if end == End::Exit(0) { OUTPUT_BYTES } else { 0 })?, diagnostics })
}

/// `None` if it was ended because of `stop`.
fn wait(child: &mut Child, time: Duration, stop: &AtomicBool) -> io::Result<Option<End>> {
    let start = Instant::now();
    while start.elapsed() < time && !stop.load(Ordering::Relaxed) {
        if let Some(status) = child.controlled().time_limit(GLANCE).wait()? {
            return Ok(Some(status.signal().map_or(End::Exit(status.code().unwrap_or(-1)), End::Signal)));
        }
    }
    let is_late = start.elapsed() >= time;
    let signal_group = |child: &Child, signal| {
        // SAFETY: a plain system call. A group's number is not reused while it has a member.
        unsafe { libc::killpg(child.id() as libc::pid_t, signal) };
    };
    if is_late {
        // On this signal LLVM says which pass and function it is in, which saves a bisection of timeouts.
        signal_group(child, libc::SIGABRT);
        child.controlled().time_limit(LAST_WORDS).wait()?;
    }
    signal_group(child, libc::SIGKILL);
    child.wait().map(|_| is_late.then_some(End::OutOfTime(time)))
}

fn contents(mut file: File, most: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.rewind().and_then(|()| file.take(most).read_to_end(&mut bytes)).in_temporary_folder()?;
    Ok(bytes)
}

/// The CPU time of this thread, which unlike the clock does not run while others have the machine.
pub(crate) fn thread_cpu_time() -> Duration {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: a plain system call, which fills in `time`.
    unsafe { libc::clock_gettime(libc::CLOCK_THREAD_CPUTIME_ID, &mut time) };
    Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
}
