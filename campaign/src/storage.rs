//! What keeps a folder of results whole when a run is killed, or when two run at once.

use crate::error::{At, Result};
use std::fs::{self, File};
use std::io::{self, Write};
use std::os::fd::AsRawFd;
use std::path::Path;

/// Replaces the file at `path` in one step, by way of `draft`. A writer keeps to one draft, so that kills leave no
/// heap of them.
pub fn replace_file(path: &Path, draft: &Path, text: &str) -> Result<()> {
    let written = File::create(draft).and_then(|mut file| file.write_all(text.as_bytes()).and(file.sync_data()));
    written.and_then(|()| fs::rename(draft, path)).inspect_err(|_| _ = fs::remove_file(draft)).at(path)
}

/// If not, `file` holds the lock until it is closed. A file system with no locks is let be.
pub fn is_locked_by_another(file: &File) -> bool {
    // SAFETY: a plain system call on an open file.
    let refused = unsafe { libc::flock(file.as_raw_fd(), libc::LOCK_EX | libc::LOCK_NB) } != 0;
    refused && io::Error::last_os_error().kind() == io::ErrorKind::WouldBlock
}
