//! What the driver and laneproof send each other.
//!
//! A block is a header and then cases, in 64-bit words of the machine's byte order. A case is a header, the slots that
//! the caller reads and writes, the calls that are expected, and a window for each object. A call is a header, the
//! slots of its stub, and windows on what it looks at and writes. A window is a header and the bytes at an address.

use super::placement::{REGION_BYTES, REGION_STRIDE, REGIONS, first_region, window};
use super::slots::{Slots, slot_bytes};
use super::stub::Stub;
use super::symbols::Globals;
use crate::backend::Machine;
use laneproof_interp::{Byte, ExpectedCall, Input, Object, Observation, ObservedCall, Patch, Value};
use laneproof_ir::{Bits, Function, Lane, Scalar};

/// Numbers the words of each header, for this file and for the driver.
macro_rules! headers {
    ($($size:ident: $($word:ident $index:literal),*;)*) => {
        $($(const $word: usize = $index;)* const $size: usize = 8 * [$($index),*].len();)*
        const HEADERS: &[(&str, usize)] = &[$($((stringify!($word), $word),)* (stringify!($size), $size)),*];
    };
}

// The driver fills in those from `DONE` on, how many calls were made, and the callee of one that was not expected. The
// parts of a case or call are given by their offsets in it. A window's address counts from the pointer in a slot, if
// it has one.
headers! {
    HEADER_BYTES: BYTES 0, FUNCTION 1, DONE 2, SIGNAL 3, ADDRESS 4, CODE 5;
    CASE_HEADER_BYTES: CASE_CALLS 0, CASE_WINDOWS 1, CASE_END 2, CASE_CONTROL 3, CASE_CALLS_MADE 4, CASE_STRAY 5;
    CALL_HEADER_BYTES: CALL_WINDOWS 0, CALL_END 1, CALL_CALLEE 2, CALL_RETURNS 3;
    WINDOW_HEADER_BYTES: WINDOW_ADDRESS 0, WINDOW_SLOT 1, WINDOW_BYTES 2, WINDOW_LOOKS 3;
}

const NONE: u64 = u64::MAX;
/// The most bytes of one case's slots, of its calls, and of its globals.
pub(super) const PART_BYTES: usize = 8 << 20;
/// A block takes no more cases once it is this large, so that it stays in the cache.
const FULL_BYTES: usize = 128 << 10;
const BLOCK_BYTES: usize = 4 * PART_BYTES;
pub(super) const CPU_SECONDS: u64 = 2;

/// The numbers that `runtime/driver.ll` refers to.
pub(super) fn layout(machine: &Machine) -> Vec<(&'static str, u64)> {
    let others = [
        ("BLOCK_BYTES", BLOCK_BYTES as u64),
        ("CPU_SECONDS", CPU_SECONDS),
        ("FIRST_REGION", first_region(machine)),
        ("REGION_BYTES", REGION_BYTES),
        ("REGION_STRIDE", REGION_STRIDE),
        ("END_OF_REGIONS", first_region(machine) + REGIONS * REGION_STRIDE),
    ];
    HEADERS.iter().map(|(name, value)| (*name, *value as u64)).chain(others).collect()
}

/// Bits that look random and are the same in a replay: for guard bytes, and for the unused bits of a slot.
fn noise(key: u64) -> u64 {
    (key ^ 0x5bd1).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29).wrapping_mul(0xbf58_476d_1ce4_e5b9)
}

/// A signal that ended the driver.
pub(super) struct Stop {
    pub signal: i32,
    pub address: u64,
    /// The bytes at `address`, after `SIGILL`.
    pub code: [u8; 4],
}

/// A changed guard byte: the object, and how far from its start.
pub(super) struct Overrun(pub usize, pub i64);

/// Writes blocks for one function, and reads them back.
pub(super) struct Block<'p> {
    big_endian: bool,
    slots: Slots,
    stubs: Vec<(&'p Stub, Slots)>,
    globals: &'p Globals,
    pub bytes: Vec<u8>,
    /// The same, as they were sent.
    sent: Vec<u8>,
    /// Where each case starts.
    cases: Vec<usize>,
}

impl<'p> Block<'p> {
    pub fn new(machine: &Machine, function: &Function, stubs: &'p [Stub], globals: &'p Globals) -> Self {
        let slots = Slots::of(function.params.iter().map(|param| &param.ty), &function.result_type());
        let stubs = stubs.iter().map(|stub| (stub, stub.slots(function.vscale.unwrap_or(1)))).collect();
        let (bytes, sent, cases) = Default::default();
        Block { big_endian: machine.big_endian, slots, stubs, globals, bytes, sent, cases }
    }

    fn stub(&self, call: &ExpectedCall) -> Option<usize> {
        self.stubs.iter().position(|(stub, _)| stub.name == call.callee)
    }

    /// Whether there are stubs that can make these calls, and room for them.
    pub fn can_play(&self, calls: &[ExpectedCall]) -> bool {
        let bytes = |call: &ExpectedCall| {
            let slots = &self.stubs[self.stub(call)?].1;
            let is_found = |patch: &Patch| patch.from_argument.is_none_or(|(lane, _)| lane < slots.arguments.len());
            let windows = call.looks.iter().chain(&call.writes).map(|it| WINDOW_HEADER_BYTES + it.bytes.len() + 7);
            call.writes.iter().all(is_found).then(|| CALL_HEADER_BYTES + slots.bytes + windows.sum::<usize>())
        };
        calls.iter().map(bytes).sum::<Option<usize>>().is_some_and(|bytes| bytes <= PART_BYTES / 4)
    }

    /// Fills the block with the first of `cases`, each with its control register, and returns how many it took.
    pub fn fill<'c>(
        &mut self,
        function: usize,
        cases: impl Iterator<Item = (&'c Input, &'c [ExpectedCall], u64)>,
    ) -> usize {
        self.cases.clear();
        self.bytes.clear();
        self.grow(HEADER_BYTES);
        for (input, calls, control) in cases {
            if self.bytes.len() > FULL_BYTES {
                break;
            }
            let start = self.grow(CASE_HEADER_BYTES + self.slots.bytes);
            self.cases.push(start);
            self.set(start, [(CASE_CONTROL, control), (CASE_STRAY, NONE)]);
            for (index, value) in input.args.iter().flatten().enumerate() {
                let (offset, ty) = self.slots.arguments[index];
                let at = start + CASE_HEADER_BYTES + offset;
                match value {
                    Value::Pointer { object, offset } => {
                        self.put(at, slot_bytes(ty), input.objects[*object].address.wrapping_add(*offset))
                    }
                    Value::Lane(Lane::Bits(bits)) => self.put_lane(at, ty, bits, index),
                    Value::Lane(_) | Value::OneOf(_) => {}
                }
            }
            self.mark(start, CASE_CALLS);
            calls.iter().for_each(|call| self.push_call(call));
            self.mark(start, CASE_WINDOWS);
            input.objects.iter().for_each(|object| self.push_object(object));
            self.mark(start, CASE_END);
        }
        self.mark(0, BYTES);
        self.set(0, [(FUNCTION, function as u64)]);
        self.sent.clone_from(&self.bytes);
        self.cases.len()
    }

    fn push_call(&mut self, call: &ExpectedCall) {
        let number = self.stub(call).expect("it can be played");
        let slots = self.stubs[number].1.clone();
        let start = self.grow(CALL_HEADER_BYTES + slots.bytes);
        self.set(start, [(CALL_CALLEE, number as u64), (CALL_RETURNS, call.returns.into())]);
        for (index, ((offset, ty), bits)) in slots.result.iter().zip(&call.result).enumerate() {
            self.put_lane(start + CALL_HEADER_BYTES + offset, *ty, &bits.resize(ty.width()), index);
        }
        self.mark(start, CALL_WINDOWS);
        for (patch, is_look) in call.looks.iter().map(|it| (it, true)).chain(call.writes.iter().map(|it| (it, false))) {
            let Some((slot, address)) = start_of(patch, &slots) else { continue };
            let at = self.push_window(slot, address, patch.bytes.len(), is_look);
            self.bytes[at..][..patch.bytes.len()].copy_from_slice(&patch.bytes);
        }
        self.mark(start, CALL_END);
    }

    /// What a global holds at the start, or nothing for another object. `None` if it cannot be written.
    fn initial(&self, object: &Object) -> Option<&'p [u8]> {
        object.global.as_ref().map_or(Some(&[]), |name| self.globals.get(name)?.bytes.as_deref())
    }

    fn push_object(&mut self, object: &Object) {
        let (Some(initial), window) = (self.initial(object), window(object)) else { return };
        let at = self.push_window(NONE, window.start, (window.end - window.start) as usize, false);
        let [start, end] = [object.address, object.address + object.size].map(|it| at + (it - window.start) as usize);
        if object.global.is_none() {
            let words = self.bytes[at..].chunks_exact_mut(8).zip(window.start / 8..);
            words.for_each(|(bytes, word)| bytes.copy_from_slice(&noise(word).to_le_bytes()));
        }
        let own = &mut self.bytes[start..end];
        own.fill(0);
        let known = initial.len().min(own.len());
        own[..known].copy_from_slice(&initial[..known]);
        for (offset, bytes) in object.runs() {
            for (place, byte) in own.iter_mut().skip(offset as usize).zip(bytes) {
                *place = if let Byte::Value(value) = byte { *value } else { 0 };
            }
        }
    }

    /// Returns where its bytes start.
    fn push_window(&mut self, slot: u64, address: u64, bytes: usize, is_look: bool) -> usize {
        let start = self.grow(WINDOW_HEADER_BYTES + bytes.next_multiple_of(8));
        let place = [(WINDOW_ADDRESS, address), (WINDOW_SLOT, slot)];
        self.set(start, place.into_iter().chain([(WINDOW_BYTES, bytes as u64), (WINDOW_LOOKS, is_look.into())]));
        start + WINDOW_HEADER_BYTES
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

    /// What the code did in a finished case. Wrong code may have written anywhere, so no offset is read from the block.
    pub fn observe(&self, case: usize, input: &Input, calls: &[ExpectedCall]) -> Result<Observation, Overrun> {
        let start = self.cases[case];
        let lanes = self.lanes(start + CASE_HEADER_BYTES, &self.slots.result);
        let (mut seen, mut at) =
            (Observation { lanes, ..Observation::default() }, start + CASE_HEADER_BYTES + self.slots.bytes);
        let next_window = |at: &mut usize, bytes: usize| {
            *at += WINDOW_HEADER_BYTES + bytes.next_multiple_of(8);
            let first = *at - bytes.next_multiple_of(8);
            first..first + bytes
        };
        for call in calls {
            let slots = &self.stubs[self.stub(call).expect("it was played")].1;
            let lanes = self.lanes(at + CALL_HEADER_BYTES, &slots.arguments);
            at += CALL_HEADER_BYTES + slots.bytes;
            let looks = call.looks.iter().filter(|patch| start_of(patch, slots).is_some());
            let found =
                looks.map(|it| (it.address, self.bytes[next_window(&mut at, it.bytes.len())].to_vec())).collect();
            call.writes.iter().for_each(|patch| _ = next_window(&mut at, patch.bytes.len()));
            seen.calls.push(ObservedCall { callee: call.callee.clone(), lanes, seen: found });
        }
        seen.calls.truncate(self.get(start + 8 * CASE_CALLS_MADE, 8) as usize);
        let stray = self.stubs.get(self.get(start + 8 * CASE_STRAY, 8) as usize);
        seen.calls.extend(stray.map(|(stub, _)| ObservedCall { callee: stub.name.clone(), ..ObservedCall::default() }));
        for (index, object) in input.objects.iter().enumerate() {
            let (Some(_), window) = (self.initial(object), window(object)) else {
                seen.objects.push(Vec::new());
                continue;
            };
            let range = next_window(&mut at, (window.end - window.start) as usize);
            let (now, was) = (&self.bytes[range.clone()], &self.sent[range]);
            let pieces = now.chunks(64).zip(was.chunks(64)).zip((window.start..).step_by(64));
            for ((now, was), first) in pieces.filter(|((now, was), _)| now != was) {
                for address in (first..).zip(now.iter().zip(was)).filter(|(_, (now, was))| now != was).map(|it| it.0) {
                    if address.wrapping_sub(object.address) >= object.size {
                        return Err(Overrun(index, address.wrapping_sub(object.address) as i64));
                    }
                    seen.changed.push(address);
                }
            }
            seen.objects.push(now[(object.address - window.start) as usize..][..object.size as usize].to_vec());
        }
        Ok(seen)
    }

    fn put_lane(&mut self, at: usize, ty: Scalar, bits: &Bits, index: usize) {
        let size = slot_bytes(ty);
        if size <= 8 {
            // Code that trusts the bits above a narrow lane should meet some that are set.
            let above = noise(bits.low_word() ^ (index as u64) << 32).checked_shl(ty.width()).unwrap_or(0);
            return self.put(at, size, bits.low_word() | above);
        }
        for word in 0..ty.width().div_ceil(64) {
            self.put(self.word_of(at, size, word as usize), 8, bits.lshr(64 * word).low_word());
        }
    }

    fn lanes(&self, slots: usize, lanes: &[(usize, Scalar)]) -> Vec<Bits> {
        let lane = |(offset, ty): &(usize, Scalar)| {
            let (start, size) = (slots + offset, slot_bytes(*ty));
            if size <= 8 {
                return Bits::new(ty.width(), self.get(start, size));
            }
            let word = |index| Bits::new(64, self.get(self.word_of(start, size, index), 8));
            (1..size / 8).fold(word(0), |low, index| word(index).concat(&low)).resize(ty.width())
        };
        lanes.iter().map(lane).collect()
    }

    /// Where a wide integer keeps one of its words, counted from the least significant.
    fn word_of(&self, start: usize, size: usize, word: usize) -> usize {
        start + if self.big_endian { size - 8 - 8 * word } else { 8 * word }
    }

    /// Adds zeros, and returns where they start.
    fn grow(&mut self, bytes: usize) -> usize {
        self.bytes.resize(self.bytes.len() + bytes, 0);
        self.bytes.len() - bytes
    }

    fn set(&mut self, header: usize, words: impl IntoIterator<Item = (usize, u64)>) {
        words.into_iter().for_each(|(word, value)| self.put(header + 8 * word, 8, value));
    }

    /// Notes in a header how far the block now reaches.
    fn mark(&mut self, header: usize, word: usize) {
        self.set(header, [(word, (self.bytes.len() - header) as u64)]);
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

/// The slot and the address of a window on `patch`. `None` if its argument is not recorded.
fn start_of(patch: &Patch, slots: &Slots) -> Option<(u64, u64)> {
    match patch.from_argument {
        Some((lane, offset)) => Some((slots.arguments.get(lane)?.0 as u64, offset)),
        None => Some((NONE, patch.address)),
    }
}
