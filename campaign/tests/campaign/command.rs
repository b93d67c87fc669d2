//! How a command is read, and which build it runs.

use crate::{Faulty, words};
use laneproof_campaign::{Compiler, Limits};
use std::process::Command;
use tempfile::TempDir;

fn compiler(command: &str) -> Compiler {
    Compiler::new(&words(command), Limits::default()).unwrap()
}

fn shell(script: &str) {
    assert!(Command::new("sh").args(["-ec", script]).status().unwrap().success(), "{script}");
}

#[test]
fn the_compiler_says_which_flags_take_the_next_word() {
    for llc in ["llc-13", "llc-22"] {
        let compiler = compiler(&format!("{llc} -O 2 -fast-isel --code-model large -print-changed -mattr -avx"));
        let wanted = [
            ("O", Some("2")),
            ("fast-isel", None),
            ("code-model", Some("large")),
            ("print-changed", None),
            ("mattr", Some("-avx")),
        ];
        assert_eq!(compiler.flags().collect::<Vec<_>>(), wanted);
    }
    assert_eq!(compiler("opt-22 -p instcombine").flags().collect::<Vec<_>>(), [("p", Some("instcombine"))]);
}

#[test]
fn flags_in_a_file_count() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "-mtriple amdgcn\n'-mcpu=fiji'\n").unwrap();
    assert_eq!(compiler(&format!("llc-22 @{}", file.path().display())).target().unwrap().name, "amdgcn:gfx8");
}

#[test]
fn a_build_is_known_by_its_content() {
    let folder = TempDir::new().unwrap();
    let at = folder.path().display();
    let id = |command: &str| compiler(command).build_id().unwrap();
    shell(&format!("cd {at}; cp $(which llc-13) llc; ln -s llc link; cp $(ldd llc | grep -o '/.*libLLVM[^ ]*') ."));
    assert_eq!(id(&format!("{at}/link")), id("llc-13"));
    assert_ne!(id("llc-14"), id("llc-13"));
    // No word of this script names the program or its library.
    let wrapper = Faulty::new("$folder/$name", &format!("folder={at}; name=link; export LD_LIBRARY_PATH={at}"));
    let mut seen = vec![id(&wrapper.path())];
    assert_eq!(id(&wrapper.path()), seen[0]);
    for file in [format!("{at}/llc"), format!("{at}/libLLVM*"), wrapper.path()] {
        shell(&format!("for file in {file}; do echo >> $file; done"));
        let rebuilt = id(&wrapper.path());
        assert!(!seen.contains(&rebuilt), "{file}");
        seen.push(rebuilt);
    }
}
