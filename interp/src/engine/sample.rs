//! Fills batches with values that favour the edges. The sequence is fixed, so results repeat.

use super::Problem;
use crate::Input;
use crate::term::{Batch, Graph, Roles, Term};
use laneproof_ir::{Bits, Format, word_mask};
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::collections::BTreeMap;

const OBJECT_SPACING: u64 = 0x2000;
const OBJECT_REACH: u64 = 0x800;

pub struct Sampler {
    pub(crate) state: u64,
    /// The edge values of each width, with the constants of the terms at hand.
    edges: FxHashMap<u32, Vec<u64>>,
}

fn mix(value: u64) -> u64 {
    let value = (value ^ value >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let value = (value ^ value >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ value >> 31
}

fn edge_values(width: u32) -> Vec<u64> {
    let top = 1 << (width.min(64) - 1);
    let mut edges = vec![0, 1, 2, 3, u64::MAX, top, top - 1, width.into()];
    for format in Format::ALL.into_iter().filter(|format| format.width() == width) {
        let special = [
            format.infinity(),
            format.infinity() - 1,
            format.infinity() | 1,
            format.quiet_nan(),
            format.quiet_nan() | 5,
        ];
        let tiny_root = (format.bias() as u64 / 2 - 1) << format.fraction_bits();
        let sizes = special
            .into_iter()
            // The last two have a denormal difference and square.
            .chain([format.min_normal(), 1, 0, format.min_normal() * 3 / 2, tiny_root])
            .chain([1.0, 2.0, 3.0, 0.5].map(|value| format.round(value)));
        edges.extend(sizes.flat_map(|size| [size, size | top]));
    }
    edges
}

impl Sampler {
    pub fn new(g: &Graph, roots: &[Term]) -> Sampler {
        let mut edges: FxHashMap<u32, Vec<u64>> = FxHashMap::default();
        for bits in g.walk(roots, |_| true).into_iter().filter_map(|term| g.value(term)) {
            let list = edges.entry(bits.width()).or_insert_with(|| edge_values(bits.width()));
            list.extend([0, 0, 1, u64::MAX].map(|step| bits.low_word().wrapping_add(step)));
        }
        Sampler { state: 0, edges }
    }

    pub fn next_word(&mut self) -> u64 {
        self.state = self.state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        mix(self.state)
    }

    fn word(&mut self, width: u32) -> u64 {
        let (dice, random) = (self.next_word(), self.next_word());
        let edges = self.edges.entry(width).or_insert_with(|| edge_values(width));
        word_mask(width) & if width == 1 || dice % 3 == 0 { random } else { edges[random as usize % edges.len()] }
    }

    /// Sets the variables that have one of `roles`, in every row. Some repeat the one before, since compares turn on
    /// equal values.
    pub fn fill(&mut self, g: &Graph, batch: &mut Batch, roles: Roles) {
        let mut earlier: FxHashMap<u32, Vec<Vec<u64>>> = FxHashMap::default();
        for var in batch.variables().to_vec().into_iter().filter(|var| g.reads(*var, roles)) {
            let width = g.width(var);
            let Some(column) = batch.words_mut(var) else {
                for row in 0..batch.rows() {
                    let small = Bits::signed(width, self.word(64) as i64);
                    batch.set(var, row, &if row % 2 == 0 { small } else { Bits::from_words(width, || self.word(64)) });
                }
                continue;
            };
            let others = earlier.entry(width).or_default();
            for (row, word) in column.iter_mut().enumerate() {
                let dice = self.next_word() as usize;
                let repeats = width > 1 && !others.is_empty() && dice.is_multiple_of(4);
                *word = if repeats {
                    others[others.len() - 1 - (dice >> 8) % others.len().min(8)][row]
                } else {
                    self.word(width)
                };
            }
            others.push(column.to_vec());
        }
    }

    /// Sets the inputs and the after side's choices. Pointers point into objects, and few lanes are undef or poison.
    pub fn fill_inputs(&mut self, problem: &Problem, batch: &mut Batch) {
        let g = &problem.graph;
        self.fill(g, batch, Roles::ALL);
        for argument in problem.world.args.iter().flatten() {
            for (flag, rarity) in
                [(argument.undef, 3), (argument.poison, 8)].into_iter().filter(|(flag, _)| g.var(*flag).is_some())
            {
                for (row, word) in batch.words_mut(flag).into_iter().flatten().enumerate() {
                    *word = u64::from(row % 2 == 1 && self.next_word().is_multiple_of(rarity));
                }
            }
        }
        for (index, extent) in (1..).zip(&problem.world.extents) {
            let [below, above] = [extent.below, extent.above].map(|size| g.variables(&[size], Roles::ALL));
            for row in 0..batch.rows() {
                let (object, shift) = if row % 4 < 3 { (index, 0) } else { (1, self.next_word() % 2 * 16) };
                let values = [
                    (&below, OBJECT_REACH + shift),
                    (&above, OBJECT_REACH - shift),
                    (&vec![extent.address], object * OBJECT_SPACING + shift),
                ];
                for (var, value) in
                    values.into_iter().flat_map(|(vars, value)| vars.iter().map(move |var| (*var, value)))
                {
                    batch.set(var, row, &Bits::new(g.width(var), value));
                }
            }
        }
    }

    /// As [`Sampler::fill_inputs`], with many lanes undef and none poison: where guesses at choices matter.
    pub fn fill_undefined_inputs(&mut self, problem: &Problem, batch: &mut Batch) {
        self.fill_inputs(problem, batch);
        for argument in problem.world.args.iter().flatten() {
            for (flag, is_set) in [(argument.undef, true), (argument.poison, false)] {
                let column = batch.words_mut(flag).filter(|_| problem.graph.var(flag).is_some());
                column.unwrap_or_default().fill_with(|| u64::from(is_set && self.next_word().is_multiple_of(3)));
            }
        }
    }

    /// The cell that a sampled row has at `address`.
    pub fn cell(row: usize, address: u64) -> u64 {
        let random = mix(address ^ (row as u64) << 32);
        let byte = if random >> 8 & 1 == 0 { random & 0xff } else { [0, 0, 0x80, 0xff][(random >> 9 & 3) as usize] };
        byte | if row % 8 == 7 && (random >> 16).is_multiple_of(8) { 0x100 << (random >> 32 & 1) } else { 0 }
    }

    /// The input in a row of a batch that [`Sampler::fill_inputs`] filled.
    pub fn input(problem: &Problem, batch: &mut Batch, row: usize) -> Input {
        let cells = RefCell::new(BTreeMap::new());
        batch.run(row + 1, &|at, _, address| {
            let cell = Sampler::cell(at, address);
            cells.borrow_mut().extend((at == row).then_some((address, cell)));
            cell
        });
        let value = |var| batch.try_get(var, row).unwrap_or_else(|| Bits::zero(problem.graph.width(var)));
        problem.input(&value, &cells.into_inner())
    }
}
