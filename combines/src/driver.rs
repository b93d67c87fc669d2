//! Runs a set of combines to a fixed point.

use crate::analysis::Memo;
use crate::graph::Graph;
use crate::{Combine, Family, Site};
use laneproof_ir::{Dialect, Function, Op, Operand, Target};
use std::fmt;
use std::sync::Arc;

/// Steps allowed on one instruction of the input and on what replaces it, plus some for each instruction of the
/// input, since one rewrite may rightly be pushed up through all of them.
const STEPS_AT_ONE_PLACE: usize = 256;
const STEPS_PER_INSTRUCTION: usize = 4;

/// A set of combines. Where several could fire, the one added first does.
#[derive(Clone, Default)]
pub struct Combiner {
    combines: Vec<Arc<dyn Combine>>,
    /// For each operation, the combines that start at it.
    by_root: rustc_hash::FxHashMap<Op, Vec<usize>>,
}

/// A function at its fixed point.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Combined {
    pub function: Function,
    pub steps: Vec<Step>,
}

/// One firing of a combine.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Step {
    pub combine: String,
    /// The name, operation and line of the instruction that it replaced.
    pub value: String,
    pub op: Op,
    pub line: u32,
    /// The whole function before and after, from [`Combiner::trace`] only.
    pub change: Option<(Function, Function)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// These combines kept firing on the instruction at that line.
    Loop { combines: Vec<String>, line: u32 },
    /// The combine made something that is not a valid function.
    Malformed { combine: String, line: u32, reason: String },
}

impl Error {
    pub fn line(&self) -> u32 {
        match self {
            Error::Loop { line, .. } | Error::Malformed { line, .. } => *line,
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Error::Loop { combines, .. } => write!(f, "rewriting never ends: `{}`", combines.join("`, then `")),
            Error::Malformed { combine, reason, .. } => write!(f, "`{combine}` made invalid code: {reason}"),
        }
    }
}

impl std::error::Error for Error {}

impl Combiner {
    /// The empty set.
    pub fn new() -> Combiner {
        Combiner::default()
    }

    pub fn with(self, combine: impl Combine + 'static) -> Combiner {
        self.with_shared(Arc::new(combine))
    }

    fn with_shared(mut self, combine: Arc<dyn Combine>) -> Combiner {
        for op in Op::all().filter(|op| combine.starts_at(*op)) {
            self.by_root.entry(op).or_default().push(self.combines.len());
        }
        self.combines.push(combine);
        self
    }

    /// The combines that `keep` accepts.
    pub fn filter(&self, keep: impl Fn(&dyn Combine) -> bool) -> Combiner {
        self.combines.iter().filter(|combine| keep(&***combine)).cloned().fold(Combiner::new(), Combiner::with_shared)
    }

    pub fn family(&self, family: Family) -> Combiner {
        self.filter(|combine| combine.family() == Some(family))
    }

    pub fn combines(&self) -> impl Iterator<Item = &dyn Combine> {
        self.combines.iter().map(|combine| &**combine)
    }

    /// Combines until nothing fires, and drops dead code. With no target, only what holds without one fires. Nothing
    /// fires in a function that is not [straight-line](Function::is_straight_line).
    pub fn run(&self, function: &Function, target: Option<&'static Target>) -> Result<Combined, Error> {
        self.apply(function, target, false)
    }

    /// As [`run`](Self::run), keeping each step's [`change`](Step::change).
    pub fn trace(&self, function: &Function, target: Option<&'static Target>) -> Result<Combined, Error> {
        self.apply(function, target, true)
    }

    fn apply(
        &self,
        function: &Function,
        target: Option<&'static Target>,
        keeps_changes: bool,
    ) -> Result<Combined, Error> {
        if !function.is_straight_line() {
            return Ok(Combined { function: function.clone(), steps: Vec::new() });
        }
        Run::new(self, function, target, keeps_changes).finish()
    }
}

struct Run<'a> {
    combiner: &'a Combiner,
    target: Option<&'static Target>,
    keeps_changes: bool,
    graph: Graph,
    /// For each instruction, the instruction of the input whose place it has.
    place: Vec<usize>,
    /// For each place, the combines that fired there.
    fired: Vec<Vec<usize>>,
    steps: Vec<Step>,
}

impl<'a> Run<'a> {
    fn new(combiner: &'a Combiner, function: &Function, target: Option<&'static Target>, keeps_changes: bool) -> Self {
        let mut function = function.clone();
        function.remove_dead_code();
        let size = function.body.len();
        let (place, fired) = ((0..size).collect(), vec![Vec::new(); size]);
        Run { combiner, target, keeps_changes, graph: Graph::new(function), place, fired, steps: Vec::new() }
    }

    /// A pass visits what it adds, so another is needed only because a step can take a use from an earlier value.
    fn finish(mut self) -> Result<Combined, Error> {
        loop {
            let (memo, steps) = (Memo::default(), self.steps.len());
            while let Some(root) = self.graph.advance() {
                if let Some((combine, value)) = self.propose(root, &memo)? {
                    self.commit(root, combine, &value);
                    self.check_for_loop(root)?;
                }
            }
            if self.steps.len() == steps {
                return Ok(Combined { function: self.graph.snapshot(), steps: self.steps });
            }
            self.graph.rewind();
        }
    }

    fn propose(&mut self, root: usize, memo: &Memo) -> Result<Option<(usize, Operand)>, Error> {
        // Selected instructions are read as the hardware runs them, which no combine is proved for.
        if self.graph.function.dialect == Dialect::Machine {
            return Ok(None);
        }
        let mut site = Site::new(&mut self.graph, memo, self.target, root);
        for &index in self.combiner.by_root.get(&site.root().op).into_iter().flatten() {
            let combine = &self.combiner.combines[index];
            let Some(value) = combine.apply(&mut site).filter(|value| !site.is_root_again(value)) else {
                site.retract();
                continue;
            };
            let line = site.root().line;
            site.close(&value).map_err(|reason| Error::Malformed { combine: combine.name().into(), line, reason })?;
            return Ok(Some((index, value)));
        }
        Ok(None)
    }

    fn commit(&mut self, root: usize, combine: usize, value: &Operand) {
        let before = self.keeps_changes.then(|| self.graph.snapshot());
        let (first_added, body) = (self.graph.adopted(), &mut self.graph.function.body);
        let (name, op, line) = (body[root].name.clone(), body[root].op, body[root].line);
        for (index, inst) in body.iter_mut().enumerate().skip(first_added) {
            inst.line = line;
            if *value == Operand::Inst(index) {
                inst.name.clone_from(&name);
            }
        }
        self.place.resize(body.len(), self.place[root]);
        self.fired[self.place[root]].push(combine);
        self.graph.replace(root, value);
        let change = before.map(|before| (before, self.graph.snapshot()));
        self.steps.push(Step { combine: self.combiner.combines[combine].name().into(), value: name, op, line, change });
    }

    fn check_for_loop(&self, root: usize) -> Result<(), Error> {
        let fired = &self.fired[self.place[root]];
        if fired.len() <= STEPS_AT_ONE_PLACE + STEPS_PER_INSTRUCTION * self.fired.len() {
            return Ok(());
        }
        // The early steps may only have led to the loop.
        let mut combines = Vec::new();
        for index in &fired[fired.len() / 2..] {
            let name = self.combiner.combines[*index].name().to_string();
            if !combines.contains(&name) {
                combines.push(name);
            }
        }
        Err(Error::Loop { combines, line: self.graph.function.body[root].line })
    }
}
