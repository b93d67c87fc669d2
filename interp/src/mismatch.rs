//! Says where and how the after side departs from the before side.

use crate::engine::{Exists, Goal, Obligation, Problem, Subject, Values, exists, instantiate};
use crate::eval::Sym;
use crate::input::locate;
use crate::show::{address_text, show};
use laneproof_ir::{Bits, Lane, Scalar, class};
use laneproof_term::{Rewrites, Role, Roles, Term};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum MismatchKind {
    Value,
    MorePoison,
    MoreUndefined,
    NewUndefinedBehaviour,
    Memory,
    /// A call or a volatile access differs.
    Event,
}

/// A finer sorting of mismatches, the gravest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Class {
    UndefinedBehaviour,
    Memory,
    WrongValue,
    Poison,
    Undef,
    Denormal,
    ZeroSign,
    NanBits,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Place {
    /// A lane of one of the function's results.
    Lane {
        output: usize,
        lane: usize,
    },
    Byte {
        object: usize,
        offset: u64,
    },
    /// The line of the after side that has undefined behaviour.
    Line(u32),
    /// A call or a volatile access, numbered from 1 in the order of the run, and the part of it that differs.
    Event {
        number: u32,
        part: String,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mismatch {
    pub kind: MismatchKind,
    pub class: Class,
    pub place: Place,
    /// What the before side can have there, and what the after side had, for people.
    pub expected: String,
    pub obtained: String,
    /// Of the innermost loop, from 1, when the undefined behaviour happened or the byte was last written.
    pub iteration: Option<u32>,
}

impl MismatchKind {
    pub fn name(self) -> &'static str {
        match self {
            MismatchKind::Value => "value",
            MismatchKind::MorePoison => "more poison",
            MismatchKind::MoreUndefined => "more undefined",
            MismatchKind::NewUndefinedBehaviour => "new undefined behaviour",
            MismatchKind::Memory => "memory",
            MismatchKind::Event => "event",
        }
    }
}

impl Class {
    pub const ALL: [Class; 8] = {
        use Class::*;
        [UndefinedBehaviour, Memory, WrongValue, Poison, Undef, Denormal, ZeroSign, NanBits]
    };

    pub fn name(self) -> &'static str {
        ["undefined-behaviour", "memory", "wrong-value", "poison", "undef", "denormal", "zero-sign", "nan-bits"]
            [self as usize]
    }
}

fn class_of(ty: Scalar, expected: &Bits, obtained: &Bits) -> Class {
    let Some(format) = ty.format() else { return Class::WrongValue };
    let classes = format.classify(expected.low_word()) | format.classify(obtained.low_word());
    match classes {
        _ if classes & !class::NAN == 0 => Class::NanBits,
        _ if classes & !class::ZERO == 0 => Class::ZeroSign,
        _ if classes & class::ZERO != 0 && classes & !(class::ZERO | class::DENORMAL) == 0 => Class::Denormal,
        _ => Class::WrongValue,
    }
}

impl Problem {
    /// Describes how a goal of a concrete problem fails under the after-side choices `values`.
    pub fn mismatch(&self, goal: &Goal, values: &Values) -> Mismatch {
        let g = &self.graph;
        let value = |var| values.get(&var).map_or_else(|| g.like(var, 0), |bits| g.constant(bits));
        let fixed = |term, roles| g.substitute(term, roles, &mut Rewrites::default(), value);
        let guess = self.guesses(goal).next().unwrap_or_default();
        let closed = |term| fixed(instantiate(g, term, &guess), Roles::ALL);
        let bits = |term| g.value(closed(term)).expect("no variable is left");
        let obligations = || goal.obligations.iter().map(|index| &self.obligations[*index]);
        let fails_alone = |it: &&Obligation| matches!(exists(g, fixed(it.holds, Roles::AFTER)), Exists::No);
        let alone = obligations().find(fails_alone);
        let culprit = alone.or_else(|| obligations().find(|it| closed(it.holds) == Term::FALSE));
        let &Obligation { ref subject, before, after, holds } =
            culprit.unwrap_or(&self.obligations[goal.obligations[0]]);
        let plain = |kind, class, place, [expected, obtained]: [&str; 2], iteration| Mismatch {
            kind,
            class,
            place,
            expected: expected.into(),
            obtained: obtained.into(),
            iteration,
        };
        let event = |number: u32, part: String| Place::Event { number: number + 1, part };
        let (place, ty, iteration) = match subject {
            Subject::Hazard(it) => {
                let (kind, texts) = (MismatchKind::NewUndefinedBehaviour, ["no undefined behaviour", it.reason]);
                return plain(kind, Class::UndefinedBehaviour, Place::Line(it.moment.line), texts, it.moment.iteration);
            }
            Subject::Unfinished => unreachable!("one input that does not end is undecided"),
            Subject::Lemma(_) => unreachable!("one input has no lemmas"),
            Subject::Event { number, expected, obtained } => {
                return plain(
                    MismatchKind::Event,
                    Class::WrongValue,
                    event(*number, String::new()),
                    [expected, obtained],
                    None,
                );
            }
            &Subject::Lane { output, lane, ty } => (Place::Lane { output, lane }, ty, None),
            Subject::Operand { event: number, what, index, ty } => {
                (event(*number, format!("operand lane {index} of {what}")), *ty, None)
            }
            Subject::Memory { place, written, event: number } => {
                let address = bits(place.address).low_word();
                let holder = self.world.given().and_then(|input| locate(&input.objects, place.space, address));
                let (object, offset) = holder.unwrap_or_default();
                let seen = |number| {
                    event(number, format!("the byte {}", address_text(g, &self.world, address).unwrap_or_default()))
                };
                (number.map_or(Place::Byte { object, offset }, seen), Scalar::Int(8), written.iteration)
            }
        };
        let once = after.map(|term| fixed(term, Role::AfterOnce.set()));
        let (kind, class) = match subject {
            Subject::Memory { .. } => (MismatchKind::Memory, Class::Memory),
            _ if closed(after.poison) == Term::TRUE => (MismatchKind::MorePoison, Class::Poison),
            _ if g.reads(once.bits, Role::AfterPerUse.set()) => (MismatchKind::MoreUndefined, Class::Undef),
            _ => (MismatchKind::Value, class_of(ty, &bits(before.bits), &bits(after.bits))),
        };
        let show = |lane: Sym| show(g, &self.world, lane, ty).text;
        let mut obtained = match kind {
            MismatchKind::MoreUndefined if show(once) == show(before) => {
                format!("{}, which undef does not give before", Lane::Bits(bits(after.bits)).describe(ty))
            }
            MismatchKind::MoreUndefined => {
                format!("{}, such as {}", show(once), Lane::Bits(bits(after.bits)).describe(ty))
            }
            _ => show(after.map(closed)),
        };
        let holds_alone = || matches!(exists(g, fixed(holds, Roles::AFTER)), Exists::Yes(_));
        if alone.is_none() && goal.obligations.len() > 1 && holds_alone() {
            obtained += ", which the other lanes rule out";
        }
        let expected = show(before);
        if expected == obtained {
            obtained += if ty.is_pointer() || before.origin != after.origin {
                ", based on another object"
            } else {
                ", in other bits"
            };
        }
        Mismatch { kind, class, place, expected, obtained, iteration }
    }
}
