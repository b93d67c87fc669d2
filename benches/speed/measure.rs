use std::io::Read;
use std::path::Path;
use std::process::{Command, Stdio};

pub struct Measured {
    pub output: String,
    /// User and system time of the program and of the children that it waited for.
    pub seconds: f64,
    pub megabytes: i64,
}

#[expect(clippy::zombie_processes, reason = "wait4 waits for it, and tells what it used")]
pub fn measure(command: &mut Command) -> Measured {
    let started = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
    let mut child = started.unwrap_or_else(|error| panic!("cannot start {:?}: {error}", command.get_program()));
    let mut output = String::new();
    child.stdout.take().unwrap().read_to_string(&mut output).unwrap();
    // SAFETY: all zeros is a valid rusage, and the process is our child.
    let usage = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        libc::wait4(child.id() as i32, std::ptr::null_mut(), 0, &mut usage);
        usage
    };
    let seconds =
        [usage.ru_utime, usage.ru_stime].iter().map(|time| time.tv_sec as f64 + time.tv_usec as f64 / 1e6).sum();
    Measured { output, seconds, megabytes: usage.ru_maxrss / 1024 }
}

pub fn verify(file: &Path, flags: &[&str]) -> Measured {
    measure(
        Command::new(env!("CARGO_BIN_EXE_laneproof"))
            .args(["verify", "--format=json", "--jobs=1"])
            .args(flags)
            .arg(file),
    )
}

impl Measured {
    pub fn count(&self, verdict: &str) -> usize {
        self.output.matches(&format!("\"verdict\":\"{verdict}\"")).count()
    }
}
