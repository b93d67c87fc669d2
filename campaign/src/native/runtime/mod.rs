//! The text of the runtime: the driver, and the routines that `llc` calls in place of an instruction.
//!
//! It is LLVM IR, so the `llc` under test builds it for any of its targets, and in that release's own convention for
//! passing `half`. Every routine is weak, so that a stub may take its name.

mod helpers;
mod library;

use crate::backend::{Halves, Helpers, Machine, Runtime};
use rustc_hash::FxHashSet;
use std::sync::LazyLock;

/// `layout` has the numbers that the driver refers to by name.
pub(super) fn text(machine: &Machine, runtime: &Runtime, layout: Vec<(&str, u64)>) -> String {
    let driver = include_str!("driver.ll").to_owned();
    let fill = |text: String, (name, value): (&str, u64)| text.replace(&format!("{{{name}}}"), &value.to_string());
    let mut parts = vec![
        machine.start_up.into(),
        layout.into_iter().fold(driver, fill),
        include_str!("float.ll").into(),
        include_str!("integer.ll").into(),
        include_str!("memory.ll").into(),
        library::text(runtime),
    ];
    for helpers in runtime.helpers {
        parts.push(match helpers {
            // With narrower registers `llc` does this arithmetic itself.
            Helpers::Wide if machine.pointer_bits < 64 => library::wide_conversions(runtime),
            Helpers::Wide => library::wide_conversions(runtime) + include_str!("wide.ll"),
            Helpers::Arithmetic => helpers::arithmetic(),
            Helpers::Aeabi => helpers::aeabi(),
        });
    }
    let [widen, narrow] = if machine.pointer_bits < 64 { ["zext", "trunc"] } else { ["bitcast"; 2] };
    let words = [
        ("WORD", &*machine.pointer_bits.to_string()),
        ("WIDEN", widen),
        ("NARROW", narrow),
        ("CONVENTION", runtime.convention),
        // These leave no symbol that a variable of the code under test could be taken for.
        (" internal ", " private "),
    ]
    .map(|(word, meaning)| (word, meaning.to_owned()));
    words.iter().fold(parts.join("\n"), |text, (word, meaning)| text.replace(word, meaning))
}

/// Whether the runtime of some machine defines a symbol.
pub(crate) fn has_routine(name: &str) -> bool {
    static NAMES: LazyLock<FxHashSet<String>> = LazyLock::new(|| {
        let (flags, helpers, float_registers) = Default::default();
        let halves = Halves::AsArguments;
        let runtime = Runtime { flags, convention: "", halves, helpers, float_registers, has_plain_varargs: false };
        let text = library::text(&runtime) + include_str!("memory.ll");
        let headers = text.lines().filter(|line| line.starts_with("define weak"));
        headers.filter_map(|line| Some(line.split_once('@')?.1.split_once('(')?.0.into())).collect()
    });
    // The helpers of a compiler all have reserved names.
    name == "_start" || name.starts_with("__") || NAMES.contains(name)
}
