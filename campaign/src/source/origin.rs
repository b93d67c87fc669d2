//! Leads from a front end's IR back to its source: names, and lines where there is debug information.

use super::text::{symbol, words};
use rustc_hash::FxHashMap;
use std::path::Path;

/// Debug information is a tree, unless the text is malformed.
const DEEPEST_INLINING: usize = 1000;

/// What the source calls the function `name`. Rust's paths lose the crate of `file`.
pub(crate) fn source_name(name: &str, file: &Path, is_rust: bool) -> String {
    let name = String::from_utf8_lossy(&symbol(name)).into_owned();
    let demangled = match is_rust {
        true => rustc_demangle::try_demangle(&name).ok().map(|path| {
            let own = format!("{}::", file.file_stem().unwrap_or_default().to_string_lossy().replace('-', "_"));
            let parts = format!("{path:#}");
            let parts = parts.split_inclusive(|c: char| !c.is_alphanumeric() && !"_:".contains(c));
            parts.map(|part| part.strip_prefix(&own).unwrap_or(part)).collect()
        }),
        // Any short word is the mangling of some type.
        false if !name.starts_with("_Z") => None,
        false => cpp_demangle::Symbol::new(&name).ok().and_then(|symbol| symbol.demangle().ok()),
    };
    demangled.unwrap_or(name)
}

/// The debug information of a module, as LLVM prints it.
pub(crate) struct Origins<'t> {
    lines: Vec<&'t str>,
    nodes: FxHashMap<&'t str, &'t str>,
}

impl<'t> Origins<'t> {
    pub fn of(printed: &'t str) -> Self {
        let nodes = printed.lines().filter(|line| line.starts_with('!')).filter_map(|line| line.split_once(" = "));
        Origins { lines: printed.lines().collect(), nodes: nodes.collect() }
    }

    /// The file and line that a line of the IR comes from. For inlined code it is that of the outermost call.
    pub fn of_line(&self, line: u32) -> Option<(String, u32)> {
        let text = self.lines.get((line as usize).checked_sub(1)?)?;
        let own = words(text).skip_while(|word| *word != "!dbg").nth(1)?;
        let node = self.chain(own, "inlinedAt").last()?;
        let file = self.chain(node, "scope").find_map(|scope| self.field(scope, "file"))?;
        let name = String::from_utf8_lossy(&symbol(self.field(file, "filename")?)).into_owned();
        Some((name, self.field(node, "line")?.parse().ok().filter(|line| *line > 0)?))
    }

    fn chain<'a>(&'a self, node: &'t str, key: &'a str) -> impl Iterator<Item = &'t str> + 'a {
        std::iter::successors(Some(node), move |node| self.field(node, key)).take(DEEPEST_INLINING)
    }

    fn field(&self, node: &str, key: &str) -> Option<&'t str> {
        let rest = words(self.nodes.get(node)?).skip_while(|word| word.trim_end_matches(':') != key);
        rest.skip(1).find(|word| *word != ":")
    }
}
