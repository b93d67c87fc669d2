//! Plants faults in copies of the Rust combines, so that the shipped ones carry no switch for them.

use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

/// A source file, its combine, and its faults: what each is, the text it replaces, and the new text.
type Faults = (&'static str, &'static str, &'static [[&'static str; 3]]);

const FAULTS: &[Faults] = &[
    (
        "extend",
        "ShuffleToExtend",
        &[
            ["ignores the byte order", "if site.big_endian() { scale - 1 } else { 0 }", "0"],
            ["never freezes", "if extension.needs_freeze {", "if false {"],
            ["takes a zero for a source lane", "(part == low_part || !wanted.zero)", "!wanted.zero"],
        ],
    ),
    (
        "chain",
        "ChainToShuffle",
        &[
            ["lets the first write win", "slot.get_or_insert(written);", "*slot = Some(written);"],
            ["turns undef into poison", " && op == Op::VectorShuffle", ""],
            ["numbers lanes by the result's length", "side * count + lane", "side * picks.len() + lane"],
        ],
    ),
    (
        "canonical",
        "DropCanonicalize",
        &[
            ["looks at one arm of a select", "passed_on(&inst.args[1..])", "passed_on(&inst.args[1..2])"],
            ["trusts every min and max to flush", "obeys_mode && self", "self"],
            ["follows the sign operand of copysign", "&inst.args[..1]", "&inst.args[inst.args.len() - 1..]"],
        ],
    ),
];

fn main() {
    let (mut modules, mut list) = (String::new(), String::new());
    for (file, combine, faults) in FAULTS {
        let path = format!("../../combines/src/builtin/{file}.rs");
        println!("cargo::rerun-if-changed={path}");
        let source = fs::read_to_string(&path).expect("the combine's source is readable");
        for (index, [what, old, new]) in faults.iter().enumerate() {
            assert_eq!(source.matches(old).count(), 1, "{path} no longer holds `{old}` once");
            let faulty = source.replace(old, new);
            writeln!(modules, "#[allow(unused, clippy::all)]\nmod {file}{index} {{\n{faulty}}}").unwrap();
            writeln!(list, "(\"{combine} {what}\", Combiner::new().with({file}{index}::{combine})),").unwrap();
        }
    }
    let text = format!("{modules}\nfn planted_faults() -> Vec<(&'static str, Combiner)> {{\nvec![{list}]\n}}\n");
    fs::write(Path::new(&env::var("OUT_DIR").unwrap()).join("faults.rs"), text).expect("OUT_DIR is writable");
}
