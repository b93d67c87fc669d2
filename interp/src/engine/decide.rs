//! Settles small formulas by enumeration, and some larger ones by known bits and by trying likely values.

use super::Sampler;
use laneproof_ir::{Bits, word_mask};
use laneproof_term::{Batch, Graph, Prim, Role, Roles, Term};
use rustc_hash::FxHashMap;

/// The values of variables. One that is missing is zero.
pub type Values = FxHashMap<Term, Bits>;

const ROWS: usize = 256;
const MOST_ENUMERATED_BITS: u32 = 16;

pub enum Exists {
    Yes(Values),
    No,
    Unsure,
}

pub fn choice_bits(g: &Graph, formula: Term) -> u32 {
    g.variables(&[formula], Roles::ALL).iter().map(|var| g.width(*var)).sum()
}

/// The value of `formula`, which reads no memory, on every assignment in turn; `vars` run from the fastest changing.
/// With `until_true` it may end after the first that makes it true.
fn truth_table(g: &Graph, formula: Term, vars: &[Term], until_true: bool) -> Vec<bool> {
    let count = 1usize << vars.iter().map(|var| g.width(*var)).sum::<u32>();
    let mut batch = Batch::new(g, &[formula], ROWS.min(count));
    let mut table = Vec::with_capacity(count);
    while table.len() < count {
        let mut shift = 0;
        for var in vars {
            let (column, mask) = (batch.words_mut(*var).expect("the formula reads it"), word_mask(g.width(*var)));
            (table.len() as u64..).zip(column).for_each(|(index, word)| *word = index >> shift & mask);
            shift += g.width(*var);
        }
        batch.run(batch.rows(), &|_, _, _| 0);
        table.extend(batch.words(formula).iter().map(|word| *word == 1));
        if until_true && batch.words(formula).contains(&1) {
            break;
        }
    }
    table
}

fn assignment(g: &Graph, vars: &[Term], index: usize) -> Values {
    let starts = vars.iter().scan(0, |shift, var| Some(std::mem::replace(shift, *shift + g.width(*var))));
    vars.iter().zip(starts).map(|(var, start)| (*var, Bits::new(g.width(*var), (index >> start) as u64))).collect()
}

/// Decides `formula` under the quantifiers of refinement by trying everything. If it is false, returns values of the
/// inputs and of the after side's choices that show it.
pub fn enumerate(g: &Graph, formula: Term) -> Option<Values> {
    let role = |var: &Term| g.var(*var).map_or(Role::Input, |var| var.role);
    let mut vars = g.variables(&[formula], Roles::ALL);
    vars.sort_by_key(|var| std::cmp::Reverse(role(var)));
    let count =
        |wanted: Role| 1usize << vars.iter().filter(|var| role(var) == wanted).map(|var| g.width(*var)).sum::<u32>();
    let fold = |table: &[bool], role: Role| -> Vec<bool> {
        table
            .chunks(count(role))
            .map(|run| if role.is_in(Roles::BEFORE) { run.contains(&true) } else { !run.contains(&false) })
            .collect()
    };
    let per_after_use = fold(&truth_table(g, formula, &vars, false), Role::BeforePerUse);
    let outer = fold(&fold(&per_after_use, Role::AfterPerUse), Role::BeforeOnce).iter().position(|holds| !holds)?;
    // Best is an after-side value that no before-side choice explains.
    let (uses, onces) = (count(Role::AfterPerUse), count(Role::BeforeOnce));
    let block = &per_after_use[outer * onces * uses..][..onces * uses];
    let worst = (0..uses)
        .filter(|index| !block[*index])
        .min_by_key(|index| block[*index..].iter().step_by(uses).filter(|holds| **holds).count());
    let mut values = assignment(g, &vars, (outer * onces * uses + worst.unwrap_or(0)) * count(Role::BeforePerUse));
    values.retain(|var, _| !role(var).is_in(Roles::BEFORE));
    Some(values)
}

/// Whether some values of its variables make `formula` true. It reads no memory.
pub fn exists(g: &Graph, formula: Term) -> Exists {
    if g.is_constant(formula) {
        return if formula == Term::TRUE { Exists::Yes(Values::default()) } else { Exists::No };
    }
    let vars = g.variables(&[formula], Roles::ALL);
    if choice_bits(g, formula) <= MOST_ENUMERATED_BITS {
        let found = truth_table(g, formula, &vars, true).iter().position(|holds| *holds);
        return found.map_or(Exists::No, |index| Exists::Yes(assignment(g, &vars, index)));
    }
    if known_bits(g, formula)[0].is_ones() {
        return Exists::No;
    }
    let (mut batch, mut sampler) = (Batch::new(g, &[formula], ROWS), Sampler::new(g, &[formula]));
    for _ in 0..4 {
        sampler.fill(g, &mut batch, Roles::ALL);
        batch.run(ROWS, &|_, _, _| 0);
        if let Some(row) = batch.words(formula).iter().position(|word| *word == 1) {
            return Exists::Yes(vars.iter().map(|var| (*var, batch.get(*var, row))).collect());
        }
    }
    Exists::Unsure
}

/// The bits of `root` that are zero, and those that are one, whatever its variables are.
pub(crate) fn known_bits(g: &Graph, root: Term) -> [Bits; 2] {
    let mut known: FxHashMap<Term, [Bits; 2]> = FxHashMap::default();
    for term in g.walk(&[root], |_| true) {
        let node = g.node(term);
        let nothing = || [Bits::zero(node.width), Bits::zero(node.width)];
        let args: Vec<&[Bits; 2]> = node.args().iter().map(|arg| &known[arg]).collect();
        let both = |each: &dyn Fn(usize) -> Bits| [each(0), each(1)];
        let bits = match (node.prim, &args[..]) {
            (_, []) => g.value(term).map_or_else(nothing, |bits| [bits.not(), bits]),
            (Prim::Not, [a]) => [a[1].clone(), a[0].clone()],
            (Prim::And, [a, b]) => [a[0].or(&b[0]), a[1].and(&b[1])],
            (Prim::Or, [a, b]) => [a[0].and(&b[0]), a[1].or(&b[1])],
            (Prim::Xor, [a, b]) => both(&|one| a[0].and(&b[one]).or(&a[1].and(&b[1 - one]))),
            (Prim::Extract(low), [a]) => both(&|one| a[one].extract(low, node.width)),
            (Prim::Concat, [a, b]) => both(&|one| a[one].concat(&b[one])),
            (Prim::SignExtend, [a]) => both(&|one| a[one].resize_signed(node.width)),
            (Prim::Ite | Prim::WithNan(_) | Prim::Choice, [condition, a, b]) => {
                match condition.each_ref().map(Bits::is_ones) {
                    [true, _] => (*b).clone(),
                    [_, true] => (*a).clone(),
                    _ => both(&|one| a[one].and(&b[one])),
                }
            }
            (Prim::Eq, [a, b]) => [Bits::from_bool(!a[0].and(&b[1]).or(&a[1].and(&b[0])).is_zero()), Bits::zero(1)],
            _ => nothing(),
        };
        known.insert(term, bits);
    }
    known.remove(&root).expect("the walk ends at the root")
}
