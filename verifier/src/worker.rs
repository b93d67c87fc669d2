//! Runs Z3 in a child process, one for each thread, so that a limit on time or memory is hard and a crash costs
//! one answer. This process never enters Z3, so a child inherits none of its locks.

use crate::{Cause, Reason};
use std::cell::RefCell;
use std::io::{BufRead, BufReader, ErrorKind, Write};
use std::os::fd::AsRawFd;
use std::os::unix::net::UnixStream;
use std::time::Instant;
use z3::ast::{BV, Bool};
use z3::{Params, SatResult, Solver, Tactic};

const MEMORY_MEGABYTES: &str = "4096";

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Logic {
    /// Bit-vectors with no multiply or divide, where solving equations first does not pay.
    Linear,
    Bits,
    Floats,
    Quantified,
    Integers,
}

pub struct Query {
    pub logic: Logic,
    /// SMT-LIB declarations and assertions.
    pub text: String,
    /// The names and widths of the variables whose values are wanted.
    pub variables: Vec<(String, u32)>,
    /// Z3's own measure of work, which is the same on every run. Zero is no limit.
    pub effort: u32,
}

pub enum Reply {
    Unsatisfiable,
    /// The values, as SMT-LIB writes them.
    Satisfiable(Vec<String>),
    Unknown(Reason),
}

struct Worker {
    process: libc::pid_t,
    socket: BufReader<UnixStream>,
}

thread_local! {
    static WORKER: RefCell<Option<Worker>> = const { RefCell::new(None) };
}

pub fn ask(query: &Query, deadline: Instant) -> Reply {
    if let Err(reason) = crate::check_z3() {
        return Reply::Unknown(Reason::open_question(reason));
    }
    let answered = WORKER.take().map_or_else(Worker::start, Ok).and_then(|mut worker| {
        let line = worker.exchange(query, deadline)?;
        WORKER.set(Some(worker));
        Ok(line)
    });
    match answered.as_deref().map(|line| line.trim_end().split_once(' ').unwrap_or((line.trim_end(), ""))) {
        Ok(("unsat", _)) => Reply::Unsatisfiable,
        Ok(("sat", values)) => Reply::Satisfiable(values.split_whitespace().map(String::from).collect()),
        Ok((_, reason)) => Reply::Unknown(Reason::new(Cause::TooLarge, format!("the solver gave up: {reason}"))),
        Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut) => {
            Reply::Unknown(Reason::out_of_time())
        }
        Err(_) => Reply::Unknown(Reason::new(Cause::TooLarge, "the solver crashed or ran out of memory")),
    }
}

impl Worker {
    fn start() -> std::io::Result<Worker> {
        let (ours, theirs) = UnixStream::pair()?;
        // SAFETY: the child uses only the allocator, which the C library resets at a fork, and Z3, which no thread
        // of the parent has entered. It never returns into the parent's code.
        match unsafe { libc::fork() } {
            -1 => Err(std::io::Error::last_os_error()),
            0 => unsafe {
                let keep = theirs.as_raw_fd();
                // Other threads' pipes must close when those threads close them.
                libc::syscall(libc::SYS_close_range, 0, keep - 1, 0);
                libc::syscall(libc::SYS_close_range, keep + 1, u32::MAX, 0);
                libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
                let served = std::panic::catch_unwind(|| serve(theirs));
                libc::_exit(served.is_err().into())
            },
            process => Ok(Worker { process, socket: BufReader::new(ours) }),
        }
    }

    fn exchange(&mut self, query: &Query, deadline: Instant) -> std::io::Result<String> {
        let left = || {
            deadline.checked_duration_since(Instant::now()).filter(|left| !left.is_zero()).ok_or(ErrorKind::TimedOut)
        };
        let names: String = query.variables.iter().map(|(name, width)| format!(" {name}:{width}")).collect();
        let message = format!("{} {}{names}\n{}\0", query.logic as u8, query.effort, query.text);
        let socket = self.socket.get_mut();
        socket.set_write_timeout(Some(left()?))?;
        socket.write_all(message.as_bytes())?;
        socket.set_read_timeout(Some(left()?))?;
        let mut line = String::new();
        self.socket.read_line(&mut line)?;
        if line.ends_with('\n') { Ok(line) } else { Err(ErrorKind::UnexpectedEof.into()) }
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        // SAFETY: the process is our child, and has not been waited for.
        unsafe {
            libc::kill(self.process, libc::SIGKILL);
            libc::waitpid(self.process, std::ptr::null_mut(), 0);
        }
    }
}

fn serve(socket: UnixStream) -> Option<()> {
    z3::set_global_param("memory_max_size", MEMORY_MEGABYTES);
    for message in BufReader::new(&socket).split(0) {
        let answer =
            answer(str::from_utf8(&message.ok()?).ok()?).unwrap_or_else(|| "unknown the query is malformed".into());
        (&socket).write_all(format!("{}\n", answer.replace('\n', " ")).as_bytes()).ok()?;
    }
    Some(())
}

fn answer(message: &str) -> Option<String> {
    let (header, text) = message.split_once('\n')?;
    let mut words = header.split(' ');
    let chain = |steps: &[&str]| {
        steps.iter().map(|step| Tactic::new(step)).reduce(|all, step| all.and_then(&step)).map(|all| all.solver())
    };
    let solver = match words.next()? {
        "0" => chain(&["simplify", "bit-blast", "sat"])?,
        "1" => chain(&["simplify", "propagate-values", "solve-eqs", "simplify", "bit-blast", "sat"])?,
        "2" => chain(&[
            "simplify",
            "fpa2bv",
            "simplify",
            "propagate-values",
            "ackermannize_bv",
            "bit-blast",
            "simplify",
            "sat",
        ])?,
        _ => Solver::new(),
    };
    let mut params = Params::new();
    params.set_u32("rlimit", words.next()?.parse().ok()?);
    solver.set_params(&params);
    solver.from_string(text);
    // A text that Z3 cannot read leaves no assertion, which would be satisfiable.
    solver.get_assertions().first()?;
    Some(match solver.check() {
        SatResult::Unsat => "unsat".into(),
        SatResult::Unknown => format!("unknown {}", solver.get_reason_unknown().unwrap_or_default()),
        SatResult::Sat => {
            let model = solver.get_model()?;
            let value = |word: &str| match word.split_once(':')? {
                (name, "1") => model.eval(&Bool::new_const(name), true).map(|value| value.to_string()),
                (name, width) => {
                    model.eval(&BV::new_const(name, width.parse().ok()?), true).map(|value| value.to_string())
                }
            };
            format!("sat {}", words.map(value).collect::<Option<Vec<_>>>()?.join(" "))
        }
    })
}
