//! Which computations each lane of a result comes from, with moves between lanes taken out.

use laneproof_ir::{
    Flags, Freedom, Function, Inst, Lane, Lanes, Maths, Op, Operand, Predicate, Scalar, Symbol, Symbols, Type,
};
use rustc_hash::{FxHashMap, FxHashSet};

/// What later rewrites may do to an operation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Licence {
    pub flags: Flags,
    /// The bits of the error in ULPs that `afn` or `!fpmath` allows. They are ordered as the numbers are.
    pub error: u32,
}

impl Licence {
    fn of(inst: &Inst) -> Licence {
        let flags =
            if rounds(inst.op) || matches!(inst.op, Op::Row(_)) { inst.flags & Flags::REWRITE } else { Flags::NONE };
        let error = if flags.contains(Flags::AFN) { inst.most_ulps.unwrap_or(f32::INFINITY) } else { 0.0 };
        Licence { flags, error: error.to_bits() }
    }

    pub fn shared_with(self, other: Licence) -> Licence {
        Licence { flags: self.flags & other.flags, error: self.error.min(other.error) }
    }
}

/// Whether the flags allow anything on the operation.
pub fn rounds(op: Op) -> bool {
    op.freedom() == Freedom::Rounds || op == Op::Call
}

fn is_maths(symbols: &Symbols, function: &Function, inst: &Inst) -> bool {
    let symbol = inst.symbol.as_ref().filter(|_| inst.op == Op::Call).and_then(|name| symbols.get(name));
    matches!(symbol, Some(Symbol::Function(callee)) if Maths::of(function, inst, callee).is_some())
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Work {
    /// A parameter, and its lane.
    Param(usize, usize),
    Constant(Lane),
    /// An operation on one lane of each operand.
    InLane(Op, Predicate, Scalar),
    /// An operation on all lanes of its operands.
    Across(Op),
    /// One lane of what `Across` makes.
    Part(usize),
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Node {
    pub work: Work,
    pub args: Vec<usize>,
    pub licence: Licence,
}

impl Node {
    pub fn op(&self) -> Option<Op> {
        if let Work::InLane(op, ..) | Work::Across(op) = self.work { Some(op) } else { None }
    }

    /// Whether its value may, on some inputs, owe nothing to one of its operands.
    pub fn chooses(&self) -> bool {
        match self.work {
            Work::InLane(op, ..) => matches!(op, Op::Select | Op::VSelect | Op::And | Op::Or),
            Work::Across(op) => !rounds(op),
            Work::Param(..) | Work::Constant(_) | Work::Part(_) => false,
        }
    }
}

/// The lanes of both sides. Equal nodes are one.
#[derive(Default)]
pub struct LaneGraph {
    pub nodes: Vec<Node>,
    /// For each node, the one that computes the same with no licence anywhere.
    pub plain: Vec<usize>,
    known: FxHashMap<Node, usize>,
}

/// The nodes of the lanes that a function returns, of those that it stores or passes on, and of those that it branches on.
#[derive(Default)]
pub struct Outputs {
    pub returned: Vec<usize>,
    pub stored: Vec<usize>,
    pub tested: Vec<usize>,
}

/// A walk through a function and the callees that its module defines.
struct Walk<'w> {
    symbols: &'w Symbols,
    outputs: Outputs,
    /// The functions that are open, and how often each has been gone through.
    open: Vec<&'w str>,
    visits: FxHashMap<&'w str, usize>,
}

/// One callee is gone through for this many calls. The others add no operation that those do not have.
const MOST_VISITS: usize = 16;
/// No run that goes deeper is followed to its end.
const MOST_DEPTH: usize = 100;

/// The lanes of the parameters and the instructions of one call.
struct Values {
    params: Vec<Vec<usize>>,
    insts: Vec<Vec<usize>>,
}

pub fn body_of<'s>(symbols: &'s Symbols, call: &Inst) -> Option<&'s Function> {
    match symbols.get(call.symbol.as_ref().filter(|_| call.op == Op::Call)?)? {
        Symbol::Function(callee) => callee.body.as_ref()?.as_deref().ok(),
        Symbol::Variable(_) | Symbol::Unsupported(_) => None,
    }
}

impl LaneGraph {
    fn node(&mut self, work: Work, mut args: Vec<usize>, licence: Licence) -> usize {
        if matches!(work, Work::InLane(op, ..) if op.commutes() && rounds(op)) {
            args[..2].sort_unstable();
        }
        let node = Node { work, args, licence };
        if let Some(number) = self.known.get(&node) {
            return *number;
        }
        let plain_args: Vec<usize> = node.args.iter().map(|arg| self.plain[*arg]).collect();
        let is_plain = licence == Licence::default() && plain_args == node.args;
        let plain =
            if is_plain { self.nodes.len() } else { self.node(node.work.clone(), plain_args, Licence::default()) };
        self.plain.push(plain);
        self.known.insert(node.clone(), self.nodes.len());
        self.nodes.push(node);
        self.nodes.len() - 1
    }

    fn leaf(&mut self, work: Work) -> usize {
        self.node(work, Vec::new(), Licence::default())
    }

    fn lanes(&mut self, values: &Values, operand: &Operand) -> Vec<usize> {
        match operand {
            // What comes round a loop is not known yet.
            Operand::Inst(index) => values.insts.get(*index).cloned().unwrap_or_default(),
            Operand::Const(constant) => {
                constant.lanes.iter().map(|lane| self.leaf(Work::Constant(lane.clone()))).collect()
            }
            Operand::Param(index) => values.params[*index].clone(),
        }
    }

    pub fn add(&mut self, function: &Function) -> Outputs {
        let lanes = |(index, param): (usize, &laneproof_ir::Param)| {
            (0..param.ty.lane_count()).map(|lane| self.leaf(Work::Param(index, lane))).collect()
        };
        let params = function.params.iter().enumerate().map(lanes).collect();
        let (outputs, open, visits) = Default::default();
        let mut walk = Walk { symbols: &function.symbols, outputs, open, visits };
        let returned = self.call(&mut walk, function, params);
        Outputs { returned, ..walk.outputs }
    }

    /// The lanes that `function` returns.
    fn call<'w>(&mut self, walk: &mut Walk<'w>, function: &'w Function, params: Vec<Vec<usize>>) -> Vec<usize> {
        let mut values = Values { params, insts: Vec::new() };
        walk.open.push(&function.name);
        *walk.visits.entry(&function.name).or_default() += 1;
        for inst in &function.body {
            let mut args: Vec<Vec<usize>> = inst.args.iter().map(|arg| self.lanes(&values, arg)).collect();
            let is_due = |callee: &&Function| {
                let (name, is_deep) = (callee.name.as_str(), walk.open.len() > MOST_DEPTH);
                let is_known = walk.open.contains(&name) || walk.visits.get(name) >= Some(&MOST_VISITS);
                !is_deep && !is_known && callee.params.len() == args.len()
            };
            if let Some(callee) = body_of(walk.symbols, inst).filter(is_due) {
                values.insts.push(self.call(walk, callee, args));
                continue;
            }
            let keeps_nothing = is_maths(walk.symbols, function, inst);
            if inst.op.writes_memory() && !keeps_nothing {
                walk.outputs.stored.extend(args.concat());
            } else if inst.op.reads_memory() && !keeps_nothing {
                args.push(walk.outputs.stored.clone());
            }
            let lanes = self.moved(function, inst, &args).unwrap_or_else(|| self.computed(inst, &args));
            values.insts.push(lanes);
        }
        walk.open.pop();
        for operand in function.blocks.iter().filter_map(|block| block.exit.operand()) {
            walk.outputs.tested.extend(self.lanes(&values, operand));
        }
        function.results.iter().flat_map(|output| self.lanes(&values, &output.value)).collect()
    }

    /// The lanes of an instruction that only moves them to fixed places.
    fn moved(&mut self, function: &Function, inst: &Inst, args: &[Vec<usize>]) -> Option<Vec<usize>> {
        let count = inst.ty.lane_count();
        let first = |index: usize| match inst.op {
            Op::ExtractValue | Op::InsertValue => Some(function.type_of(&inst.args[0]).member(&inst.path)?.1),
            Op::ExtractSubvector | Op::InsertSubvector => function.subvector_start(inst),
            _ => usize::try_from(inst.immediate(index)?).ok(),
        };
        match inst.op {
            Op::Copy | Op::Freeze | Op::Bitcast | Op::BuildVector | Op::ConcatVectors => {
                Some(args.concat()).filter(|lanes| lanes.len() == count)
            }
            Op::Reverse => Some(args[0].iter().rev().copied().collect()),
            Op::ExtractElement | Op::ExtractSubvector | Op::ExtractValue => {
                Some(args[0].get(first(1)?..)?.get(..count)?.to_vec())
            }
            Op::InsertElement | Op::InsertSubvector | Op::InsertValue => {
                let mut lanes = args[0].clone();
                lanes.get_mut(first(2)?..)?.get_mut(..args[1].len())?.copy_from_slice(&args[1]);
                Some(lanes)
            }
            Op::ShuffleVector | Op::VectorShuffle => {
                let (both, nothing) = (args[..2].concat(), self.leaf(Work::Constant(Lane::Poison)));
                let pick =
                    |entry: &Lane| *entry.bits().and_then(|at| both.get(at.saturated() as usize)).unwrap_or(&nothing);
                Some(inst.args[2].constant()?.lanes.iter().map(pick).collect())
            }
            _ => None,
        }
    }

    fn computed(&mut self, inst: &Inst, args: &[Vec<usize>]) -> Vec<usize> {
        let (op, count, licence) = (inst.op, inst.ty.lane_count(), Licence::of(inst));
        let moves_lanes = op.lanes() != Lanes::Each || op.reads_memory() || args.is_empty();
        let is_aggregate = matches!(inst.ty, Type::Array(..) | Type::Struct { .. }) && op != Op::Select;
        if moves_lanes || is_aggregate || args.iter().any(|arg| arg.len() != count && arg.len() != 1) {
            let whole = self.node(Work::Across(op), args.concat(), licence);
            return (0..count).map(|lane| self.node(Work::Part(lane), vec![whole], Licence::default())).collect();
        }
        let in_lane = |(lane, ty): (usize, Scalar)| {
            let args: Vec<usize> = args.iter().map(|arg| arg[lane % arg.len()]).collect();
            match &self.nodes[args[0]].work {
                Work::Constant(Lane::Bits(bit)) if op == Op::Select => args[1 + usize::from(bit.is_zero())],
                _ => self.node(Work::InLane(op, inst.predicate, ty), args, licence),
            }
        };
        inst.ty.lane_types().into_iter().enumerate().map(in_lane).collect()
    }

    /// `roots`, and every node that they come from.
    pub fn sources(&self, roots: impl IntoIterator<Item = usize>) -> FxHashSet<usize> {
        let (mut pending, mut found): (Vec<usize>, _) = (roots.into_iter().collect(), FxHashSet::default());
        while let Some(number) = pending.pop() {
            if found.insert(number) {
                pending.extend(&self.nodes[number].args);
            }
        }
        found
    }
}
