//! What the driver and laneproof send each other, and where objects lie in the driver's memory.
//!
//! A block is a header and then cases, in words of the machine's byte order. A case is its size in bytes, the control
//! register, the slots that the caller reads and writes, and a window for each object. A window is an address, a size
//! in bytes, and the bytes there: the object between guard bytes.

use super::caller::slot_bytes;
use crate::backend::Machine;
use laneproof_interp::{Byte, Input, Object, Observation, Value};
use laneproof_ir::{Bits, Function, Lane, Scalar};

/// The words of the header. The driver fills in those from `DONE` on.
const BYTES: usize = 0;
const FUNCTION: usize = 1;
const SLOT_BYTES: usize = 2;
const DONE: usize = 3;
const SIGNAL: usize = 4;
const ADDRESS: usize = 5;
const CODE: usize = 6;
const HEADER_BYTES: usize = 64;

const BLOCK_BYTES: usize = 16 << 20;
/// A block takes no more cases once it is this large, so that it stays in the cache.
const FULL_BYTES: usize = 128 << 10;
pub(super) const CPU_SECONDS: u64 = 2;

/// Above 4 GiB, so that a truncated address faults.
const FIRST_REGION: u64 = 0x70_0000_0000;
const REGION_BYTES: u64 = 128 << 10;
const REGION_STRIDE: u64 = 1 << 20;
const REGIONS: u64 = 64;
const GUARD_BYTES: u64 = 128;

/// The numbers that `runtime/driver.ll` refers to.
pub(super) const LAYOUT: [(&str, u64); 14] = [
    ("BYTES", BYTES as u64),
    ("FUNCTION", FUNCTION as u64),
    ("SLOT_BYTES", SLOT_BYTES as u64),
    ("DONE", DONE as u64),
    ("SIGNAL", SIGNAL as u64),
    ("ADDRESS", ADDRESS as u64),
    ("CODE", CODE as u64),
    ("HEADER_BYTES", HEADER_BYTES as u64),
    ("BLOCK_BYTES", BLOCK_BYTES as u64),
    ("CPU_SECONDS", CPU_SECONDS),
    ("FIRST_REGION", FIRST_REGION),
    ("REGION_BYTES", REGION_BYTES),
    ("REGION_STRIDE", REGION_STRIDE),
    ("END_OF_REGIONS", FIRST_REGION + REGIONS * REGION_STRIDE),
];

/// Which guard page the objects of an input touch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Edge {
    Upper,
    Lower,
}

/// The largest alignment that `function` states, which an object has to keep when it moves.
pub(crate) fn alignment(function: &Function) -> u64 {
    let of_calls = function.body.iter().flat_map(|inst| inst.arg_attrs.iter().chain([&inst.result_attrs]));
    let attrs = function.params.iter().map(|param| &param.attrs).chain([&function.result_attrs]).chain(of_calls);
    attrs
        .map(|attrs| attrs.align)
        .chain(function.body.iter().map(|inst| inst.align))
        .fold(1, u64::max)
        .min(REGION_BYTES / 2)
}

/// Whether each lane of the arguments is one value, as real code needs, and no byte is partly undef.
pub(crate) fn is_plain(input: &Input) -> bool {
    !input.is_partly_undef()
        && input.args.iter().flatten().all(|value| matches!(value, Value::Lane(Lane::Bits(_)) | Value::Pointer { .. }))
}

/// Moves each object as close to a guard page as its alignment allows. `None` if real memory cannot hold the input.
pub(crate) fn place(mut input: Input, alignment: u64, edge: Edge) -> Option<Input> {
    let fits = |object: &Object| {
        object.size <= REGION_BYTES / 2
            && object.runs().all(|(_, bytes)| bytes.iter().all(|byte| matches!(byte, Byte::Value(_))))
    };
    if !is_plain(&input) || input.objects.len() > REGIONS as usize || !input.objects.iter().all(fits) {
        return None;
    }
    for (index, object) in input.objects.iter_mut().enumerate() {
        let lowest = object.address % alignment;
        let room = if edge == Edge::Upper { REGION_BYTES - object.size - lowest } else { 0 };
        object.address = region(index) + lowest + room / alignment * alignment;
    }
    Some(input)
}

fn region(index: usize) -> u64 {
    FIRST_REGION + index as u64 * REGION_STRIDE
}

fn window(index: usize, object: &Object) -> std::ops::Range<u64> {
    let end = (object.address + object.size + GUARD_BYTES).next_multiple_of(8);
    ((object.address - GUARD_BYTES) / 8 * 8).max(region(index))..end.min(region(index) + REGION_BYTES)
}

/// Bits that look random and are the same in a replay: for guard bytes, and for the unused bits of a slot.
fn noise(key: u64) -> u64 {
    (key ^ 0x5bd1).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29).wrapping_mul(0xbf58_476d_1ce4_e5b9)
}

fn guard_byte(address: u64) -> u8 {
    (noise(address / 8) >> (address % 8 * 8)) as u8
}

/// A signal that ended the driver.
pub(super) struct Stop {
    pub signal: i32,
    pub address: u64,
    /// The bytes at `address`, after `SIGILL`.
    pub code: [u8; 8],
}

/// A changed guard byte: the object, and how far from its start.
pub(super) struct Overrun(pub usize, pub i64);

/// Writes blocks for one function, and reads them back.
pub(super) struct Block {
    big_endian: bool,
    params: Vec<Scalar>,
    results: Vec<Scalar>,
    pub bytes: Vec<u8>,
    /// Where each case starts.
    cases: Vec<usize>,
}

impl Block {
    pub fn new(machine: &'static Machine, function: &Function) -> Block {
        let params = function.params.iter().flat_map(|param| param.ty.lane_types()).collect();
        let results = function.result_type().lane_types();
        Block { big_endian: machine.big_endian, params, results, bytes: Vec::new(), cases: Vec::new() }
    }

    /// Whether the slots leave room for the largest objects.
    pub fn fits(&self) -> bool {
        self.slot_bytes() < BLOCK_BYTES / 2
    }

    fn slot_bytes(&self) -> usize {
        self.params.iter().chain(&self.results).map(|lane| slot_bytes(*lane)).sum::<usize>().next_multiple_of(8)
    }

    /// Fills the block with the first of the [placed](place) `inputs`, and returns how many it took.
    pub fn fill(&mut self, function: usize, inputs: &[Input], mut control: impl FnMut(&Input) -> u64) -> usize {
        self.cases.clear();
        self.bytes.clear();
        self.bytes.resize(HEADER_BYTES, 0);
        let slots = self.slot_bytes();
        for input in inputs {
            if self.bytes.len() > FULL_BYTES {
                break;
            }
            let start = self.bytes.len();
            self.cases.push(start);
            self.bytes.resize(start + 16 + slots, 0);
            self.put(start + 8, 8, control(input));
            self.put_arguments(start + 16, input);
            input.objects.iter().enumerate().for_each(|(index, object)| self.push_window(index, object));
            self.put(start, 8, (self.bytes.len() - start) as u64);
        }
        for (word, value) in [(BYTES, self.bytes.len()), (FUNCTION, function), (SLOT_BYTES, slots)] {
            self.put(word * 8, 8, value as u64);
        }
        self.cases.len()
    }

    fn put_arguments(&mut self, mut at: usize, input: &Input) {
        for (index, value) in input.args.iter().flatten().enumerate() {
            let (width, size) = (self.params[index].width(), slot_bytes(self.params[index]));
            match value {
                Value::Pointer { object, offset } => {
                    self.put(at, size, input.objects[*object].address.wrapping_add(*offset))
                }
                Value::Lane(Lane::Bits(bits)) if size <= 8 => {
                    // Code that trusts the bits above a narrow lane should meet some that are set.
                    let above = noise(bits.low_word() ^ (index as u64) << 32).checked_shl(width).unwrap_or(0);
                    self.put(at, size, bits.low_word() | above);
                }
                Value::Lane(Lane::Bits(bits)) => {
                    for word in 0..width.div_ceil(64) {
                        self.put(self.word_of(at, size, word as usize), 8, bits.lshr(64 * word).low_word());
                    }
                }
                Value::Lane(_) | Value::OneOf(_) => {}
            }
            at += size;
        }
    }

    fn push_window(&mut self, index: usize, object: &Object) {
        let (window, at) = (window(index, object), self.bytes.len());
        self.bytes.resize(at + 16, 0);
        self.put(at, 8, window.start);
        self.put(at + 8, 8, window.end - window.start);
        for word in window.start / 8..window.end / 8 {
            self.bytes.extend_from_slice(&noise(word).to_le_bytes());
        }
        let own = &mut self.bytes[at + 16 + (object.address - window.start) as usize..][..object.size as usize];
        own.fill(0);
        for (offset, bytes) in object.runs() {
            for (place, byte) in own.iter_mut().skip(offset as usize).zip(bytes) {
                *place = if let Byte::Value(value) = byte { *value } else { 0 };
            }
        }
    }

    /// How many cases the driver finished.
    pub fn done(&self) -> usize {
        (self.get(DONE * 8, 8) as usize).min(self.cases.len())
    }

    pub fn stop(&self) -> Option<Stop> {
        let code = std::array::from_fn(|index| self.bytes[CODE * 8 + index]);
        let signal = self.get(SIGNAL * 8, 8) as i32;
        (signal != 0).then(|| Stop { signal, address: self.get(ADDRESS * 8, 8), code })
    }

    /// What the code left in a finished case.
    pub fn observe(&self, case: usize, input: &Input) -> Result<Observation, Overrun> {
        let slots = self.cases[case] + 16;
        let mut at = slots + self.params.iter().map(|lane| slot_bytes(*lane)).sum::<usize>();
        let mut lane = |lane: &Scalar| {
            let (start, size) = (at, slot_bytes(*lane));
            at += size;
            if size <= 8 {
                return Bits::new(lane.width(), self.get(start, size));
            }
            let word = |index| Bits::new(64, self.get(self.word_of(start, size, index), 8));
            (1..size / 8).fold(word(0), |low, index| word(index).concat(&low)).resize(lane.width())
        };
        let lanes = self.results.iter().map(&mut lane).collect();
        at = slots + (at - slots).next_multiple_of(8);
        let mut objects = Vec::new();
        for (index, object) in input.objects.iter().enumerate() {
            let window = window(index, object);
            let bytes = &self.bytes[at + 16..][..(window.end - window.start) as usize];
            at += 16 + bytes.len();
            let byte = |address: u64| bytes[(address - window.start) as usize];
            let mut guards = (window.start..object.address).chain(object.address + object.size..window.end);
            if let Some(address) = guards.find(|address| byte(*address) != guard_byte(*address)) {
                return Err(Overrun(index, address.wrapping_sub(object.address) as i64));
            }
            objects.push(bytes[(object.address - window.start) as usize..][..object.size as usize].to_vec());
        }
        Ok(Observation { lanes, objects })
    }

    /// Where a wide integer keeps one of its words, counted from the least significant.
    fn word_of(&self, start: usize, size: usize, word: usize) -> usize {
        start + if self.big_endian { size - 8 - 8 * word } else { 8 * word }
    }

    fn put(&mut self, at: usize, size: usize, value: u64) {
        let ordered = if self.big_endian { value.swap_bytes() >> (64 - 8 * size) } else { value };
        self.bytes[at..at + size].copy_from_slice(&ordered.to_le_bytes()[..size]);
    }

    fn get(&self, at: usize, size: usize) -> u64 {
        let mut word = [0; 8];
        word[..size].copy_from_slice(&self.bytes[at..at + size]);
        if self.big_endian { u64::from_be_bytes(word) >> (64 - 8 * size) } else { u64::from_le_bytes(word) }
    }
}
