//! Instruction flags and compare predicates.

use std::fmt;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Flags(u32);

macro_rules! flags {
    ($($(#[$doc:meta])* $constant:ident $bit:literal $name:literal,)*) => {
        impl Flags {
            $($(#[$doc])* pub const $constant: Flags = Flags(1 << $bit);)*
            const NAMED: &[(Flags, &str)] = &[$((Flags::$constant, $name)),*];
        }
    };
}

flags! {
    INBOUNDS 0 "inbounds",
    NUSW 1 "nusw",
    NUW 2 "nuw",
    NSW 3 "nsw",
    EXACT 4 "exact",
    DISJOINT 5 "disjoint",
    NNEG 6 "nneg",
    SAMESIGN 7 "samesign",
    REASSOC 8 "reassoc",
    NNAN 9 "nnan",
    NINF 10 "ninf",
    NSZ 11 "nsz",
    ARCP 12 "arcp",
    CONTRACT 13 "contract",
    AFN 14 "afn",
    /// A load that a back end made. It may reach past its object, within the pages that the object has bytes on, and
    /// gets any values there. It breaks no promise about aliasing. Its alignment is still required.
    WIDENED 15 "widened",
    /// A `freeze` that stands for one more reading of an undefined register. It gives any bits, but no refutation rests
    /// on their being other than the operand's.
    REREAD 16 "reread",
}

impl Flags {
    /// The function attributes that give every floating-point instruction some flags.
    pub fn of_attributes() -> [(&'static str, Flags); 5] {
        [
            ("no-nans-fp-math", Flags::NNAN),
            ("no-infs-fp-math", Flags::NINF),
            ("no-signed-zeros-fp-math", Flags::NSZ),
            ("approx-func-fp-math", Flags::AFN),
            ("unsafe-fp-math", Flags::REWRITE | Flags::NSZ),
        ]
    }

    pub const NONE: Flags = Flags(0);
    /// The flags that LLVM does not have.
    pub const OF_MACHINE_CODE: Flags = Flags(Flags::WIDENED.0 | Flags::REREAD.0);
    pub const WRAP: Flags = Flags(Flags::NUW.0 | Flags::NSW.0);
    pub const ADDRESS: Flags = Flags(Flags::INBOUNDS.0 | Flags::NUSW.0 | Flags::NUW.0);
    /// The flags that license rewrites and define no set of results.
    pub const REWRITE: Flags = Flags(Flags::REASSOC.0 | Flags::ARCP.0 | Flags::CONTRACT.0 | Flags::AFN.0);
    pub const FAST: Flags = Flags(Flags::REWRITE.0 | Flags::NNAN.0 | Flags::NINF.0 | Flags::NSZ.0);

    pub fn parse(word: &str) -> Option<Flags> {
        let named = Self::NAMED.iter().find(|(_, name)| *name == word).map(|(flag, _)| *flag);
        if word == "fast" { Some(Flags::FAST) } else { named }
    }

    pub fn contains(self, other: Flags) -> bool {
        self & other == other
    }

    pub fn is_empty(self) -> bool {
        self == Flags::NONE
    }

    pub fn without(self, other: Flags) -> Flags {
        Flags(self.0 & !other.0)
    }

    /// Each flag that is set.
    pub fn each(self) -> impl Iterator<Item = Flags> {
        Self::NAMED.iter().map(|(flag, _)| *flag).filter(move |flag| self.contains(*flag))
    }
}

impl std::ops::BitOr for Flags {
    type Output = Flags;
    fn bitor(self, other: Flags) -> Flags {
        Flags(self.0 | other.0)
    }
}

impl std::ops::BitOrAssign for Flags {
    fn bitor_assign(&mut self, other: Flags) {
        self.0 |= other.0;
    }
}

impl std::ops::BitAnd for Flags {
    type Output = Flags;
    fn bitand(self, other: Flags) -> Flags {
        Flags(self.0 & other.0)
    }
}

/// The names, separated by spaces.
impl fmt::Display for Flags {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let names: Vec<_> = Self::NAMED.iter().filter(|(flag, _)| self.contains(*flag)).map(|row| row.1).collect();
        f.write_str(&names.join(" "))
    }
}

/// A compare predicate, encoded as SelectionDAG's condition codes: the outcomes for which it is true.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Predicate(u8);

const FLOAT_NAMES: [&str; 23] = [
    "false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "uno", "ueq", "ugt", "uge", "ult", "ule", "une", "true",
    "", "eq", "gt", "ge", "lt", "le", "ne",
];
const INT_NAMES: [&str; 23] = [
    "", "", "", "", "", "", "", "", "", "", "ugt", "uge", "ult", "ule", "", "", "", "eq", "sgt", "sge", "slt", "sle",
    "ne",
];

impl Predicate {
    pub const EQ: Predicate = Predicate(17);
    pub(crate) const ULT: Predicate = Predicate(12);
    pub const NE: Predicate = Predicate(22);

    /// The predicate of that name on integers, or on floats.
    pub fn parse(name: &str, float: bool) -> Option<Predicate> {
        let names = if float { &FLOAT_NAMES } else { &INT_NAMES };
        names.iter().position(|known| !name.is_empty() && *known == name).map(|code| Predicate(code as u8))
    }

    /// The ten predicates of `icmp`, or the sixteen of `fcmp`.
    pub fn all(float: bool) -> impl Iterator<Item = Predicate> {
        (0..if float { 16 } else { 23 }).map(Predicate).filter(move |predicate| !predicate.name(float).is_empty())
    }

    /// Empty if the predicate has no meaning on that kind of operand.
    pub fn name(self, float: bool) -> &'static str {
        (if float { FLOAT_NAMES } else { INT_NAMES })[self.0 as usize]
    }

    pub fn on_equal(self) -> bool {
        self.0 & 1 != 0
    }

    pub fn on_greater(self) -> bool {
        self.0 & 2 != 0
    }

    pub fn on_less(self) -> bool {
        self.0 & 4 != 0
    }

    /// On floats: true when an operand is NaN.
    pub fn on_unordered(self) -> bool {
        self.0 & 8 != 0
    }

    /// On integers.
    pub fn is_unsigned(self) -> bool {
        self.0 & 8 != 0
    }

    /// The predicate that gives the same with the operands exchanged.
    pub fn turned_round(self) -> Predicate {
        Predicate(self.0 & !6 | (self.0 & 2) << 1 | (self.0 & 4) >> 1)
    }

    /// On floats: says nothing about NaN operands.
    pub fn ignores_nan(self) -> bool {
        self.0 & 16 != 0
    }
}
