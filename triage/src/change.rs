//! What one combine does to the code, in words that do not depend on names, widths or predicates.

use crate::shape::{MOVES, family};
use laneproof_campaign::opcode;
use std::collections::BTreeMap;
use std::fmt;

/// The kinds of instruction that go and that come, less those that only place bits.
#[derive(Clone)]
#[non_exhaustive]
pub struct Change {
    pub dropped: Vec<String>,
    pub made: Vec<String>,
}

fn kind(opcode: &str) -> String {
    match family(opcode) {
        Some(family) if family.starts_with("CMP_") => "CMP".into(),
        Some(family) => family,
        None => opcode.replace("max", "min").replace("min", "min/max"),
    }
}

impl Change {
    pub(crate) fn between(before: &str, after: &str) -> Change {
        let mut counts = BTreeMap::<String, i32>::new();
        for (code, weight) in [(before, -1), (after, 1)] {
            code.lines().filter_map(opcode).for_each(|opcode| *counts.entry(kind(opcode)).or_default() += weight);
        }
        counts.retain(|kind, _| kind != "COPY" && !MOVES.contains(&kind.as_str()));
        let kinds = |sign| counts.iter().filter(|(_, count)| count.signum() == sign).map(|it| it.0.clone()).collect();
        Change { dropped: kinds(-1), made: kinds(1) }
    }
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [dropped, made] =
            [&self.dropped, &self.made].map(|kinds| if kinds.is_empty() { "nothing".into() } else { kinds.join(", ") });
        write!(f, "{dropped} to {made}")
    }
}

impl serde::Serialize for Change {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
