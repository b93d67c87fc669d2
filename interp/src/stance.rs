//! Whose side a check takes where nothing is certain.

/// How to take what is unconfirmed or has no defined set of results.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stance {
    /// Against the rewrite, so that a proof holds whatever is true.
    ForProof,
    /// As `ForProof`, with the before side too as the target runs it. That is one of the ways that the language
    /// allows, so a proof carries over; a failure means nothing.
    AsTargetRunsBoth,
    /// All uses of a value take the same choices. That proves nothing, and is quick to sample.
    ForMatching,
    /// As `AsTargetRunsBoth`, and the before side may use what `contract`, `arcp` and `!fpmath` surely allow.
    ForProofWithRewrites,
    /// As `ForProof`, for one input: results that are equal as real numbers are equal, where the before
    /// side has `reassoc`.
    OverReals,
    /// In the rewrite's favour, so that a refutation holds whatever is true.
    ForRefutation,
    /// As `ForRefutation`, but only runs count in which no arithmetic rounds that the rewrite flags could touch. On
    /// those, a rewrite that is an identity on the reals changes nothing, so the flags excuse nothing.
    WithoutRounding,
}

impl Stance {
    pub fn is_lenient(self) -> bool {
        matches!(self, Stance::ForRefutation | Stance::WithoutRounding)
    }
}
