//! The tests that are files.

mod calls;
mod pairs;
mod wrong_rules;

use libtest_mimic::{Arguments, Trial};
use std::path::{Path, PathBuf};

/// The name and the path of each file in a folder.
fn files(folder: &str) -> Vec<(String, PathBuf)> {
    let entries = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder).read_dir().expect(folder).map(Result::unwrap);
    let files = Vec::from_iter(entries.map(|entry| (entry.file_name().to_string_lossy().into(), entry.path())));
    assert!(!files.is_empty(), "{folder} is empty");
    files
}

fn main() {
    let pairs =
        files("tests/verifier/files").into_iter().map(|(name, path)| Trial::test(name, move || pairs::check(&path)));
    libtest_mimic::run(&Arguments::from_args(), pairs.chain(calls::trials()).chain(wrong_rules::trials()).collect())
        .exit()
}
