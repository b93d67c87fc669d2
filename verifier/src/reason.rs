//! Why a check has no answer.

use std::fmt;

/// The words of an `unknown` verdict, and what kind of thing they say.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reason {
    pub cause: Cause,
    text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cause {
    OutOfTime,
    /// The solver's memory or effort, or a limit of laneproof, did not suffice.
    TooLarge,
    /// No drawn input got far enough.
    NoInput,
    /// Something speaks against the rewrite, or is not known.
    OpenQuestion,
    /// laneproof panicked, or contradicted itself.
    Fault,
}

impl Reason {
    pub(crate) fn new(cause: Cause, text: impl Into<String>) -> Reason {
        Reason { cause, text: text.into() }
    }

    pub(crate) fn open_question(text: impl Into<String>) -> Reason {
        Reason::new(Cause::OpenQuestion, text)
    }

    pub(crate) fn out_of_time() -> Reason {
        Reason::new(Cause::OutOfTime, "out of time")
    }

    pub(crate) fn depends_on(open_questions: &[String]) -> Reason {
        Reason::open_question(format!("the answer depends on {}", open_questions.join(", and on ")))
    }
}

impl std::ops::Deref for Reason {
    type Target = str;

    fn deref(&self) -> &str {
        &self.text
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self)
    }
}
