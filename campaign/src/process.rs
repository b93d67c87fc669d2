//! Runs other programs so that nothing they do can stop this one, and none of them outlives it.

use crate::error::{At, Error, Result};
use process_control::{ChildExt, Control};
use std::fs::File;
use std::io::{self, PipeReader, PipeWriter, Read, Seek, Write};
use std::os::fd::{AsRawFd, FromRawFd};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// How often a wait looks at the clock.
const GLANCE: Duration = Duration::from_millis(20);
const LAST_WORDS: Duration = Duration::from_secs(2);
/// The most that a program may write to one file.
const OUTPUT_BYTES: u64 = 1 << 30;
/// How much is kept of the start of a program's diagnostics, and of their end.
const DIAGNOSTIC_BYTES: usize = 32 << 10;
/// More than a file system has left when it refuses a write.
const SPARE_BYTES: usize = 64 << 10;
/// The `libc` crate lacks it.
const F_SETSIG: i32 = 10;

pub fn on_path(program: &str) -> Option<PathBuf> {
    std::env::split_paths(&std::env::var_os("PATH")?).map(|folder| folder.join(program)).find(|path| path.is_file())
}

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
    signal_hook::low_level::signal_name(signal).map_or(format!("signal {signal}"), String::from)
}

/// A program and all that it starts. They end when this is dropped, or when this process ends in any way.
pub(crate) struct Running {
    child: Child,
    _lifeline: PipeWriter,
}

impl Running {
    pub fn id(&self) -> u32 {
        self.child.id()
    }

    fn signal(&self, signal: i32) {
        // SAFETY: a plain system call. A group's number is not reused while it has a member.
        unsafe { libc::killpg(self.id() as libc::pid_t, signal) };
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.signal(libc::SIGKILL);
        _ = self.child.wait();
    }
}

/// Starts `command` in a process group of its own, so that Ctrl-C is never taken for its crash. It leaves no core file.
pub(crate) fn start(command: &mut Command, memory_bytes: Option<u64>) -> Result<Running> {
    let (watched, _lifeline) = io::pipe().at(command.get_program())?;
    let watched_number = watched.as_raw_fd();
    let limits =
        [(libc::RLIMIT_CORE, Some(0)), (libc::RLIMIT_FSIZE, Some(OUTPUT_BYTES)), (libc::RLIMIT_DATA, memory_bytes)];
    let confine = move || {
        for (resource, bytes) in limits {
            if let Some(bytes) = bytes {
                // SAFETY: a plain system call. It fails only where a stricter limit already holds.
                unsafe { libc::setrlimit(resource, &libc::rlimit { rlim_cur: bytes, rlim_max: bytes }) };
            }
        }
        // The group inherits one end of a pipe, and has the kernel kill it when ours closes. No handler of ours could
        // do that after SIGKILL.
        // SAFETY: plain system calls.
        unsafe {
            libc::fcntl(watched_number, libc::F_SETOWN, -libc::getpid());
            libc::fcntl(watched_number, F_SETSIG, libc::SIGKILL);
            libc::fcntl(watched_number, libc::F_SETFL, libc::O_ASYNC);
            libc::fcntl(watched_number, libc::F_SETFD, 0);
        }
        Ok(())
    };
    // SAFETY: `confine` neither allocates nor locks.
    unsafe { command.process_group(0).pre_exec(confine) }
        .spawn()
        .map(|child| Running { child, _lifeline })
        .map_err(|error| Error::Usage(format!("cannot start `{}`: {error}", command.get_program().display())))
}

/// Runs `command` on `input`. Its input and output are files, which a stray grandchild cannot hold open against us.
pub(crate) fn run(command: &mut Command, input: &[u8], time: Duration, memory_bytes: Option<u64>) -> Result<Finished> {
    run_until(command, input, time, memory_bytes, &AtomicBool::new(false))
}

/// As [`run`], with all of the diagnostics and not only their start and end.
pub(crate) fn run_keeping_all(
    command: &mut Command,
    input: &[u8],
    time: Duration,
    memory_bytes: Option<u64>,
) -> Result<Finished> {
    listen_to(command, input, time, memory_bytes, &AtomicBool::new(false), OUTPUT_BYTES as usize / 4)
}

/// All that `command` writes to standard error within `time`, of which [`run`] keeps only the start and the end.
pub(crate) fn all_diagnostics(command: &mut Command, time: Duration, memory_bytes: Option<u64>) -> Result<String> {
    Ok(run_keeping_all(command, b"", time, memory_bytes)?.diagnostics)
}

/// As [`run`], but gives up with [`Error::Stopped`] soon after `stop` is set.
pub(crate) fn run_until(
    command: &mut Command,
    input: &[u8],
    time: Duration,
    memory_bytes: Option<u64>,
    stop: &AtomicBool,
) -> Result<Finished> {
    listen_to(command, input, time, memory_bytes, stop, DIAGNOSTIC_BYTES)
}

fn listen_to(
    command: &mut Command,
    input: &[u8],
    time: Duration,
    memory_bytes: Option<u64>,
    stop: &AtomicBool,
    kept_at_each_end: usize,
) -> Result<Finished> {
    let mut connect = || -> io::Result<(File, PipeReader)> {
        let (mut source, output, (reader, writer)) = (tempfile::tempfile()?, tempfile::tempfile()?, io::pipe()?);
        source.write_all(input)?;
        source.rewind()?;
        // Not a file, so that a complaint about a full disk arrives.
        command.stdin(source).stdout(output.try_clone()?).stderr(writer);
        Ok((output, reader))
    };
    let (mut file, pipe) = connect().in_temporary_folder()?;
    let running = start(command, memory_bytes)?;
    // The command holds the other end open.
    command.stderr(Stdio::null());
    let mut listener = Listener { pipe: Some(pipe), kept: Vec::new(), kept_at_each_end, left_out: 0 };
    let end = finish(running, &mut listener, time, stop).at(command.get_program())?.ok_or(Error::Stopped)?;
    let diagnostics = listener.into_text();
    for (code, words) in [(libc::ENOSPC, "No space left on device"), (libc::EDQUOT, "Disk quota exceeded")] {
        if diagnostics.lines().any(|line| line.ends_with(words)) {
            return Err(io::Error::from_raw_os_error(code)).in_temporary_folder();
        }
    }
    let mut output = Vec::new();
    match end {
        End::Exit(0) => file.rewind().and_then(|()| file.read_to_end(&mut output)).map(drop),
        // A program that finds no room need not say so.
        _ => tempfile::tempfile().and_then(|mut spare| spare.write_all(&vec![1; SPARE_BYTES])),
    }
    .in_temporary_folder()?;
    Ok(Finished { end, output, diagnostics })
}

/// `None` if it was ended because of `stop`.
fn finish(mut running: Running, listener: &mut Listener, time: Duration, stop: &AtomicBool) -> io::Result<Option<End>> {
    let mut end = wait(&mut running.child, listener, time, stop)?;
    if end.is_none() && !stop.load(Ordering::Relaxed) {
        // On this signal LLVM says which pass and function it is in, which saves a bisection of timeouts.
        running.signal(libc::SIGABRT);
        wait(&mut running.child, listener, LAST_WORDS, stop)?;
        end = Some(End::OutOfTime(time));
    }
    drop(running);
    let start = Instant::now();
    while start.elapsed() < LAST_WORDS && listener.listen(Duration::ZERO)? {}
    Ok(end)
}

fn wait(child: &mut Child, listener: &mut Listener, time: Duration, stop: &AtomicBool) -> io::Result<Option<End>> {
    let start = Instant::now();
    while start.elapsed() < time && !stop.load(Ordering::Relaxed) {
        listener.listen(GLANCE)?;
        let status = match listener.pipe {
            Some(_) => child.try_wait()?.map(Into::into),
            None => child.controlled().time_limit(GLANCE).wait()?,
        };
        if let Some(status) = status {
            return Ok(Some(status.signal().map_or(End::Exit(status.code().unwrap_or(-1)), End::Signal)));
        }
    }
    Ok(None)
}

/// Waits at most `time` for bytes, or for the end of them.
pub(crate) fn is_readable(pipe: &PipeReader, time: Duration) -> bool {
    let mut watch = libc::pollfd { fd: pipe.as_raw_fd(), events: libc::POLLIN, revents: 0 };
    // SAFETY: a plain system call, which fills in `watch`.
    unsafe { libc::poll(&mut watch, 1, time.as_millis().try_into().unwrap_or(i32::MAX)) > 0 }
}

/// Keeps the start of a program's diagnostics, and the end, where a crash is reported.
struct Listener {
    /// `None` once it has closed.
    pipe: Option<PipeReader>,
    kept: Vec<u8>,
    kept_at_each_end: usize,
    left_out: usize,
}

impl Listener {
    /// Whether anything came within `time`.
    fn listen(&mut self, time: Duration) -> io::Result<bool> {
        let Some(pipe) = self.pipe.as_mut().filter(|pipe| is_readable(pipe, time)) else { return Ok(false) };
        let mut bytes = [0; 16 << 10];
        let count = pipe.read(&mut bytes)?;
        self.pipe.take_if(|_| count == 0);
        self.kept.extend(&bytes[..count]);
        let end = self.kept_at_each_end;
        if self.kept.len() > 3 * end {
            self.left_out += self.kept.drain(end..self.kept.len() - end).len();
        }
        Ok(count > 0)
    }

    fn into_text(mut self) -> String {
        if self.left_out > 0 {
            let gap = format!("\n[{} bytes left out]\n", self.left_out);
            self.kept.splice(self.kept_at_each_end..self.kept_at_each_end, gap.bytes());
        }
        String::from_utf8_lossy(&self.kept).into_owned()
    }
}

/// A file that other programs can open or run by its path, and that no way of ending this one leaves behind.
pub(crate) struct MemoryFile {
    _open: File,
    path: PathBuf,
}

impl MemoryFile {
    pub fn new(bytes: &[u8]) -> Result<MemoryFile> {
        let folder = Path::new("/proc/self").canonicalize().at("/proc/self")?.join("fd");
        // SAFETY: a plain system call.
        let number = unsafe { libc::memfd_create(c"laneproof".as_ptr(), libc::MFD_CLOEXEC) };
        if number < 0 {
            return Err(io::Error::last_os_error()).at(folder);
        }
        // SAFETY: nothing else owns the new descriptor.
        let (mut file, path) = (unsafe { File::from_raw_fd(number) }, folder.join(number.to_string()));
        file.write_all(bytes).at(&path)?;
        Ok(MemoryFile { _open: file, path })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }
}

/// A temporary folder, for a program that cannot do without one. No way of ending this process leaves it behind.
pub(crate) struct ScratchFolder {
    folder: tempfile::TempDir,
    /// Removes the folder when our end of its input closes.
    sweeper: Child,
}

impl ScratchFolder {
    pub fn new() -> Result<ScratchFolder> {
        let folder = tempfile::tempdir().in_temporary_folder()?;
        let mut command = Command::new("/bin/sh");
        command.args(["-c", r#"read -r _; exec rm -rf -- "$0""#]).arg(folder.path()).process_group(0);
        let sweeper =
            command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().at("/bin/sh")?;
        Ok(ScratchFolder { folder, sweeper })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}

impl Drop for ScratchFolder {
    fn drop(&mut self) {
        // This closes its input first.
        _ = self.sweeper.wait();
    }
}

/// The CPU time of this thread, which unlike the clock does not run while others have the machine.
pub(crate) fn thread_cpu_time() -> Duration {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: a plain system call, which fills in `time`.
    unsafe { libc::clock_gettime(libc::CLOCK_THREAD_CPUTIME_ID, &mut time) };
    Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
}
