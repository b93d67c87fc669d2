//! Finds names and definitions in IR that the reader may not understand.

use laneproof_ir::ll;
use rustc_hash::FxHashMap;

pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> {
    ll::words(text).into_iter().map(|(_, word)| word)
}

/// The bytes that a name stands for, however it is escaped.
pub(crate) fn symbol(name: &str) -> Vec<u8> {
    ll::unescaped(name.trim_matches('"'))
}

pub(crate) fn global_names(text: &str) -> impl Iterator<Item = Vec<u8>> {
    words(text).filter_map(|word| word.strip_prefix('@')).map(symbol)
}

/// The value of `target KEY = "..."`.
pub(crate) fn target_value<'t>(text: &'t str, key: &str) -> Option<&'t str> {
    // Most files are generated, and have none.
    let words: Vec<&str> = words(text.contains(key).then_some(text)?).collect();
    words.windows(4).rev().find(|four| four[..3] == ["target", key, "="]).map(|four| four[3].trim_matches('"'))
}

/// The attributes, metadata, types, globals and declarations in what LLVM printed, by name.
pub(crate) struct Definitions<'t>(FxHashMap<&'t str, &'t str>);

impl<'t> Definitions<'t> {
    pub fn of(printed: &'t str) -> Self {
        let entry = |line: &'t str| {
            let mut words = words(line);
            match words.next()? {
                "attributes" => Some((words.next()?, line.split_once('=')?.1)),
                "declare" => Some((words.find(|word| word.starts_with('@'))?, line)),
                name if name.starts_with(['@', '!']) || name.starts_with('%') && line.contains(" = type ") => {
                    Some((name, &line.trim_start()[name.len()..]))
                }
                _ => None,
            }
        };
        Definitions(printed.lines().filter_map(entry).collect())
    }

    /// `definition` with all that it reaches. Numbers are given anew, so that other functions do not change the text.
    pub fn closure(&self, definition: &'t str) -> String {
        let (mut parts, mut numbers, mut text) = (vec![definition], FxHashMap::default(), String::new());
        while let Some(part) = parts.pop() {
            for word in words(part) {
                let Some(reached) = self.0.get(word) else {
                    text.extend([word, " "]);
                    continue;
                };
                let next = numbers.len();
                let number = *numbers.entry(word).or_insert(next);
                parts.extend((number == next).then_some(*reached));
                text += &if word.starts_with(['#', '!']) { format!("#{number} ") } else { format!("{word} ") };
            }
        }
        text
    }
}
