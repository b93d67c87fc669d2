//! Fills batches with values that favour the edges. The sequence is fixed, so results repeat.

use super::Problem;
use crate::Input;
use crate::random::{Random, edge_values, mix};
use crate::world::{Entries, Kind, Table, World};
use laneproof_ir::{Bits, word_mask};
use laneproof_term::{Batch, Graph, Prim, Rewrites, Roles, Tables, Term, key_of};
use rustc_hash::FxHashMap;
use std::cell::RefCell;

const OBJECT_SPACING: u64 = 0x2000;
const OBJECT_REACH: u64 = 0x800;
/// Any of these, at the top of a float of any format, make a number of ordinary size.
const ORDINARY_BYTES: [u64; 4] = [0x3f, 0x40, 0xbf, 0xc0];

/// Whether all floats of the row are ordinary, so that sums round and no fast-math flag makes poison.
fn is_ordinary(row: usize) -> bool {
    row % 16 == 4
}

/// In such a row, memory holds small numbers that tie, and the low byte of many is undef.
const TIED_ROW: usize = 15;

pub struct Sampler {
    pub(crate) random: Random,
    /// The edge values of each width, with the constants of the terms at hand.
    edges: FxHashMap<u32, Vec<u64>>,
}

impl Sampler {
    pub fn new(g: &Graph, roots: &[Term]) -> Sampler {
        let mut edges: FxHashMap<u32, Vec<u64>> = FxHashMap::default();
        for bits in g.walk(roots, |_| true).into_iter().filter_map(|term| g.value(term)) {
            let list = edges.entry(bits.width()).or_insert_with(|| edge_values(bits.width()));
            list.extend([0, 0, 1, u64::MAX].map(|step| bits.low_word().wrapping_add(step)));
        }
        Sampler { random: Random::default(), edges }
    }

    pub fn next_word(&mut self) -> u64 {
        self.random.word()
    }

    pub(super) fn word(&mut self, width: u32) -> u64 {
        let (dice, random) = (self.next_word(), self.next_word());
        let edges = self.edges.entry(width).or_insert_with(|| edge_values(width));
        word_mask(width) & if width == 1 || dice % 3 == 0 { random } else { edges[random as usize % edges.len()] }
    }

    /// Sets the variables that have one of `roles`, in every row. Some repeat an earlier one, and in some rows most
    /// do, since compares turn on equal values.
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
                let repeats = width > 1 && !others.is_empty() && dice % 4 < if row % 8 < 5 { 1 } else { 3 };
                *word = if is_ordinary(row) && [16, 32, 64].contains(&width) {
                    ORDINARY_BYTES[dice % 4] << (width - 8) | self.next_word() & word_mask(width - 8)
                } else if repeats {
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
        self.fill_world(&problem.graph, &problem.world, batch);
    }

    pub(super) fn fill_world(&mut self, g: &Graph, world: &World, batch: &mut Batch) {
        self.fill(g, batch, Roles::ALL);
        for returns in world.return_flags() {
            batch
                .words_mut(returns)
                .into_iter()
                .flatten()
                .for_each(|word| *word = u64::from(self.random.below(16) > 0));
        }
        for argument in world.sources() {
            for (flag, rarity) in
                [(argument.undef, 3), (argument.poison, 8)].into_iter().filter(|(flag, _)| g.var(*flag).is_some())
            {
                for (row, word) in batch.words_mut(flag).into_iter().flatten().enumerate() {
                    *word = u64::from(row % 2 == 1 && self.next_word().is_multiple_of(rarity));
                }
            }
        }
        let mut next = OBJECT_SPACING;
        for (_, root) in world.roots.bounded().into_iter().filter(|(_, root)| g.var(root.address).is_some()) {
            let declared = root.name.as_ref().and_then(|name| world.variable(name));
            let size = declared.map(|(variable, layout)| layout.stride(&variable.ty)).or(g.as_word(root.above));
            for row in 0..batch.rows() {
                let is_shared = row % 4 == 3 && root.kind == Kind::Given;
                let (middle, shift) = if is_shared { (OBJECT_SPACING, self.random.below(2) * 16) } else { (next, 0) };
                let above = size.unwrap_or(0).max(OBJECT_REACH) - shift;
                for (var, value) in
                    [(root.below, OBJECT_REACH + shift), (root.above, above), (root.address, middle + shift)]
                {
                    g.var(var).inspect(|_| batch.set(var, row, &Bits::new(g.width(var), value)));
                }
            }
            next = next.wrapping_add(size.unwrap_or(0).min(1 << 40).next_multiple_of(OBJECT_SPACING) + OBJECT_SPACING);
        }
    }

    /// As [`Sampler::fill_inputs`], with many lanes undef and none poison: where guesses at choices matter.
    pub fn fill_undefined_inputs(&mut self, problem: &Problem, batch: &mut Batch) {
        self.fill_inputs(problem, batch);
        for argument in problem.world.sources() {
            for (flag, is_set) in [(argument.undef, true), (argument.poison, false)] {
                let column = batch.words_mut(flag).filter(|_| problem.graph.var(flag).is_some());
                column.unwrap_or_default().fill_with(|| u64::from(is_set && self.next_word().is_multiple_of(3)));
            }
        }
    }

    pub(super) fn tables(world: &World) -> impl Fn(usize, u32, u64) -> u64 + use<> {
        let tables = world.tables();
        move |row, number, key| {
            let random = mix(key ^ (row as u64) << 32 ^ u64::from(number) << 48);
            match tables[number as usize] {
                Table::Cells { .. } if is_ordinary(row) => ORDINARY_BYTES[random as usize % 4],
                Table::Cells { .. } if row % 16 == TIED_ROW => match key % (1 << (row / 16 % 4)) {
                    0 => random & 3 | (random >> 8 & 3) << 10 | u64::from((random >> 16).is_multiple_of(3)) << 8,
                    _ => 0,
                },
                Table::Cells { .. } | Table::Observed => {
                    let edge = [0, 0, 0x80, 0xff][(random >> 9 & 3) as usize];
                    let hole =
                        if row % 8 == 7 && (random >> 16).is_multiple_of(8) { 0x100 << (random >> 32 & 1) } else { 0 };
                    (if random >> 8 & 1 == 0 { random & 0xff } else { edge }) | hole | (random >> 40 & 0xff) << 10
                }
                Table::Bounds { .. } => OBJECT_REACH,
                Table::Allocated { .. } => 1,
                Table::Freed { .. } => 0,
                Table::Function(..) => random,
            }
        }
    }

    /// The input in a row of a batch that [`Sampler::fill_inputs`] filled.
    pub fn input(problem: &Problem, batch: &mut Batch, row: usize) -> Input {
        Sampler::input_under(problem, batch, row, &problem.sampled_tables(), None)
    }

    /// `partly` is as for [`Problem::input`].
    pub(super) fn input_under(
        problem: &Problem,
        batch: &mut Batch,
        row: usize,
        tables: Tables,
        partly: Option<Term>,
    ) -> Input {
        let (g, entries) = (&problem.graph, RefCell::new(Entries::new()));
        batch.run(row + 1, &|at, table, key| {
            let entry = tables(at, table, key);
            entries.borrow_mut().extend((at == row).then(|| ((table, key), (Bits::new(64, key), entry))));
            entry
        });
        let done = RefCell::new(Rewrites::default());
        let value = |term| {
            let constant = g.rewrite(term, Roles::ALL, &mut done.borrow_mut(), |term, node, args| match node.prim {
                Prim::Var(_) => Some(batch.try_get(term, row).map_or(g.like(term, 0), |bits| g.constant(&bits))),
                Prim::Table(table) => Some(g.word(node.width, tables(row, table, key_of(&g.value(args[0])?)))),
                _ => None,
            });
            g.value(constant).expect("no variable is left")
        };
        problem.input(&value, &entries.into_inner(), partly)
    }
}

impl Problem {
    /// The entries that sampled rows have in the tables.
    pub fn sampled_tables(&self) -> impl Fn(usize, u32, u64) -> u64 + use<> {
        Sampler::tables(&self.world)
    }
}
