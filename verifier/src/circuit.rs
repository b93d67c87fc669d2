//! Decides small formulas in this process, as circuits for a SAT solver. That takes a tenth of the time that it takes
//! to hand one to Z3, and most goals are small.

use crate::lift::lifted;
use batsat::{Callbacks, ClauseKind, Lit, SolverInterface, lbool};
use laneproof_interp::engine::Values;
use laneproof_ir::Bits;
use laneproof_term::{Graph, Prim, Term};
use rustc_hash::FxHashMap;
use std::time::Instant;

/// A larger or harder formula is left to Z3, which simplifies more.
const MOST_BITS: u64 = 100_000;
const MOST_CONFLICTS: u32 = 30_000;
const WIDEST_PRODUCT: u32 = 16;

/// Values that make `formula` true, or `Some(None)` if there are none. `None` if it is out of reach.
pub fn satisfy(g: &Graph, formula: Term, deadline: Instant) -> Option<Option<Values>> {
    let fitting = |formula| {
        let terms = g.walk(&[formula], |_| true);
        let bits = terms.iter().map(|term| cost(g, *term)).sum::<Option<u64>>()?;
        (bits <= MOST_BITS).then_some((formula, terms))
    };
    let plain = fitting(formula)?;
    let (formula, terms) = fitting(lifted(g, formula)).unwrap_or(plain);
    let (mut circuit, mut wires) = (Circuit::new(deadline), FxHashMap::<Term, Vec<Lit>>::default());
    for term in &terms {
        let args: Vec<&[Lit]> = g.node(*term).args().iter().map(|arg| &wires[arg][..]).collect();
        let bits = circuit.term(g, *term, &args);
        wires.insert(*term, bits);
    }
    circuit.clause(&[wires[&formula][0]]);
    let outcome = circuit.solver.solve_limited(&[]);
    let value = |var: Term| {
        let is_set = |bit: &Lit| u64::from(circuit.solver.value_lit(*bit) == lbool::TRUE);
        let mut words =
            wires[&var].chunks(64).map(|bits| bits.iter().rev().fold(0, |word, bit| word << 1 | is_set(bit)));
        (var, Bits::from_words(g.width(var), || words.next().unwrap_or(0)))
    };
    let values = || terms.iter().copied().filter(|term| g.var(*term).is_some()).map(value).collect();
    (outcome != lbool::UNDEF).then(|| (outcome == lbool::TRUE).then(values))
}

/// About how many gates a term takes. `None` if it has no circuit.
fn cost(g: &Graph, term: Term) -> Option<u64> {
    let node = g.node(term);
    match (node.prim, u64::from(node.args().last().map_or(0, |arg| g.width(*arg)))) {
        (Prim::Mul, width) => (width <= WIDEST_PRODUCT.into()).then_some(width * width),
        (Prim::Shl | Prim::LShr | Prim::AShr, width) => Some(width * width),
        (Prim::UDiv | Prim::URem | Prim::SDiv | Prim::SRem | Prim::Float(..) | Prim::Table(_), _) => None,
        (Prim::Extract(_) | Prim::Concat | Prim::SignExtend | Prim::Not, _) => Some(0),
        (_, width) => Some(width),
    }
}

struct Patience {
    conflicts: u32,
    deadline: Instant,
    is_late: bool,
}

impl Callbacks for Patience {
    fn on_new_clause(&mut self, _: &[Lit], kind: ClauseKind) {
        self.conflicts += u32::from(matches!(kind, ClauseKind::Learnt));
    }

    fn on_restart(&mut self) {
        self.is_late = Instant::now() > self.deadline;
    }

    fn stop(&self) -> bool {
        self.is_late || self.conflicts > MOST_CONFLICTS
    }
}

#[derive(PartialEq, Eq, Hash)]
enum Gate {
    And(Lit, Lit),
    Xor(Lit, Lit),
    Ite(Lit, Lit, Lit),
}

/// Each gate is made once. Lists of bits start with the lowest.
struct Circuit {
    solver: batsat::Solver<Patience>,
    one: Lit,
    gates: FxHashMap<Gate, Lit>,
    scratch: Vec<Lit>,
}

impl Circuit {
    fn new(deadline: Instant) -> Circuit {
        let mut solver = batsat::Solver::new(Default::default(), Patience { conflicts: 0, deadline, is_late: false });
        let one = Lit::new(solver.new_var_default(), true);
        let mut circuit = Circuit { solver, one, gates: FxHashMap::default(), scratch: Vec::new() };
        circuit.clause(&[one]);
        circuit
    }

    fn wire(&mut self) -> Lit {
        Lit::new(self.solver.new_var_default(), true)
    }

    fn clause(&mut self, literals: &[Lit]) {
        literals.clone_into(&mut self.scratch);
        self.solver.add_clause_reuse(&mut self.scratch);
    }

    fn gate(&mut self, gate: Gate) -> Lit {
        if let Some(out) = self.gates.get(&gate) {
            return *out;
        }
        let out = self.wire();
        let clauses: &[&[Lit]] = match gate {
            Gate::And(a, b) => &[&[!out, a], &[!out, b], &[out, !a, !b]],
            Gate::Xor(a, b) => &[&[!out, a, b], &[!out, !a, !b], &[out, !a, b], &[out, a, !b]],
            Gate::Ite(c, a, b) => {
                &[&[!c, !a, out], &[!c, a, !out], &[c, !b, out], &[c, b, !out], &[!a, !b, out], &[a, b, !out]]
            }
        };
        clauses.iter().for_each(|clause| self.clause(clause));
        self.gates.insert(gate, out);
        out
    }

    fn and(&mut self, a: Lit, b: Lit) -> Lit {
        match () {
            _ if a == !self.one || b == !self.one || a == !b => !self.one,
            _ if a == self.one || a == b => b,
            _ if b == self.one => a,
            _ => self.gate(Gate::And(a.min(b), a.max(b))),
        }
    }

    fn xor(&mut self, a: Lit, b: Lit) -> Lit {
        let [x, y] = [a.min(b), a.max(b)].map(|bit| Lit::new(bit.var(), true));
        let plain = match () {
            _ if x == y => !self.one,
            _ if x == self.one => !y,
            _ => self.gate(Gate::Xor(x, y)),
        };
        plain ^ (a.sign() != b.sign())
    }

    fn ite(&mut self, condition: Lit, a: Lit, b: Lit) -> Lit {
        match () {
            _ if !condition.sign() => self.ite(!condition, b, a),
            _ if condition == self.one || a == b => a,
            _ if a == self.one || a == condition => !self.and(!condition, !b),
            _ if a == !self.one || a == !condition => self.and(!condition, b),
            _ if b == self.one || b == !condition => !self.and(condition, !a),
            _ if b == !self.one || b == condition => self.and(condition, a),
            _ => self.gate(Gate::Ite(condition, a, b)),
        }
    }

    fn each(&mut self, a: &[Lit], b: &[Lit], gate: impl Fn(&mut Self, Lit, Lit) -> Lit) -> Vec<Lit> {
        a.iter().zip(b).map(|(a, b)| gate(self, *a, *b)).collect()
    }

    fn sum(&mut self, a: &[Lit], b: &[Lit], mut carry: Lit) -> Vec<Lit> {
        let digit = |(a, b): (&Lit, &Lit)| {
            let differ = self.xor(*a, *b);
            let digit = self.xor(differ, carry);
            carry = self.ite(differ, carry, *a);
            digit
        };
        a.iter().zip(b).map(digit).collect()
    }

    fn product(&mut self, a: &[Lit], b: &[Lit]) -> Vec<Lit> {
        let mut total = vec![!self.one; a.len()];
        for (place, factor) in b.iter().enumerate() {
            let row: Vec<Lit> = a.iter().map(|bit| self.and(*bit, *factor)).collect();
            let upper = self.sum(&total[place..], &row, !self.one);
            total[place..].copy_from_slice(&upper);
        }
        total
    }

    fn equal(&mut self, a: &[Lit], b: &[Lit]) -> Lit {
        self.each(a, b, Self::xor).into_iter().fold(self.one, |same, differs| self.and(same, !differs))
    }

    fn less(&mut self, signed: bool, a: &[Lit], b: &[Lit]) -> Lit {
        (0..a.len()).fold(!self.one, |lower, place| {
            let differ = self.xor(a[place], b[place]);
            self.ite(differ, if signed && place + 1 == a.len() { a[place] } else { b[place] }, lower)
        })
    }

    /// Shifts toward the lowest bit.
    fn shifted(&mut self, mut bits: Vec<Lit>, amount: &[Lit], fill: Lit) -> Vec<Lit> {
        for (stage, is_on) in amount.iter().enumerate() {
            let moved = |place: usize| bits.get(place + (1 << stage.min(40))).copied().unwrap_or(fill);
            bits = (0..bits.len()).map(|place| self.ite(*is_on, moved(place), bits[place])).collect();
        }
        bits
    }

    fn term(&mut self, g: &Graph, term: Term, args: &[&[Lit]]) -> Vec<Lit> {
        let (node, one) = (g.node(term), self.one);
        let (width, inverted) = (node.width as usize, |bits: &[Lit]| bits.iter().map(|bit| !*bit).collect::<Vec<_>>());
        let reversed = |bits: &[Lit]| bits.iter().rev().copied().collect::<Vec<_>>();
        let [a, b, c] = [0, 1, 2].map(|index| args.get(index).copied().unwrap_or_default());
        match node.prim {
            Prim::Word(_) | Prim::Wide(_) => {
                let value = g.value(term).expect("it is a constant");
                (0..node.width).map(|place| one ^ !value.bit(place)).collect()
            }
            Prim::Var(_) => (0..width).map(|_| self.wire()).collect(),
            Prim::Not => inverted(a),
            Prim::And => self.each(a, b, Self::and),
            Prim::Or => self.each(a, b, |circuit, a, b| !circuit.and(!a, !b)),
            Prim::Xor => self.each(a, b, Self::xor),
            Prim::Add => self.sum(a, b, !one),
            Prim::Sub => self.sum(a, &inverted(b), one),
            Prim::Mul => self.product(a, b),
            Prim::Shl => reversed(&self.shifted(reversed(a), b, !one)),
            Prim::LShr => self.shifted(a.to_vec(), b, !one),
            Prim::AShr => self.shifted(a.to_vec(), b, a[width - 1]),
            Prim::Eq => vec![self.equal(a, b)],
            Prim::Ult | Prim::Slt => vec![self.less(node.prim == Prim::Slt, a, b)],
            Prim::Ite | Prim::WithNan(_) | Prim::Choice => self.each(b, c, |circuit, b, c| circuit.ite(a[0], b, c)),
            Prim::Extract(low) => a[low as usize..][..width].to_vec(),
            Prim::Concat => [b, a].concat(),
            Prim::SignExtend => (0..width).map(|place| a[place.min(a.len() - 1)]).collect(),
            Prim::UDiv | Prim::URem | Prim::SDiv | Prim::SRem | Prim::Float(..) | Prim::Table(_) => {
                unreachable!("it has no cost")
            }
        }
    }
}
