//! What a constrained intrinsic states about the floating-point environment.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Rounding {
    #[default]
    NearestEven,
    NearestAway,
    TowardZero,
    Up,
    Down,
}

impl Rounding {
    pub const ALL: [Rounding; 5] =
        [Rounding::NearestEven, Rounding::NearestAway, Rounding::TowardZero, Rounding::Up, Rounding::Down];

    /// What follows `round.` in LLVM IR.
    pub fn name(self) -> &'static str {
        ["tonearest", "tonearestaway", "towardzero", "upward", "downward"][self as usize]
    }

    pub fn named(name: &str) -> Option<Rounding> {
        Rounding::ALL.into_iter().find(|rounding| rounding.name() == name)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exceptions {
    Ignore,
    /// They may be dropped, but not added.
    MayTrap,
    Strict,
}

impl Exceptions {
    pub const ALL: [Exceptions; 3] = [Exceptions::Ignore, Exceptions::MayTrap, Exceptions::Strict];

    /// What follows `fpexcept.` in LLVM IR.
    pub fn name(self) -> &'static str {
        ["ignore", "maytrap", "strict"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Constraints {
    /// The mode that is promised to be in force. `None` for `round.dynamic`, and where none is stated.
    pub rounding: Option<Rounding>,
    pub exceptions: Exceptions,
}
