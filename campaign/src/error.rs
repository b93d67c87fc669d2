use std::io;
use std::path::{Path, PathBuf};

/// What stops a whole file or run. One function's trouble is a verdict instead.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The command, its flags or the folder cannot be used.
    #[error("{0}")]
    Usage(String),
    /// The text that was to be checked is malformed.
    #[error("{0}")]
    Text(#[from] laneproof_ir::Error),
    #[error("{}: {source}", path.display())]
    File { path: PathBuf, source: io::Error },
    /// The run was told to stop, so this work has no verdict.
    #[error("stopped")]
    Stopped,
}

pub type Result<T> = std::result::Result<T, Error>;

/// Names the file that an I/O error is about.
pub trait At<T> {
    fn at(self, path: impl AsRef<Path>) -> Result<T>;

    fn in_temporary_folder(self) -> Result<T>
    where
        Self: Sized,
    {
        self.at(std::env::temp_dir())
    }
}

impl<T> At<T> for io::Result<T> {
    fn at(self, path: impl AsRef<Path>) -> Result<T> {
        self.map_err(|source| Error::File { path: path.as_ref().into(), source })
    }
}
