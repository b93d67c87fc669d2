//! The spellings of [`Effects`].

use crate::{Access, Effects};

type Switch = fn(&mut Effects) -> &mut bool;

const SWITCHES: [(&str, Switch); 8] = [
    ("mustprogress", |effects| &mut effects.must_progress),
    ("nofree", |effects| &mut effects.never_frees),
    ("norecurse", |effects| &mut effects.never_recurses),
    ("noreturn", |effects| &mut effects.never_returns),
    ("nosync", |effects| &mut effects.never_syncs),
    ("nounwind", |effects| &mut effects.never_unwinds),
    ("speculatable", |effects| &mut effects.is_speculatable),
    ("willreturn", |effects| &mut effects.will_return),
];

const ANY: Access = Access { never_reads: false, never_writes: false };

/// Each access as `memory(...)` spells it, and as an attribute of its own.
const ACCESSES: [(Access, &str, &str); 4] = [
    (Access::NONE, "none", "readnone"),
    (Access { never_reads: false, never_writes: true }, "read", "readonly"),
    (Access { never_reads: true, never_writes: false }, "write", "writeonly"),
    (ANY, "readwrite", ""),
];

pub(super) fn access_of_attribute(word: &str) -> Option<Access> {
    ACCESSES.iter().find(|row| row.2 == word).map(|row| row.0)
}

pub(super) fn attribute_of_access(access: Access) -> &'static str {
    ACCESSES.iter().find(|row| row.0 == access).map_or("", |row| row.2)
}

/// What both promise.
fn shared(a: Access, b: Access) -> Access {
    Access { never_reads: a.never_reads && b.never_reads, never_writes: a.never_writes && b.never_writes }
}

fn of_memory(arguments: Access, hidden: Access, rest: Access) -> Effects {
    Effects { arguments, hidden, errno: rest, other: rest, ..Effects::default() }
}

/// What the attribute `word` promises, given the text between its parentheses.
pub(super) fn parse(word: &str, value: &str) -> Option<Effects> {
    if let Some((_, switch)) = SWITCHES.iter().find(|(name, _)| *name == word) {
        let mut effects = Effects::default();
        *switch(&mut effects) = true;
        return Some(effects);
    }
    match word {
        "memory" => locations(value),
        "argmemonly" => Some(of_memory(ANY, Access::NONE, Access::NONE)),
        "inaccessiblememonly" => Some(of_memory(Access::NONE, ANY, Access::NONE)),
        "inaccessiblemem_or_argmemonly" => Some(of_memory(ANY, ANY, Access::NONE)),
        _ => access_of_attribute(word).map(|access| of_memory(access, access, access)),
    }
}

fn locations(text: &str) -> Option<Effects> {
    let (mut effects, mut of_target) = (of_memory(Access::NONE, Access::NONE, Access::NONE), Access::NONE);
    for item in text.split(',') {
        let (location, word) = item.split_once(':').unwrap_or(("", item));
        let access = ACCESSES.iter().find(|row| row.1 == word)?.0;
        match location {
            "" => effects = of_memory(access, access, access),
            "argmem" => effects.arguments = access,
            "inaccessiblemem" => effects.hidden = access,
            "errnomem" => effects.errno = access,
            "target_mem0" | "target_mem1" => of_target = shared(of_target, access),
            _ => return None,
        }
    }
    Some(Effects { hidden: shared(effects.hidden, of_target), ..effects })
}

/// The attributes that promise as much of `effects` as `release` can say.
pub(super) fn words(mut effects: Effects, release: u32) -> Vec<String> {
    let switches = SWITCHES.iter().filter(|(_, switch)| *switch(&mut effects));
    let mut words: Vec<String> = switches.map(|(name, _)| name.to_string()).collect();
    if release < 21 {
        effects.other = shared(effects.other, effects.errno);
        effects.errno = effects.other;
    }
    let (everywhere, name) =
        (effects.everywhere(), |access| ACCESSES.iter().find(|row| row.0 == access).map_or("", |row| row.1));
    let Effects { arguments, hidden, errno, other, .. } = effects;
    if release < 16 {
        let only = match (arguments == Access::NONE, hidden == Access::NONE) {
            _ if other != Access::NONE || everywhere == Access::NONE => "",
            (true, _) => "inaccessiblememonly",
            (false, true) => "argmemonly",
            (false, false) => "inaccessiblemem_or_argmemonly",
        };
        words.extend([attribute_of_access(everywhere), only].into_iter().filter(|it| !it.is_empty()).map(String::from));
    } else if [arguments, hidden, errno, other] != [ANY; 4] {
        let own = [("argmem", arguments), ("inaccessiblemem", hidden), ("errnomem", errno)];
        let own =
            own.iter().filter(|row| row.1 != other).map(|(place, access)| format!(", {place}: {}", name(*access)));
        words.push(format!("memory({}{})", name(other), own.collect::<String>()).replace("(none, ", "("));
    }
    words
}
