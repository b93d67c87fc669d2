//! Evaluates terms on many rows at once, one column of words per term.

use crate::{FloatOp, Graph, Node, Prim, Rounding, Term, scalar};
use laneproof_ir::{Bits, Format, word_mask};
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::hash::BuildHasher;

/// The entry that a row has in a table under the [`key_of`] some bits.
pub type Tables<'t> = &'t dyn Fn(usize, u32, u64) -> u64;

/// The bits themselves if they fit in a word, else their hash.
pub fn key_of(bits: &Bits) -> u64 {
    if bits.width() <= 64 { bits.low_word() } else { FxBuildHasher.hash_one(bits) }
}

/// A term's place: a column of `words`, or of `wide` if it has more than 64 bits.
#[derive(Clone, Copy)]
struct Column {
    index: usize,
    width: u32,
}

struct Step {
    prim: Prim,
    result: Column,
    args: [Column; 3],
    /// If set, an `Eq` tells whether its operand is this NaN. A `WithNan` gives its first operand, but for a NaN the
    /// first NaN of the other two, or else this one.
    nan: Option<u64>,
}

pub struct Batch {
    rows: usize,
    columns: FxHashMap<Term, Column>,
    variables: Vec<Term>,
    steps: Vec<Step>,
    words: Vec<u64>,
    wide: Vec<Bits>,
}

impl Batch {
    /// Prepares to evaluate `roots` on up to `rows` rows. Variables start as zero.
    pub fn new(graph: &Graph, roots: &[Term], rows: usize) -> Batch {
        let order = graph.walk_as(roots, |_| true, |term| as_evaluated(graph, term).0);
        let mut last_use: FxHashMap<Term, usize> = FxHashMap::default();
        for (place, term) in order.iter().enumerate() {
            last_use.extend(as_evaluated(graph, *term).0.args().iter().map(|arg| (*arg, place)));
        }
        last_use.extend(roots.iter().map(|root| (*root, usize::MAX)));
        let (columns, variables, steps) = Default::default();
        let mut batch = Batch { rows, columns, variables, steps, words: Vec::new(), wide: Vec::new() };
        // Reusing the columns of dead terms keeps the working set in the cache.
        let mut free = Vec::new();
        for (place, term) in order.into_iter().enumerate() {
            let (node, nan) = as_evaluated(graph, term);
            let reused = if node.width <= 64 && !node.args().is_empty() { free.pop() } else { None };
            let result = match reused {
                Some(index) => Column { index, width: node.width },
                None => batch.allocate(graph.value(term).unwrap_or_else(|| Bits::zero(node.width))),
            };
            batch.columns.insert(term, result);
            batch.variables.extend(graph.var(term).map(|_| term));
            if let Some(last) = node.args().len().checked_sub(1) {
                let args = [0, 1, 2].map(|index| batch.columns[&node.args()[index.min(last)]]);
                batch.steps.push(Step { prim: node.prim, result, args, nan });
            }
            for arg in node.args().iter().filter(|arg| !graph.node(**arg).args().is_empty() && graph.width(**arg) <= 64)
            {
                if last_use.get(arg) == Some(&place) {
                    last_use.remove(arg);
                    free.extend(batch.columns.remove(arg).map(|column| column.index));
                }
            }
        }
        batch
    }

    fn allocate(&mut self, fill: Bits) -> Column {
        let width = fill.width();
        let index = if width <= 64 { self.words.len() } else { self.wide.len() };
        if width <= 64 {
            self.words.resize(index + self.rows, fill.low_word());
        } else {
            self.wide.resize(index + self.rows, fill);
        }
        Column { index, width }
    }

    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The work of one row.
    pub fn steps(&self) -> usize {
        self.steps.len()
    }

    pub fn variables(&self) -> &[Term] {
        &self.variables
    }

    /// The column of a root or variable of at most 64 bits. Words written to it must fit its width.
    pub fn words_mut(&mut self, term: Term) -> Option<&mut [u64]> {
        let column = self.columns.get(&term).filter(|column| column.width <= 64)?;
        Some(&mut self.words[column.index..][..self.rows])
    }

    /// The column of a root of at most 64 bits.
    pub fn words(&self, term: Term) -> &[u64] {
        &self.words[self.columns[&term].index..][..self.rows]
    }

    /// Sets a variable, if the roots read it.
    pub fn set(&mut self, var: Term, row: usize, value: &Bits) {
        if let Some(column) = self.columns.get(&var) {
            self.write(*column, row, value.clone());
        }
    }

    /// The value of a root or variable.
    pub fn get(&self, term: Term, row: usize) -> Bits {
        self.read(self.columns[&term], row)
    }

    /// The value of a variable, if the roots read it.
    pub fn try_get(&self, var: Term, row: usize) -> Option<Bits> {
        self.columns.get(&var).map(|column| self.read(*column, row))
    }

    fn read(&self, column: Column, row: usize) -> Bits {
        let at = column.index + row;
        if column.width <= 64 { Bits::new(column.width, self.words[at]) } else { self.wide[at].clone() }
    }

    fn write(&mut self, column: Column, row: usize, value: Bits) {
        debug_assert_eq!(column.width, value.width());
        let at = column.index + row;
        if column.width <= 64 { self.words[at] = value.low_word() } else { self.wide[at] = value }
    }

    /// Evaluates the first `rows` rows.
    pub fn run(&mut self, rows: usize, tables: Tables) {
        for index in 0..self.steps.len() {
            crate::limit::spend(1);
            let Step { prim, result, args, nan } = self.steps[index];
            if let Prim::Table(table) = prim {
                for row in 0..rows {
                    let entry = tables(row, table, key_of(&self.read(args[0], row)));
                    self.words[result.index + row] = entry & word_mask(result.width);
                }
                continue;
            }
            if result.width <= 64 && args.iter().all(|arg| arg.width <= 64) {
                let (below, rest) = self.words.split_at_mut(result.index);
                let (out, above) = rest.split_at_mut(self.rows);
                let columns = args.map(|arg| match arg.index.checked_sub(result.index + self.rows) {
                    Some(index) => &above[index..][..rows],
                    None => &below[arg.index..][..rows],
                });
                if kernel(prim, [result.width, args[0].width, args[1].width], &mut out[..rows], columns, nan) {
                    continue;
                }
            }
            for row in 0..rows {
                let [a, b, c] = args.map(|arg| self.read(arg, row));
                self.write(result, row, scalar::evaluate(prim, result.width, [&a, &b, &c]));
            }
        }
    }
}

/// The node to evaluate for `term`, and the NaN that it looks for, if any. Where the CPU does an operation, one look
/// at its result is cheaper than the dozen steps that tell from its operands whether it gives a NaN.
fn as_evaluated(graph: &Graph, term: Term) -> (Node, Option<u64>) {
    use FloatOp::*;
    let node = graph.node(term);
    if let (Prim::WithNan(_), [_, nan, number]) = (node.prim, node.operands)
        && let Some(([a, b], default)) = graph.as_first_nan(nan)
    {
        return (Node { operands: [number, a, b], ..node }, Some(default));
    }
    match graph.tested_for_nan(term).map(|float| (float, graph.node(float).prim)) {
        Some((
            float,
            Prim::Float(Add | Mul | Div | Fma, format @ (Format::Single | Format::Double), Rounding::NearestEven),
        )) => (Node { prim: Prim::Eq, operands: [float; 3], arity: 1, ..node }, Some(format.quiet_nan())),
        _ => (node, None),
    }
}

/// Runs one primitive down its columns with the CPU's vector instructions, or returns false if it has no such form.
#[multiversion::multiversion(targets("x86_64+avx512f+avx512dq+avx512vl+avx512bw+avx2+fma", "x86_64+avx2+fma"))]
fn kernel(prim: Prim, widths: [u32; 3], out: &mut [u64], columns: [&[u64]; 3], nan: Option<u64>) -> bool {
    let [width, first_width, second_width] = widths;
    let (mask, spare) = (word_mask(width), 64 - first_width);
    let signed = |word: u64| (word << spare) as i64 >> spare;
    macro_rules! each {
        (|$a:pat_param, $b:pat_param, $c:pat_param| $value:expr) => {
            for (((out, &$a), &$b), &$c) in out.iter_mut().zip(columns[0]).zip(columns[1]).zip(columns[2]) {
                *out = $value;
            }
        };
    }
    macro_rules! host {
        ($op:expr, $read:expr, $write:expr) => {
            match $op {
                FloatOp::Add => each!(|a, b, _| $write($read(a) + $read(b))),
                FloatOp::Mul => each!(|a, b, _| $write($read(a) * $read(b))),
                FloatOp::Div => each!(|a, b, _| $write($read(a) / $read(b))),
                FloatOp::Sqrt => each!(|a, _, _| $write($read(a).sqrt())),
                FloatOp::Fma if width >= 32 => each!(|a, b, c| $write($read(a).mul_add($read(b), $read(c)))),
                _ => return false,
            }
        };
    }
    // The upper half of each word is a zero, and stays one. Computing it too saves packing the lower halves.
    macro_rules! each_half {
        (|$a:pat_param, $b:pat_param, $c:pat_param| $value:expr) => {{
            let [xs, ys, zs] = columns.map(bytemuck::cast_slice::<u64, f32>);
            for (((out, &$a), &$b), &$c) in bytemuck::cast_slice_mut::<u64, u32>(out).iter_mut().zip(xs).zip(ys).zip(zs)
            {
                *out = $value;
            }
            return true;
        }};
    }
    let single = |value: f32| if value.is_nan() { 0x7fc0_0000 } else { value.to_bits() };
    match (prim, nan) {
        (Prim::Float(FloatOp::Add, Format::Single, Rounding::NearestEven), _) => each_half!(|a, b, _| single(a + b)),
        (Prim::Float(FloatOp::Mul, Format::Single, Rounding::NearestEven), _) => each_half!(|a, b, _| single(a * b)),
        (Prim::WithNan(Format::Single), Some(default)) => each_half!(|number, a, b| {
            let first = if a.is_nan() { a } else { b };
            let nan = if first.is_nan() { first.to_bits() | 0x40_0000 } else { default as u32 };
            if number.is_nan() { nan } else { number.to_bits() }
        }),
        _ => {}
    }
    if let (Prim::WithNan(format), Some(default)) = (prim, nan) {
        let (size, infinity, quiet) = (mask >> 1, format.infinity() as i64, format.quiet_bit());
        let is_nan = |word: u64| (word & size) as i64 > infinity;
        each!(|number, a, b| {
            let first = if is_nan(a) { a } else { b };
            let nan = if is_nan(first) { first | quiet } else { default };
            if is_nan(number) { nan } else { number }
        });
        return true;
    }
    if let Some(nan) = nan {
        each!(|a, _, _| u64::from(a == nan));
        return true;
    }
    match prim {
        Prim::Not => each!(|a, _, _| !a & mask),
        Prim::And => each!(|a, b, _| a & b),
        Prim::Or => each!(|a, b, _| a | b),
        Prim::Xor => each!(|a, b, _| a ^ b),
        Prim::Add => each!(|a, b, _| a.wrapping_add(b) & mask),
        Prim::Sub => each!(|a, b, _| a.wrapping_sub(b) & mask),
        Prim::Mul => each!(|a, b, _| a.wrapping_mul(b) & mask),
        Prim::UDiv => each!(|a, b, _| a.checked_div(b).unwrap_or(mask)),
        Prim::URem => each!(|a, b, _| a.checked_rem(b).unwrap_or(a)),
        Prim::Shl => each!(|a, b, _| if b < 64 { (a << b) & mask } else { 0 }),
        Prim::LShr => each!(|a, b, _| if b < 64 { a >> b } else { 0 }),
        Prim::AShr => each!(|a, b, _| (signed(a) >> b.min(63)) as u64 & mask),
        Prim::Eq => each!(|a, b, _| u64::from(a == b)),
        Prim::Ult => each!(|a, b, _| u64::from(a < b)),
        Prim::Slt => each!(|a, b, _| u64::from(signed(a) < signed(b))),
        Prim::Ite | Prim::WithNan(_) | Prim::Choice => each!(|a, b, c| if a != 0 { b } else { c }),
        Prim::Extract(low) => each!(|a, _, _| (a >> low) & mask),
        Prim::Concat => each!(|a, b, _| a << second_width | b),
        Prim::SignExtend => each!(|a, _, _| signed(a) as u64 & mask),
        Prim::Float(op, Format::Single, Rounding::NearestEven) => {
            host!(op, |word: u64| f32::from_bits(word as u32), |value| u64::from(single(value)))
        }
        Prim::Float(op, Format::Double, Rounding::NearestEven) => {
            let write = |value: f64| if value.is_nan() { 0x7ff8 << 48 } else { value.to_bits() };
            host!(op, f64::from_bits, write)
        }
        // Float has more than twice the precision of half, so rounding twice is harmless for all but fma.
        Prim::Float(op, Format::Half, Rounding::NearestEven) => {
            let write =
                |value: f32| if value.is_nan() { 0x7e00 } else { u64::from(half::f16::from_f32(value).to_bits()) };
            host!(op, |word: u64| half::f16::from_bits(word as u16).to_f32(), write)
        }
        _ => return false,
    }
    true
}
