//! Narrows a failed batch to the functions that cause the failure.

use super::{Attempt, Trouble};
use crate::error::Result;
use std::ops::Range;

/// Consecutive functions, and what one call made of them.
pub(crate) type Part<T> = (Range<usize>, std::result::Result<T, Trouble>);

/// Calls `build` on the functions of `names`, and on ever smaller parts of them where it fails. The parts that come
/// back cover all the functions in order, and a part that failed holds one function.
pub(crate) fn narrow<T>(names: &[&str], build: &impl Fn(Range<usize>) -> Attempt<T>) -> Result<Vec<Part<T>>> {
    let mut parts = Vec::new();
    narrow_into(&mut parts, names, 0..names.len(), build)?;
    Ok(parts)
}

fn narrow_into<T>(
    parts: &mut Vec<Part<T>>,
    names: &[&str],
    range: Range<usize>,
    build: &impl Fn(Range<usize>) -> Attempt<T>,
) -> Result<()> {
    let trouble = match build(range.clone())? {
        Err(trouble) if range.len() > 1 => trouble,
        built => {
            parts.push((range, built));
            return Ok(());
        }
    };
    let suspect = range.clone().find(|index| trouble.accuses(names[*index]));
    let cuts = suspect.map_or([range.start + range.len() / 2; 2], |index| [index, index + 1]);
    let first_new = parts.len();
    for part in [range.start..cuts[0], cuts[0]..cuts[1], cuts[1]..range.end] {
        if !part.is_empty() {
            narrow_into(parts, names, part, build)?;
        }
    }
    // A crash that needs several functions must not be lost. A batch that is merely slow is no finding.
    if matches!(&trouble, Trouble::Crashed(crash) if !crash.is_hang)
        && parts[first_new..].iter().all(|(_, built)| built.is_ok())
        && let Err(Trouble::Crashed(mut crash)) = build(range.clone())?
    {
        crash.summary +=
            &format!(" (only with all of @{} to @{} in one file)", names[range.start], names[range.end - 1]);
        let blamed = suspect.unwrap_or(range.end - 1);
        parts.truncate(first_new);
        for index in range {
            let built = if index == blamed { Err(Trouble::Crashed(crash.clone())) } else { build(index..index + 1)? };
            parts.push((index..index + 1, built));
        }
    }
    Ok(())
}

impl Trouble {
    /// LLVM often says which function it was at, which saves most of a bisection.
    pub(crate) fn accuses(&self, name: &str) -> bool {
        let said = match self {
            Trouble::Crashed(crash) => &crash.output,
            Trouble::Rejected(message) | Trouble::Unrunnable(message) => message,
        };
        let phrases = [
            format!("on function '@{name}'"),
            format!("on function \"{name}\""),
            format!("in function {name} "),
            format!("(in function: {name})"),
        ];
        phrases.iter().any(|phrase| said.contains(phrase))
    }
}
