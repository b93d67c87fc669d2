//! A verdict without its evidence, as it is counted, printed and expected.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum VerdictKind {
    Proved,
    Tested,
    Refuted,
    Crashed,
    #[default]
    Unknown,
    Unsupported,
    /// The baseline makes the same code, or no combine fired.
    Unchanged,
    /// It fails with the baseline too.
    AlreadyWrong,
    /// A generated function that was of no use, such as one that is undefined on every input.
    Discarded,
}

impl VerdictKind {
    pub fn name(self) -> &'static str {
        match self {
            VerdictKind::Proved => "proved",
            VerdictKind::Tested => "tested",
            VerdictKind::Refuted => "refuted",
            VerdictKind::Crashed => "crashed",
            VerdictKind::Unknown => "unknown",
            VerdictKind::Unsupported => "unsupported",
            VerdictKind::Unchanged => "unchanged",
            VerdictKind::AlreadyWrong => "already-wrong",
            VerdictKind::Discarded => "discarded",
        }
    }
}
