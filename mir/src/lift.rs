//! What selected instructions in SSA form share: registers and their parts, flags, copies, objects and accesses.
//!
//! No value is undef, since arbitrary bits are frozen where they arise. So all steps of an instruction see one reading
//! of its operands. Only those of an [undefined] register may differ from one operand to the next.

mod assembly;
mod shared;
mod undefined;

pub use shared::read;

use crate::address;
use crate::frame::Frame;
use crate::registers::Span;
use crate::text::access::accesses;
use crate::text::syntax::{Statement, Word};
use laneproof_ir::formula::{Builder, number};
use laneproof_ir::{Bits, Error, Flags, Inst, Op, Operand, Position, Result, Scalar, Type};
use rustc_hash::{FxHashMap, FxHashSet};

/// The bits of the widest register.
const WIDEST: u32 = 2048;

/// The registers of selected code.
pub struct Classes {
    /// The bits of a virtual register of this class.
    pub width: fn(&str) -> Option<u32>,
    /// The first bit and the width of the subregister with this name, in a register of so many bits.
    pub subregister: fn(&str, u32) -> Option<(u32, u32)>,
    /// The files that an instruction may change with no result that says how, such as the flags.
    pub flags: &'static [&'static str],
    /// The starts of the names of two classes. A copy from the first to the second is always an instruction, which
    /// clears what lies above its result.
    pub clearing_copies: &'static [(&'static str, &'static str)],
}

/// What fills a register above a narrower value.
#[derive(Clone, Copy, PartialEq)]
pub enum Rest {
    Zeros,
    Arbitrary,
}

/// The selected instructions of one set.
pub trait Instructions<'f, 't> {
    fn lifter(&mut self) -> &mut Lifter<'f, 't>;

    /// Any instruction but a branch, a return, or one that all sets have.
    fn instruction(&mut self, statement: &Statement<'t>) -> Result<()>;

    /// Whether a conditional branch is taken, as an `i1`.
    fn condition(&mut self, branch: &Statement<'t>) -> Result<Operand>;

    /// What a return does before it leaves, as a tail call does.
    fn leave(&mut self, _exit: &Statement<'t>) -> Result<()> {
        Ok(())
    }

    /// What a copy of `word` leaves in a place of `width` bits.
    fn copied(&mut self, word: &Word<'t>, width: u32) -> Result<Operand> {
        self.lifter().fitted(word, width)
    }

    /// Whether an operand that names an undefined register is known to read zeros.
    fn reads_zeros(&self, _word: &Word) -> bool {
        false
    }

    /// Whether the instruction clears what lies above its result in the largest register that holds it.
    /// `SUBREG_TO_REG` counts on that, and gets arbitrary bits otherwise.
    fn clears_above(&self, _statement: &Statement<'t>) -> bool {
        false
    }
}

pub struct Lifter<'f, 't> {
    pub frame: &'f mut Frame,
    classes: &'static Classes,
    values: FxHashMap<&'t str, Operand>,
    /// The class of each virtual register.
    class_of: FxHashMap<&'t str, &'t str>,
    /// The registers that have zeros above them.
    clean: FxHashSet<&'t str>,
    clean_physical: Vec<&'t str>,
    /// The physical registers that the instruction being read has set.
    written: Vec<Span>,
    /// The first register that it defines.
    defining: &'t str,
    /// The undefined bits that an operand sees anew.
    rereads: FxHashMap<Position, Bits>,
    /// What those operands have seen, since all steps of an instruction see the same.
    seen: FxHashMap<Position, Operand>,
}

impl<'f, 't> Lifter<'f, 't> {
    pub fn new(frame: &'f mut Frame, classes: &'static Classes) -> Self {
        let (values, class_of, clean, clean_physical, written, rereads, seen) = Default::default();
        Lifter { frame, classes, values, class_of, clean, clean_physical, written, defining: "", rereads, seen }
    }

    pub fn builder(&mut self) -> &mut Builder {
        &mut self.frame.builder
    }

    pub fn width(&self, value: &Operand) -> u32 {
        self.frame.builder.ty(value).width()
    }

    pub fn is_defining(&self, name: &str) -> bool {
        self.defining == name
    }

    /// The bits of a whole register: by its name if it is physical, else by its class.
    pub fn size(&self, word: &Word) -> Result<u32> {
        let register = word.expect_register()?;
        let size = match self.values.get(register.name) {
            _ if register.is_physical() => (self.frame.set.span)(register.name).map(|span| span.width),
            Some(value) => Some(self.width(value)),
            None => (self.classes.width)(register.class),
        };
        let refused = || Error::unsupported(word.at, format!("the register {}", word.text));
        size.filter(|size| (1..=WIDEST).contains(size)).ok_or_else(refused)
    }

    /// The first bit and the width of a subregister.
    fn part(&self, word: &Word, name: &str, size: u32) -> Result<(u32, u32)> {
        let part = (self.classes.subregister)(name, size).filter(|(low, width)| low + width <= size);
        part.ok_or_else(|| Error::unsupported(word.at, format!("the subregister {name} of {size} bits")))
    }

    /// A whole register, or the subregister that the operand names.
    pub fn register(&mut self, word: &Word) -> Result<Operand> {
        let register = word.expect_register()?;
        let whole = match self.values.get(register.name) {
            _ if word.is_undef => self.size(word).and_then(|size| self.builder().garbage(size))?,
            Some(value) => self.seen_by(word, value.clone())?,
            None if register.name == "$noreg" => number(&Type::int(64), 0),
            None if (self.frame.set.is_zero)(register.name) => number(&Type::int(self.size(word)?), 0),
            None if register.is_physical() => self.frame.read_register(register.name, &Type::int(self.size(word)?))?,
            None => return Err(Error::invalid(word.at, format!("{} is not defined before this use", register.name))),
        };
        if register.subregister.is_empty() {
            return Ok(whole);
        }
        let (low, width) = self.part(word, register.subregister, self.width(&whole))?;
        self.builder().slice(&whole, low, &Type::int(width))
    }

    /// The bits from `low` on of a register, an immediate, or the address of an object without `target-flags`.
    pub fn source(&mut self, word: &Word, low: u32, ty: &Type) -> Result<Operand> {
        let value = match (word.number(), word.reference()) {
            (Ok(immediate), _) => number(&Type::int(64), immediate),
            (_, Some(reference)) if reference.flags.is_empty() => self.address_of(word)?,
            _ => self.register(word)?,
        };
        self.builder().slice(&value, low, ty)
    }

    /// The address that an operand names, with its offset. The caller looks at its `target-flags`.
    pub fn address_of(&mut self, word: &Word) -> Result<Operand> {
        let (pointer, reference) = self.frame.memory.object(word)?;
        let builder = self.builder();
        let start = builder.int(&pointer)?;
        builder.apply(Op::Add, &[&start, &number(&builder.ty(&start), reference.offset)])
    }

    /// `value`, with `rest` above it up to `size` bits.
    pub fn widened(&mut self, value: Operand, size: u32, rest: Rest) -> Result<Operand> {
        let (builder, mut parts) = (&mut self.frame.builder, vec![value]);
        let ty = builder.ty(&parts[0]);
        // Whole lanes keep a vector register from becoming one long integer.
        let lane = ty.element().map_or(1, |lane| lane.width());
        let has_lanes = size > 64 && size.is_multiple_of(lane) && lane >= 8;
        let step = if has_lanes { lane } else { size.saturating_sub(ty.width()).max(1) };
        for _ in (ty.width()..size).step_by(step as usize) {
            parts.push(if rest == Rest::Zeros { number(&Type::int(step), 0) } else { builder.garbage(step)? });
        }
        match parts.len() {
            1 => Ok(parts.remove(0)),
            _ => builder.join(
                &parts,
                &Type::shaped(has_lanes.then_some(size / lane), Scalar::Int(if has_lanes { lane } else { size })),
            ),
        }
    }

    /// The low `width` bits of a register. Any that it lacks are arbitrary.
    pub fn fitted(&mut self, word: &Word, width: u32) -> Result<Operand> {
        let value = self.register(word)?;
        let ty = self.frame.builder.ty(&value);
        match ty.element().filter(|lane| width > lane.width() && width.is_multiple_of(lane.width())) {
            _ if ty.width() <= width => self.widened(value, width, Rest::Arbitrary),
            Some(lane) => self.builder().slice(&value, 0, &Type::Vector(width / lane.width(), lane)),
            None => self.builder().slice(&value, 0, &Type::int(width)),
        }
    }

    /// Sets a register. The bits that `value` does not fill are `rest`.
    pub fn define(&mut self, def: &Word<'t>, value: Operand, rest: Rest) -> Result<()> {
        let register = def.expect_register()?;
        if (self.frame.set.is_zero)(register.name) {
            return Ok(());
        }
        if !register.subregister.is_empty() || self.values.contains_key(register.name) {
            return Err(Error::unsupported(def.at, "machine code that is no longer in SSA form"));
        }
        let (size, width) = (self.size(def)?, self.width(&value));
        if width > size {
            return Err(Error::unsupported(def.at, format!("a value of {width} bits in a register of {size}")));
        }
        let value = self.widened(value, size, rest)?;
        self.builder().name(&value, register.name.trim_start_matches('$'));
        self.class_of.insert(register.name, register.class);
        match register.is_physical() {
            true => self.written.push(self.frame.write(register.name, &value)),
            false => _ = self.values.insert(register.name, value),
        }
        Ok(())
    }

    /// One bit of a physical register, such as a flag.
    pub fn flag(&mut self, register: &str, bit: u32) -> Result<Operand> {
        let span = self.frame.set.holding(register, 1);
        self.frame.read(&Span { low: span.low + bit, ..span }, &Type::BOOL)
    }

    /// Sets one bit of a physical register. Under `implicit-def`, those that an instruction does not set are arbitrary.
    pub fn set_flag(&mut self, register: &str, bit: u32, truth: &Operand) {
        let span = self.frame.set.holding(register, 1);
        let span = Span { low: span.low + bit, ..span };
        self.frame.registers.set(&span, self.frame.builder.whole(truth));
        self.written.push(span);
    }

    fn is_clearing_copy(&self, copy: &Statement) -> bool {
        let ([def], [source], "COPY") = (&copy.defs[..], &copy.args[..], copy.opcode) else { return false };
        let [from, to] = [source, def].map(|word| word.register().and_then(|it| self.class_of.get(it.name)));
        let is_of = |class: Option<&&str>, start| class.is_some_and(|class| class.starts_with(start));
        self.classes.clearing_copies.iter().any(|(first, second)| is_of(from, first) && is_of(to, second))
    }

    /// Notes which results of `statement` have zeros above them. A physical register loses that with the next write to any.
    fn note_clean(&mut self, statement: &Statement<'t>, is_clean: bool) {
        let defs = || statement.defs.iter().chain(&statement.implicit_defs).filter_map(Word::register);
        if defs().any(|def| def.is_physical()) {
            self.clean_physical.clear();
        }
        let set = self.frame.set;
        for def in defs().filter(|_| is_clean) {
            match def.is_physical() {
                false => _ = self.clean.insert(def.name),
                true => {
                    self.clean_physical.extend((set.span)(def.name).and_then(|it| (set.cleared)(&it)).map(|_| def.name))
                }
            }
        }
    }

    fn clobber(&mut self, def: &Word<'t>) -> Result<()> {
        let whole = self.frame.set.holding(def.text, self.size(def)?);
        let mut written: Vec<&Span> = self.written.iter().filter(|span| span.file == whole.file).collect();
        if written.iter().any(|span| span.contains(&whole)) {
            return Ok(());
        }
        if !self.classes.flags.contains(&&whole.file[..]) {
            return Err(Error::unsupported(def.at, format!("an implicit change of {}", def.text)));
        }
        written.sort();
        let mut next = whole.low;
        for (low, end) in written.iter().map(|span| (span.low, span.end())).chain([(whole.end(), whole.end())]) {
            if next < low.min(whole.end()) {
                let gap = Span::new(&whole.file, next, low.min(whole.end()) - next);
                let garbage = self.frame.builder.garbage(gap.width)?;
                self.frame.registers.set(&gap, self.frame.builder.whole(&garbage));
            }
            next = next.max(end);
        }
        Ok(())
    }

    /// The pointer with this address, for an access that is no plain load or store.
    pub fn pointer(&mut self, address: &Operand, space: u32) -> Result<Operand> {
        address::pointer_in(self.builder(), address, space)
    }

    /// Appends an access of `statement`, as volatile or atomic as its memory operands say. The hardware acts on none
    /// of their promises.
    pub fn access(&mut self, statement: &Statement, mut inst: Inst) -> Result<Operand> {
        for access in accesses(statement, &self.frame.builder.function.layout)? {
            access.mark(&mut inst);
        }
        // What the world can see is never widened.
        if inst.is_event() {
            inst.flags = inst.flags.without(Flags::WIDENED);
        }
        self.builder().push(inst)
    }

    /// What lies at `address`. The instruction faults, or goes elsewhere, without the alignment `align`.
    pub fn load(
        &mut self,
        statement: &Statement,
        address: &Operand,
        space: u32,
        ty: &Type,
        align: u64,
    ) -> Result<Operand> {
        if let Some(known) = self.frame.memory.known(&mut self.frame.builder, address, ty, align)? {
            return Ok(known);
        }
        let load = Inst::new(Op::Load, ty.clone(), vec![self.pointer(address, space)?]);
        self.access(statement, load.with_align(align).with_flags(Flags::WIDENED))
    }

    pub fn store(
        &mut self,
        statement: &Statement,
        address: &Operand,
        space: u32,
        value: Operand,
        align: u64,
    ) -> Result<()> {
        let store = Inst::new(Op::Store, Type::Void, vec![value, self.pointer(address, space)?]);
        self.access(statement, store.with_align(align)).map(drop)
    }
}
