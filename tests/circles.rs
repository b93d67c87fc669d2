//! The files of a crate do not need each other in a circle.
//!
//! A module and the modules inside it may, so what is truly recursive lives in one folder. A file needs another if it
//! names an item of that file by a path, in a `use` or in code. Calls of methods are not seen.

use regex_lite::Regex;
use std::collections::{BTreeMap, BTreeSet};
use std::iter::Peekable;

/// The names from the root of a crate to a module, or those of a path as it is written.
type Path = Vec<String>;

#[derive(Default)]
struct Module {
    /// What `use` brings in, by its name here.
    imported: BTreeMap<String, Path>,
    /// Every path but those that it only passes on.
    named: Vec<Path>,
}

/// Reads the rest of a path, or of a tree of them in braces.
fn paths<'t>(mut path: Path, words: &mut Peekable<impl Iterator<Item = &'t str>>) -> Vec<Path> {
    while words.next_if_eq(&"::").is_some() {
        if words.next_if_eq(&"{").is_some() {
            let mut all = Vec::new();
            while let Some(word) = words.next().filter(|word| *word != "}") {
                let own = Some(word.to_owned()).filter(|word| word != "self");
                all.extend((word != ",").then(|| paths(path.iter().cloned().chain(own).collect(), words)));
            }
            return all.concat();
        }
        path.extend(words.next().map(String::from));
    }
    vec![path]
}

fn read(text: &str) -> Module {
    let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap_or(text);
    let word = Regex::new(r"//.*|pub(\([\w: ]+\))? use\b|\w+|::|[{},;]").unwrap();
    let mut words = word.find_iter(code).map(|it| it.as_str()).filter(|it| !it.starts_with("//")).peekable();
    let (mut module, mut previous) = (Module::default(), "");
    while let Some(word) = words.next() {
        if words.peek() == Some(&"::") {
            let found = paths(vec![word.into()], &mut words);
            let passes_on = previous.ends_with(" use");
            if passes_on || previous == "use" {
                module.imported.extend(found.iter().map(|path| (path[path.len() - 1].clone(), path.clone())));
            }
            module.named.extend(found.into_iter().filter(|_| !passes_on));
        }
        previous = word;
    }
    module
}

/// The module that defines what `path` names in the module `at`.
fn home(modules: &BTreeMap<Path, Module>, at: &Path, path: &[String]) -> Path {
    let Some((first, rest)) = path.split_first() else { return at.clone() };
    let inner = [&at[..], &path[..1]].concat();
    match (first.as_str(), modules.get(at).and_then(|module| module.imported.get(first))) {
        ("crate", _) => home(modules, &Path::new(), rest),
        ("super", _) => home(modules, &at[..at.len().saturating_sub(1)].to_vec(), rest),
        _ if modules.contains_key(&inner) => home(modules, &inner, rest),
        (_, Some(source)) if source[0] != *first => home(modules, at, &[source, rest].concat()),
        _ => at.clone(),
    }
}

/// The modules that are on a circle, given the path of each file under `src/` and its text.
fn on_circles(files: impl IntoIterator<Item = (String, String)>) -> BTreeSet<String> {
    let place = |file: &str| {
        let names = file.trim_end_matches(".rs").split('/').filter(|name| !["mod", "lib", "main"].contains(name));
        Path::from_iter(names.map(String::from))
    };
    let modules = BTreeMap::from_iter(files.into_iter().map(|(file, text)| (place(&file), read(&text))));
    let homes =
        |(at, module): (_, &Module)| (at, BTreeSet::from_iter(module.named.iter().map(|it| home(&modules, at, it))));
    let needs = BTreeMap::from_iter(modules.iter().map(homes));
    // A circle counts if it does without the steps into a folder's modules, or without those out of them.
    let steps: [fn(&Path, &Path) -> bool; 2] = [|from, to| !to.starts_with(from), |from, to| !from.starts_with(to)];
    let leads_back = |start: &Path, counts: fn(&Path, &Path) -> bool| {
        let (mut reached, mut pending) = (BTreeSet::new(), vec![start]);
        while let Some(from) = pending.pop() {
            pending.extend(needs[from].iter().filter(|to| counts(from, to) && reached.insert(*to)));
        }
        reached.contains(start)
    };
    modules.keys().filter(|it| steps.iter().any(|counts| leads_back(it, *counts))).map(|it| it.join("::")).collect()
}

#[test]
fn no_crate_has_a_circle() {
    let top = walkdir::WalkDir::new(env!("CARGO_MANIFEST_DIR")).max_depth(3).into_iter();
    let entries = top.filter_entry(|entry| entry.depth() == 0 || entry.file_name() != "target").map(Result::unwrap);
    let sources = Vec::from_iter(entries.filter(|entry| entry.file_name() == "src").map(|entry| entry.into_path()));
    assert!(sources.len() > 10, "{sources:?}");
    for source in sources {
        let paths = walkdir::WalkDir::new(&source).into_iter().map(|entry| entry.unwrap().into_path());
        let files = paths.filter(|path| path.extension().is_some_and(|it| it == "rs")).map(|path| {
            (path.strip_prefix(&source).unwrap().display().to_string(), std::fs::read_to_string(&path).unwrap())
        });
        let found = on_circles(files);
        assert!(found.is_empty(), "in {}, these need each other: {found:?}", source.display());
    }
}

#[test]
fn circles_are_seen_however_they_are_written() {
    for (a, inner, b, expected) in [
        ("use crate::b::B;", "", "use super::{a::{self, X}, c::Y};", "a b"),
        ("fn f() { crate::B::new() }", "", "use crate::A;", "a b"),
        ("fn f() { inner::g() }", "use crate::B;", "use crate::A;", "a a::inner b"),
        ("use crate::B;", "use super::A;", "use crate::a::inner::I;", "a a::inner b"),
        ("fn f() { inner::g() }", "use super::A;", "use crate::A;", ""),
        ("/// See [`crate::B`].", "", "use crate::A;", ""),
    ] {
        let files =
            [("lib.rs", "pub use a::A; pub(crate) use b::B;"), ("a/mod.rs", a), ("a/inner.rs", inner), ("b.rs", b)];
        let found = on_circles(files.map(|(file, text)| (file.into(), text.into())));
        assert_eq!(Vec::from_iter(found).join(" "), expected, "{files:?}");
    }
}
