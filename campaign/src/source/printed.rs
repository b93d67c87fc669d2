//! Edits a module as LLVM prints it, so that a front end's unoptimized IR says no more than its functions need.
//! Every line keeps its number.

use super::text::{global_names, symbol, words};
use rustc_hash::{FxHashMap, FxHashSet};

/// Marks a call that was an `invoke`.
const WAS_INVOKE: &str = "; was an invoke";

/// Each function, declaration, variable and group of attributes.
fn parts(printed: &str) -> impl Iterator<Item = &str> {
    let mut rest = printed;
    let lines = std::iter::from_fn(move || {
        let end = if rest.starts_with("define ") { "\n}\n" } else { "\n" };
        let part;
        (part, rest) = rest.split_at(rest.find(end)? + end.len());
        Some(part)
    });
    lines.filter(|part| ["define ", "declare ", "@", "attributes "].iter().any(|start| part.starts_with(start)))
}

/// The function `name`, and all that it names, however indirectly.
fn reached<'t>(printed: &'t str, name: &str) -> Vec<&'t str> {
    let mut left: FxHashMap<_, _> =
        parts(printed).filter_map(|part| Some((global_names(part).next()?, part))).collect();
    let (mut reached, mut next) = (Vec::from_iter(left.remove(&symbol(name))), 0);
    while let Some(part) = reached.get(next).copied() {
        reached.extend(global_names(part).filter_map(|name| left.remove(&name)));
        next += 1;
    }
    reached
}

/// Each `invoke` as a call that goes on at its normal label. The landing pads are then dead.
pub(crate) fn without_unwinding(printed: &str) -> String {
    let (mut edited, mut lines) = (String::new(), printed.lines().peekable());
    while let Some(line) = lines.next() {
        let code = line.trim_start();
        let (result, operation) = match words(code).nth(1) {
            Some("=") if code.starts_with('%') => code.split_at(code.find(" = ").map_or(0, |at| at + 3)),
            _ => ("", code),
        };
        let labels =
            lines.next_if(|next| operation.starts_with("invoke ") && next.trim_start().starts_with("to label "));
        if let Some((normal, unwind)) = labels.and_then(|labels| labels.trim_start().split_once(" unwind label ")) {
            let metadata = unwind.find(", !").map_or("", |at| &unwind[at..]);
            let (call, label) = (&operation["invoke".len()..], &normal["to".len()..]);
            edited += &format!("  {result}call{call}{metadata} {WAS_INVOKE}\n  br{label}");
        } else if let Some(ty) = operation.strip_prefix("landingpad ") {
            edited += &format!("  {result}freeze {ty} poison");
            let is_clause = |line: &&str| line.starts_with("    ");
            std::iter::from_fn(|| lines.next_if(is_clause)).for_each(|_| edited.push('\n'));
        } else if operation.starts_with("resume ") {
            edited += "  unreachable";
        } else if let Some((head, rest)) = line.rsplit_once(" personality ptr ").filter(|_| line.starts_with("define "))
        {
            edited += &format!("{head} {}", rest.split_once(' ').map_or("", |(_, rest)| rest));
        } else {
            edited += line;
        }
        edited.push('\n');
    }
    edited
}

/// Whether the function `name` may come to a landing pad that [`without_unwinding`] took from `before`. It cannot if
/// what it was optimized to makes the same calls, and none of those may unwind.
pub(crate) fn may_unwind_to_a_pad(name: &str, before: &str, after: &str) -> bool {
    // Its personality is named, but never called.
    let after = &without_unwinding(after);
    let is_nounwind = |group: &str| {
        let start = format!("attributes {group} =");
        parts(after).any(|part| part.starts_with(&start) && words(part).any(|word| word == "nounwind"))
    };
    let may_unwind = |part: &&str| {
        let words: Vec<&str> = words(part).collect();
        let calls_a_value = words.windows(2).any(|pair| pair[0].starts_with('%') && pair[1] == "(");
        calls_a_value || words[0] == "declare" && !words.iter().any(|word| word.starts_with('#') && is_nounwind(word))
    };
    reached(before, name).iter().any(|part| part.contains(WAS_INVOKE)) && reached(after, name).iter().any(may_unwind)
}

/// The variables that only this module can name, and that it does nothing with but load from them.
pub(crate) fn variables_only_read(printed: &str) -> Vec<&str> {
    let local = |line: &'_ str| {
        let head: Vec<&str> = words(line).take_while(|word| *word != "global").collect();
        matches!(head[..], [_, "=", "internal" | "private"] | [_, "=", "internal" | "private", "unnamed_addr"])
    };
    let variables = parts(printed).filter(|part| part.starts_with('@') && part.contains(" global ") && local(part));
    let is_only_read = |name: &&str| {
        let mut users = parts(printed).filter(|part| part.contains(name));
        users.all(|part| {
            if part.starts_with("define ") {
                only_reads(part, name)
            } else {
                words(part).skip(1).all(|word| word != *name)
            }
        })
    };
    variables.filter_map(|part| words(part).next()).filter(is_only_read).collect()
}

fn only_reads(function: &str, variable: &str) -> bool {
    let lines: Vec<Vec<&str>> = function
        .lines()
        .filter(|line| !line.trim_start().starts_with("#dbg_"))
        .map(|line| words(line).collect())
        .collect();
    let (mut addresses, mut count) = (FxHashSet::from_iter([variable]), 0);
    while std::mem::replace(&mut count, addresses.len()) != addresses.len() {
        for line in &lines {
            match line[..] {
                _ if !line.iter().any(|word| addresses.contains(word)) => {}
                [_, "=", "load", kind, ..] if kind != "volatile" && !line.contains(&"ptrtoint") => {}
                [address, "=", "getelementptr", ..] if !line.contains(&"ptrtoint") => _ = addresses.insert(address),
                _ => return false,
            }
        }
    }
    true
}

/// With the variables of these names made constant.
pub(crate) fn with_constants(printed: &str, names: &[&str]) -> String {
    let is_named = |line: &str| line.starts_with('@') && words(line).next().is_some_and(|name| names.contains(&name));
    let edit = |line: &str| match line.split_once(" global ") {
        Some((head, rest)) if is_named(line) && !head.contains(" constant ") => format!("{head} constant {rest}"),
        _ => line.into(),
    };
    printed.split_inclusive('\n').map(edit).collect()
}
