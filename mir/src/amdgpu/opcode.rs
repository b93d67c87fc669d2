//! Finds the meaning of an opcode's name.

use super::table::{CARRY_CHAINS, INTRINSICS, ROWS};
use laneproof_ir::formula::Formula;
use laneproof_ir::{Format, Op, Scalar, Type, node};
use rustc_hash::FxHashMap;
use std::sync::LazyLock;

#[derive(Clone, PartialEq)]
pub(super) enum Kind {
    Number(Type),
    /// This thread's bit of a lane mask.
    Mask,
    Scc,
    /// A byte in the instruction.
    Table,
}

#[derive(Clone)]
pub(super) struct Meaning {
    pub sources: Vec<Kind>,
    pub results: Vec<Kind>,
    pub formula: Option<&'static Formula>,
    /// What it is a call of, if the IR has one.
    pub intrinsic: Option<&'static str>,
    /// The wide operation of which it can be one word.
    pub chain: Option<Op>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Encoding {
    /// Sources alone.
    Short,
    /// VOP3, with modifiers.
    Long,
    /// With a choice of bytes or words for each operand.
    SubDword,
}

/// Name endings that choose an encoding for a processor and leave the meaning alone.
const VARIANTS: [&str; 11] =
    ["_t16", "_fake16", "_gfx9", "_gfx10", "_gfx11", "_opsel", "_pseudo", "_IMM_PSEUDO", "_PSEUDO", "_ec", "_term"];

/// The conditions of `V_CMP` and `S_CMP`, as predicates on floats and on integers after their `s` or `u`.
const CONDITIONS: [(&str, &str, &str); 17] = [
    ("F", "false", ""),
    ("LT", "olt", "lt"),
    ("EQ", "oeq", "eq"),
    ("LE", "ole", "le"),
    ("GT", "ogt", "gt"),
    ("LG", "one", "ne"),
    ("NE", "", "ne"),
    ("GE", "oge", "ge"),
    ("O", "ord", ""),
    ("U", "uno", ""),
    ("NGE", "ult", ""),
    ("NLG", "ueq", ""),
    ("NGT", "ule", ""),
    ("NLE", "ugt", ""),
    ("NEQ", "une", ""),
    ("NLT", "uge", ""),
    ("TRU", "true", ""),
];

/// Whether its 16-bit operands are halves of registers, as from gfx11 on they may be.
pub(super) fn is_true16(opcode: &str) -> bool {
    opcode.contains("_t16")
}

/// The name without its encoding.
pub(super) fn stem(opcode: &str) -> (&str, Encoding) {
    let encodings = [("_e64", Encoding::Long), ("_sdwa", Encoding::SubDword), ("_e32", Encoding::Short)];
    let encoded = encodings.iter().find_map(|(ending, encoding)| Some((opcode.strip_suffix(ending)?, *encoding)));
    let (name, encoding) = encoded.unwrap_or((opcode, Encoding::Short));
    (VARIANTS.iter().fold(name, |name, ending| name.strip_suffix(ending).unwrap_or(name)), encoding)
}

fn number(is_float: bool, width: u32) -> Kind {
    Kind::Number(Format::of_width(width).filter(|_| is_float).map_or(Scalar::Int(width), Scalar::Float).into())
}

fn meaning(name: &str, kinds: &str, formula: Option<&str>) -> Meaning {
    let suffix = name.split('+').next().unwrap_or(name).rsplit('_').next().unwrap_or_default();
    let kind = |letter: char| match letter {
        'x' => number(suffix.starts_with('F'), suffix[1..].parse().unwrap_or(32)),
        'm' => Kind::Mask,
        'z' => Kind::Scc,
        'k' => Kind::Table,
        'h' | 's' => number(letter == 'h', 16),
        'f' | 'i' => number(letter == 'f', 32),
        'd' | 'l' => number(letter == 'd', 64),
        'q' => number(false, 128),
        _ => panic!("{name} has the unknown kind `{letter}`"),
    };
    let (sources, results) = kinds.split_once('>').expect("a row has sources and results");
    let [sources, results] = [sources, results].map(|letters| letters.chars().map(kind).collect());
    let chain = CARRY_CHAINS.iter().find(|(names, _)| names.split(' ').any(|known| known == name)).map(|(_, op)| *op);
    let parsed = |text| node::of_opcode(text).and_then(|node| node.formula()).unwrap_or_else(|| Formula::of_row(text));
    Meaning { sources, results, formula: formula.map(parsed), intrinsic: None, chain }
}

fn spellings(pattern: &str) -> [String; 3] {
    ["16", "32", "64"].map(|width| pattern.replace('*', width))
}

pub(super) static MEANINGS: LazyLock<FxHashMap<String, Meaning>> = LazyLock::new(|| {
    let mut meanings = FxHashMap::default();
    let mut add = |pattern: &str, kinds: &str, formula: &str| {
        for name in spellings(pattern) {
            meanings.entry(name).or_insert_with_key(|name| meaning(name, kinds, Some(formula)));
        }
    };
    for (names, kinds, formula) in ROWS {
        names.split(' ').for_each(|pattern| add(pattern, kinds, formula));
    }
    for (condition, on_floats, on_ints) in CONDITIONS {
        let [signed, unsigned] =
            if ["eq", "ne"].contains(&on_ints) { ["icmp.", "icmp."] } else { ["icmp.s", "icmp.u"] };
        let compares = [
            ("F", "fcmp.", on_floats, None),
            ("I", signed, on_ints, Some("sext")),
            ("U", unsigned, on_ints, Some("zext")),
        ];
        for (letter, op, predicate, extend) in compares.into_iter().filter(|compare| !compare.2.is_empty()) {
            for (unit, kinds) in [("V", "xx>m"), ("S", "xx>z")] {
                add(&format!("{unit}_CMP_{condition}_{letter}*"), kinds, &format!("{op}{predicate}(a, b)"));
            }
            // These compare with a 16-bit constant, extended as the name's type says.
            if let Some(extend) = extend {
                add(&format!("S_CMPK_{condition}_{letter}32"), "is>z", &format!("{op}{predicate}(a, {extend}.i32(b))"));
            }
        }
    }
    for (names, kinds, intrinsic) in INTRINSICS {
        for name in names.split(' ').flat_map(spellings) {
            meanings.entry(name).or_insert_with_key(|name| meaning(name, kinds, None)).intrinsic = Some(*intrinsic);
        }
    }
    meanings
});

impl Kind {
    pub fn ty(&self) -> Type {
        match self {
            Kind::Number(ty) => ty.clone(),
            Kind::Table => Type::int(8),
            Kind::Mask | Kind::Scc => Type::BOOL,
        }
    }

    pub fn is_float(&self) -> bool {
        self.ty().format().is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use laneproof_ir::Function;
    use laneproof_ir::formula::Builder;

    /// The verifier's tests prove these cases. Each starts with a comment that names a processor and a row.
    const VALUE_CHECKS: [&str; 2] = [
        include_str!("../../../verifier/tests/verifier/mir/rows-selected.ll"),
        include_str!("../../../verifier/tests/verifier/mir/rows-stated.ll"),
    ];

    #[test]
    fn every_row_has_a_value_check() {
        let cases = VALUE_CHECKS.iter().flat_map(|file| file.split("\n\n").skip(1));
        let checked = Vec::from_iter(cases.filter_map(|case| case.lines().next()?.rsplit(' ').next()));
        // A name belongs to the first row that has it.
        let mut taken = rustc_hash::FxHashSet::default();
        for (patterns, ..) in ROWS {
            let own = Vec::from_iter(patterns.split(' ').flat_map(spellings).filter(|name| taken.insert(name.clone())));
            assert!(own.iter().any(|name| checked.contains(&name.as_str())), "no test reaches {own:?}");
        }
    }

    #[test]
    fn every_row_makes_results_of_its_kinds() {
        for (name, meaning, formula) in MEANINGS.iter().filter_map(|(name, it)| Some((name, it, it.formula.as_ref()?)))
        {
            let mut function = Function::default();
            let source = |kind: &Kind| match kind {
                Kind::Table => laneproof_ir::Constant::int(kind.ty(), 1).into(),
                Kind::Number(_) | Kind::Mask | Kind::Scc => function.add_param("", kind.ty()),
            };
            let sources: Vec<_> = meaning.sources.iter().map(source).collect();
            let mut builder = Builder::new(function);
            let results = builder.expand(formula, &sources, &meaning.results[0].ty());
            let results = results.unwrap_or_else(|error| panic!("{name}: {error}"));
            let implied = usize::from(meaning.results.len() == 2 && meaning.results[1] == Kind::Scc);
            assert!(results.len() + implied >= meaning.results.len(), "{name}");
            for (result, kind) in results.iter().zip(&meaning.results) {
                assert_eq!(builder.ty(result).width(), kind.ty().width(), "{name}");
            }
        }
    }
}
