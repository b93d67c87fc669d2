//! Names what may change how code is called, or what it needs of its surroundings: all that neither `harmless/` nor the
//! back end [lists].

use super::{Toolchain, features, reached};
use crate::backend::Machine;
use crate::compiler::{Compiler, Implied};
use crate::error::Result;
use crate::listed::lists;
use crate::source::text::words;
use laneproof_ir::Function;

const ATTRIBUTES: &str = include_str!("harmless/attributes.txt");
const FLAGS: &str = include_str!("harmless/flags.txt");
const TYPES: &str = "void half bfloat float double ptr x vscale addrspace define declare";
/// Vendors, systems and environments whose code takes the usual convention, and no more of the system than a canary.
const TRIPLE_PARTS: &str = "unknown pc none linux gnu musl elf eabi eabihf gnueabi* musleabi* android* freebsd* netbsd* \
    apple darwin* macos* ios* tvos* windows win32 w64 msvc*";
const MODULE_FLAGS: [&str; 21] = [
    "target-abi",
    "riscv-isa",
    "SmallDataLimit",
    "min_enum_size",
    "SDK Version",
    "wchar_size",
    "PIC Level",
    "PIE Level",
    "uwtable",
    "frame-pointer",
    "Dwarf Version",
    "Debug Info Version",
    "debug-info-assignment-tracking",
    "RtLibUseGOT",
    "direct-access-external-data",
    "cf-protection-branch",
    "cf-protection-return",
    "branch-target-enforcement",
    "sign-return-address",
    "sign-return-address-all",
    "sign-return-address-with-bkey",
];

pub(crate) fn flags(compiler: &Compiler) -> Vec<&str> {
    compiler.flags().filter(|(name, value)| !lists(FLAGS, name, *value)).map(|(name, _)| name).collect()
}

/// Of the triple and the features.
pub(crate) fn in_target(toolchain: &Toolchain, function: &Function, file: &str) -> Result<Vec<String>> {
    let Toolchain { machine, compiler, triple, .. } = toolchain;
    let mut unknown = Vec::new();
    if triple.split('-').skip(1).any(|part| !part.is_empty() && !lists(TRIPLE_PARTS, part, None)) {
        unknown.push(format!("the triple {triple}"));
    }
    let known = machine.features.harmless;
    let is_harmless = |item: &&str| match item.strip_prefix('-') {
        Some(dropped) => dropped == "soft-float" || lists(known, dropped, None) || lists(known, item, None),
        None => ["", "+64bit", "+64bit-mode"].contains(item) || lists(known, item.trim_start_matches('+'), None),
    };
    unknown.extend(
        features::named(compiler, function).filter(|item| !is_harmless(item)).map(|item| format!("the feature {item}")),
    );
    let has_own = ["target-cpu", "target-features"].iter().any(|key| function.string_attribute(key).is_some());
    if has_own
        && machine.features.choose_the_abi
        && compiler.arguments.value("target-abi").is_none()
        && stated_abi(file).is_none()
    {
        unknown.push("features of its own with no -target-abi".into());
    }
    let registers =
        |it: &Function| ["target-cpu", "target-features"].map(|key| it.string_attribute(key).map(String::from));
    let other = reached(function).into_iter().find(|callee| registers(callee) != registers(function));
    unknown.extend(other.map(|callee| format!("the features of @{}", callee.name)));
    if Implied::ask(toolchain, function)?.is_none() {
        unknown.push("features that the compiler does not show".into());
    }
    if function.string_attribute("use-soft-float") == Some("true") {
        unknown.push("soft float".into());
    }
    Ok(unknown)
}

/// The value of the module flag `target-abi`, with its quotes.
pub(crate) fn stated_abi(file: &str) -> Option<&str> {
    let words: Vec<&str> = words(file.contains("target-abi").then_some(file)?).collect();
    words.windows(3).find(|three| three[0] == "!\"target-abi\"")?[2].strip_prefix('!')
}

/// Of the text, since the reader keeps only what changes a result. `file` holds one function and what it needs.
pub(crate) fn in_text(machine: &Machine, file: &str) -> Vec<String> {
    let honoured: Vec<&str> = super::CONVENTIONS.iter().chain(machine.conventions).copied().collect();
    // A declaration has one line.
    let starts = laneproof_ir::ll::words(file).into_iter().filter_map(|(at, word)| match word {
        "define" => Some(&file[at..]),
        "declare" => file[at..].lines().next().filter(|line| !line.contains("@llvm.")),
        _ => None,
    });
    let mut header: Vec<&str> = starts.flat_map(header).collect();
    let file: Vec<&str> = words(file).collect();
    for group in header.clone().into_iter().filter(|word| word.starts_with('#')) {
        for start in (0..file.len()).filter(|at| file[*at..].starts_with(&["attributes", group])) {
            header.extend(outside_parentheses(file[start + 2..].iter().copied().take_while(|word| *word != "}")));
        }
    }
    let mut unknown = Vec::new();
    for (at, word) in header.iter().enumerate() {
        let value = header.get(at + 2).copied().filter(|_| header[at + 1] == "=");
        let is_value = at > 0 && ["=", "section", "gc"].contains(&header[at - 1]);
        let is_integer = word.strip_prefix('i').is_some_and(|width| width.parse::<u32>().is_ok());
        let is_name = word.starts_with(|c: char| c.is_ascii_alphabetic() || c == '"') && !is_integer && !is_value;
        if is_name && !honoured.contains(word) && !lists(TYPES, word, None) && !lists(ATTRIBUTES, word, value) {
            unknown.push(format!("the attribute {word}"));
        }
    }
    unknown.dedup();
    unknown.extend(file.windows(2).any(|two| two == ["module", "asm"]).then(|| "module asm".into()));
    let keys = module_flags(&file).into_iter().filter(|key| !MODULE_FLAGS.contains(key));
    unknown.extend(keys.map(|key| format!("the module flag \"{key}\"")));
    unknown
}

/// The words up to the body, without the arguments of attributes.
fn header(definition: &str) -> Vec<&str> {
    let words: Vec<&str> = words(definition).collect();
    let name = words.iter().position(|word| word.starts_with('@')).unwrap_or_default();
    // Without its opening parenthesis, the list of parameters is outside.
    let rest = words.iter().copied().skip(name + 2);
    let mut depth = 1;
    let rest = rest.take_while(|word| {
        depth += i32::from(*word == "(") - i32::from(*word == ")");
        depth > 0 || *word != "{"
    });
    outside_parentheses(words[..name].iter().copied().chain(rest)).collect()
}

fn outside_parentheses<'t>(words: impl Iterator<Item = &'t str>) -> impl Iterator<Item = &'t str> {
    let mut depth = 0u32;
    words.filter(move |word| {
        depth = depth.saturating_add_signed(i32::from(*word == "(") - i32::from(*word == ")"));
        depth == 0
    })
}

/// The key of each module flag: the first string of each node that `!llvm.module.flags` lists.
fn module_flags<'t>(file: &[&'t str]) -> Vec<&'t str> {
    let node = |name: &'t str| {
        let starts = (0..file.len()).filter(move |at| file[*at..].starts_with(&[name, "="]));
        starts.flat_map(|at| file[at + 2..].iter().copied().take_while(|word| *word != "}"))
    };
    let nodes = node("!llvm.module.flags").filter(|word| word.len() > 1 && word.starts_with('!'));
    nodes
        .filter_map(|name| node(name).find_map(|word| word.strip_prefix("!\"")))
        .map(|key| key.trim_matches('"'))
        .collect()
}
