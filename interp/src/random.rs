//! A fixed sequence of random words, so that results repeat, and the values at the edges of each width.

use laneproof_ir::Format;

#[derive(Clone, Debug, Default)]
pub struct Random(pub u64);

pub fn mix(value: u64) -> u64 {
    let value = (value ^ value >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let value = (value ^ value >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ value >> 31
}

impl Random {
    pub fn word(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        mix(self.0)
    }

    pub fn below(&mut self, bound: u64) -> u64 {
        self.word() % bound
    }

    pub fn pick<'t, T>(&mut self, items: &'t [T]) -> &'t T {
        &items[self.below(items.len() as u64) as usize]
    }
}

pub fn edge_values(width: u32) -> Vec<u64> {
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
