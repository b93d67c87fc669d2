use std::fmt;

/// A place in a text. Both numbers start at 1; 0 means that there is no text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Position {
    pub line: u32,
    pub column: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// The text is wrong, or past one of the [`limits`](crate::limits).
    Invalid,
    /// The text may be right, but laneproof gives it no meaning.
    Unsupported,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    pub kind: ErrorKind,
    pub at: Position,
    pub message: String,
}

pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub fn invalid(at: Position, message: impl Into<String>) -> Self {
        Self { kind: ErrorKind::Invalid, at, message: message.into() }
    }

    pub fn unsupported(at: Position, construct: impl Into<String>) -> Self {
        Self { kind: ErrorKind::Unsupported, at, message: construct.into() }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}: {}", self.at.line, self.at.column, self.message)
    }
}

impl std::error::Error for Error {}
