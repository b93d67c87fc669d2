use crate::analysis::{self, Facts, Memo};
use crate::graph::Graph;
use crate::{KnownLane, Source};
use laneproof_ir::{Constant, Dialect, FpMode, Inst, Op, Operand, Target, Type};

/// What a combine sees: one instruction, the values before it, and what is known about them.
pub struct Site<'a> {
    graph: &'a mut Graph,
    memo: &'a Memo,
    target: Option<&'static Target>,
    root: usize,
    /// The first thing that was wrong with an added instruction.
    fault: Option<String>,
}

impl<'a> Site<'a> {
    pub(crate) fn new(graph: &'a mut Graph, memo: &'a Memo, target: Option<&'static Target>, root: usize) -> Self {
        Site { graph, memo, target, root, fault: None }
    }

    /// The instruction on offer.
    pub fn root(&self) -> &Inst {
        &self.graph.function.body[self.root]
    }

    pub fn root_value(&self) -> Operand {
        Operand::Inst(self.root)
    }

    pub fn target(&self) -> Option<&'static Target> {
        self.target
    }

    pub fn mode(&self) -> FpMode {
        self.graph.function.mode
    }

    pub fn dialect(&self) -> Dialect {
        self.graph.function.dialect
    }

    /// The target's byte order, else the data layout's.
    pub fn big_endian(&self) -> bool {
        self.target.map(|target| target.big_endian).or(self.graph.function.layout.big_endian()).unwrap_or(false)
    }

    pub fn type_of<'b>(&'b self, value: &'b Operand) -> &'b Type {
        self.graph.function.type_of(value)
    }

    /// The instruction that computes `value`, if one does.
    pub fn definition(&self, value: &Operand) -> Option<&Inst> {
        self.graph.function.definition(value)
    }

    /// How many operands and results are `value`. Constants are not counted.
    pub fn use_count(&self, value: &Operand) -> usize {
        self.graph.use_count(value)
    }

    /// The instruction that holds the only use of `value`.
    pub fn only_user(&self, value: &Operand) -> Option<&Inst> {
        self.graph.only_user(value)
    }

    /// Whether memory at the root is as the instruction that computes `value` saw it.
    pub fn memory_unchanged_since(&self, value: &Operand) -> bool {
        matches!(value, Operand::Inst(index) if *index < self.graph.adopted() && self.graph.same_memory(*index, self.root))
    }

    /// What holds for one lane of `value`, whatever choices the language allows.
    pub fn known(&self, value: &Operand, lane: usize) -> KnownLane {
        Facts::new(&self.graph.function, self.big_endian(), self.memo).lane(value, lane)
    }

    /// Whether reading the lanes of `value` one by one, as a shuffle does, is the same as reading it once. It is
    /// not where they share an undef, as the lanes of a select on an undef condition do.
    pub fn has_independent_lanes(&self, value: &Operand) -> bool {
        let facts = Facts::new(&self.graph.function, self.big_endian(), self.memo);
        facts.has_independent_lanes(value, &|| self.memory_is_as_on_entry())
    }

    /// Whether each byte is still wholly undef or not at all, and has nothing to do with the others.
    pub(crate) fn memory_is_as_on_entry(&self) -> bool {
        let facts = Facts::new(&self.graph.function, self.big_endian(), self.memo);
        self.graph.earlier_writes().all(|store| facts.stores_independent_bytes(store))
    }

    /// Whether the lane is wholly undef or not at all.
    pub(crate) fn is_whole(&self, value: &Operand, lane: usize) -> bool {
        Facts::new(&self.graph.function, self.big_endian(), self.memo).is_whole(value, lane)
    }

    /// Where a lane's bits come from, looking through shuffles, inserts, extracts and the like.
    pub fn source(&self, value: &Operand, lane: usize) -> Source {
        analysis::source(&self.graph.function, value, lane)
    }

    /// `value` as a constant, if it is one or is put together from constants.
    pub fn constant(&self, value: &Operand) -> Option<Constant> {
        if let Operand::Const(constant) = value {
            return Some(constant.clone());
        }
        let ty = self.type_of(value);
        let lane = |lane| if let Source::Constant(lane) = self.source(value, lane) { Some(lane) } else { None };
        let lanes: Option<Vec<_>> = (0..ty.lane_count()).map(lane).collect();
        Some(Constant::new(ty.clone(), lanes?))
    }

    /// Adds an instruction in the place of the root, after those added so far.
    pub fn add(&mut self, inst: Inst) -> Operand {
        if self.fault.is_none() {
            self.fault = self.check(&inst).err();
        }
        self.graph.function.body.push(inst);
        Operand::Inst(self.graph.function.body.len() - 1)
    }

    fn check(&self, inst: &Inst) -> Result<(), String> {
        inst.args.iter().try_for_each(|arg| self.check_available(arg))?;
        match self.target {
            Some(target) if !target.has(inst.op) => Err(format!("{} has no {}", target.name, inst.op.name())),
            _ => self.graph.function.check(inst),
        }
    }

    fn check_available(&self, value: &Operand) -> Result<(), String> {
        let available = self.graph.is_available(value, self.root);
        if available { Ok(()) } else { Err("it uses a value that is not computed before the one it replaces".into()) }
    }

    /// Checks the added instructions, and that `value` can replace the root.
    pub(crate) fn close(mut self, value: &Operand) -> Result<(), String> {
        // What was added may yet be rewritten, so nothing learnt about it is kept.
        self.memo.truncate(self.graph.adopted());
        self.fault.take().map_or_else(|| self.check_available(value), Err)?;
        let (old, new) = (&self.root().ty, self.type_of(value));
        if old == new { Ok(()) } else { Err(format!("it replaces {old} by {new}")) }
    }

    /// `value` as type `ty`, adding a bitcast unless it has that type.
    pub fn bitcast(&mut self, value: Operand, ty: Type) -> Operand {
        if *self.type_of(&value) == ty { value } else { self.add(Inst::new(Op::Bitcast, ty, vec![value])) }
    }

    /// What replaces a root that has no value.
    pub fn nothing() -> Operand {
        Constant::new(Type::Void, []).into()
    }

    /// Drops the instructions that were added.
    pub(crate) fn retract(&mut self) {
        let adopted = self.graph.adopted();
        self.graph.function.body.truncate(adopted);
        self.memo.truncate(adopted);
        self.fault = None;
    }

    /// Whether `value` is the root, or an exact copy of it.
    pub(crate) fn is_root_again(&self, value: &Operand) -> bool {
        let root = self.root();
        let copies_root = |inst: &Inst| {
            let mut inst = inst.clone();
            (inst.name, inst.line) = (root.name.clone(), root.line);
            inst == *root
        };
        match &self.graph.function.body[self.graph.adopted()..] {
            [only] if root.ty == Type::Void || *value == Operand::Inst(self.graph.adopted()) => copies_root(only),
            _ => *value == self.root_value(),
        }
    }
}
