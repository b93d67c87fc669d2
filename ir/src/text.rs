//! Turns a user's file into text. Every route that reads one comes through here.

use crate::limits;
use std::io::{self, Read};
use std::path::Path;

/// All that `reader` has, or an error past the limit on a file's size.
pub fn bytes(reader: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(limits::FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    let too_large = || io::Error::other(format!("it is larger than the limit of {} MB", limits::FILE_BYTES >> 20));
    if bytes.len() > limits::FILE_BYTES { Err(too_large()) } else { Ok(bytes) }
}

/// UTF-8, or what a byte-order mark says, with newlines for line endings. Any other byte becomes U+FFFD, which a
/// comment may hold and the readers refuse in code.
pub fn decode(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.replace("\r\n", "\n").replace('\r', "\n")
}

pub fn read(path: &Path) -> io::Result<String> {
    Ok(decode(&bytes(std::fs::File::open(path)?)?))
}

/// As in LLVM, a carriage return alone ends a line too.
pub(crate) fn ends_line(bytes: &[u8], index: usize) -> bool {
    bytes[index] == b'\n' || bytes[index] == b'\r' && bytes.get(index + 1) != Some(&b'\n')
}

/// The lines of `text`, each with its ending.
pub fn lines(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let length = (0..text.len()).find(|index| ends_line(text.as_bytes(), *index)).map_or(text.len(), |end| end + 1);
        let line;
        (line, text) = text.split_at(length);
        (length > 0).then_some(line)
    })
}
