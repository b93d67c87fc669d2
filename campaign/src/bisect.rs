//! Finds the first of some steps that is wrong.

use crate::error::Result;

/// A number above `right` that `is_wrong`, where the one before is not.
pub fn bisect(mut right: u32, mut wrong: u32, is_wrong: impl Fn(u32) -> Result<bool>) -> Result<u32> {
    while right + 1 < wrong {
        let middle = right.midpoint(wrong);
        *if is_wrong(middle)? { &mut wrong } else { &mut right } = middle;
    }
    Ok(wrong)
}
