//! The names of operations. All but the few synonyms here come from the tables that the other readers use.

use super::syntax::Action;
use crate::signature::Slot;
use crate::{Flags, Op, Owner, Predicate, Spelling, node, row};
use rustc_hash::FxHashMap;
use std::sync::LazyLock;

/// SelectionDAG's names, and Alive's, where they are not ours.
#[rustfmt::skip]
const SYNONYMS: &[(&str, &str)] = &[
    ("srl", "lshr"), ("sra", "ashr"), ("truncate", "trunc"), ("zero_extend", "zext"), ("sign_extend", "sext"),
    ("sign_extend_inreg", "sext_inreg"), ("assertsext", "assert_sext"), ("assertzext", "assert_zext"),
    ("avgflooru", "uavgfloor"), ("avgfloors", "savgfloor"), ("avgceilu", "uavgceil"), ("avgceils", "savgceil"),
    ("uaddo_carry", "uadde"), ("usubo_carry", "usube"), ("saddo_carry", "sadde"), ("ssubo_carry", "ssube"),
    ("build_pair", "merge_values"), ("ptradd", "ptr_add"), ("shuffle_vector", "vector_shuffle"),
    ("fp_extend", "fpext"), ("fp_round", "fptrunc"), ("fp_to_sint", "fptosi"), ("fp_to_uint", "fptoui"),
    ("fp_to_sint_sat", "fptosi_sat"), ("fp_to_uint_sat", "fptoui_sat"), ("sint_to_fp", "sitofp"),
    ("uint_to_fp", "uitofp"), ("fround", "round"), ("froundeven", "roundeven"), ("llrint", "lrint"),
    ("mload", "masked_load"), ("mstore", "masked_store"), ("mgather", "masked_gather"), ("mscatter", "masked_scatter"),
    ("fmin", "fminnum"), ("fmax", "fmaxnum"), ("addrspace_cast", "addrspacecast"),
    ("vshli", "pslli"), ("vsrli", "psrli"), ("vsrai", "psrai"), ("vshlv", "psllv"), ("vsrlv", "psrlv"),
    ("vsrav", "psrav"), ("vpmaddwd", "pmaddwd"), ("vpmaddubsw", "pmaddubsw"),
];

/// Each operation under its own name. An earlier one keeps a name that a later one has too.
fn own_names() -> impl Iterator<Item = (&'static str, Action)> {
    let operations = Op::all().filter(|op| !matches!(op, Op::Known | Op::NotPoison));
    let others = [("ZExtOrTrunc", Action::Resize), ("unmerge_values", Action::Part { index: 0, count: 1 })];
    let nodes = node::all().map(|node| (node.name, Action::Expand(node)));
    operations.map(|op| (op.name(), Action::Apply(op))).chain(nodes).chain(others)
}

static ACTIONS: LazyLock<FxHashMap<String, Action>> = LazyLock::new(|| {
    let mut actions = FxHashMap::default();
    let mut add = |name: &str, action| _ = actions.entry(name.replace('.', "_")).or_insert(action);
    own_names().for_each(|(name, action)| add(name, action));
    for op in Op::ALL {
        if let Spelling::Intrinsic(name, _) = op.spelling() {
            add(name, Action::Apply(*op));
        }
    }
    for row in row::all() {
        let intrinsics = row.forms.iter().filter(|form| !form.intrinsic.is_empty());
        intrinsics.for_each(|form| add(&form.intrinsic, Action::Apply(Op::Row(row))));
    }
    let opcodes = node::OPERATIONS.iter().map(|(opcode, op, _)| (*opcode, Action::Apply(*op)));
    for (opcode, action) in opcodes.chain(node::all().map(|node| (node.opcode, Action::Expand(node)))) {
        opcode.strip_prefix("G_").into_iter().for_each(|name| add(&name.to_lowercase(), action));
    }
    for (synonym, name) in SYNONYMS {
        if let Some(action) = actions.get(*name).copied() {
            actions.entry(synonym.to_string()).or_insert(action);
        }
    }
    actions
});

/// The operation that is written `namespace::name`, or `name` if the namespace is empty.
pub(super) fn action(namespace: &str, name: &str) -> Option<Action> {
    let lower = name.strip_prefix("G_").unwrap_or(name).to_lowercase();
    let (prefixes, owners): (&[&str], &[Owner]) = match namespace {
        "" | "ISD" | "TargetOpcode" | "AMDGPU" | "AArch64" => (&[], &[]),
        "X86ISD" => (&["x86_"], &[Owner::X86]),
        "AArch64ISD" => (&["aarch64_", "aarch64_neon_"], &[Owner::AArch64]),
        "AMDGPUISD" => (&["amdgcn_"], &[Owner::Amdgpu, Owner::UpToGfx7, Owner::FromGfx8]),
        _ => return None,
    };
    // A target's node may share its name with a generic one that means something else.
    let is_owned = |action: &&Action| owners.is_empty() || action.owner() != Owner::Any || lower == "dup";
    let own = prefixes.iter().find_map(|prefix| ACTIONS.get(&format!("{prefix}{lower}")));
    let is_capitals = !name.contains(char::is_lowercase) || !namespace.is_empty();
    let named = ACTIONS.get(name).or_else(|| ACTIONS.get(&lower).filter(|_| is_capitals));
    let found = own.or(named.filter(is_owned))?;
    let is_foreign = !owners.is_empty() && ![Owner::Any, Owner::AmdgpuAndAArch64].contains(&found.owner());
    (!is_foreign || owners.contains(&found.owner())).then_some(*found)
}

/// The name of each operation that rules have, with the targets that have it.
pub fn operations() -> Vec<(&'static str, Owner)> {
    let is_its_own = |(name, action): &(&str, Action)| ACTIONS.get(*name) == Some(action) && action.is_in_rules();
    own_names().filter(is_its_own).map(|(name, action)| (name, action.owner())).collect()
}

/// What a translation into the rule language needs to know of an operation.
#[derive(Clone, Copy, Debug)]
pub struct Signature {
    /// The last may stand for more.
    pub args: &'static [Slot],
    pub results: &'static [Slot],
    pub flags: Flags,
    pub has_predicate: bool,
}

/// `None` if rules have no operation of that name.
pub fn signature(name: &str) -> Option<Signature> {
    let action = action("", name).filter(|action| action.is_in_rules())?;
    let (args, results, _) = action.slots();
    Some(Signature { args, results, flags: action.flags(), has_predicate: action.has_predicate() })
}

/// What ends the message about a name that is none of `known`.
pub(super) fn suggestion<'k>(name: &str, known: impl Iterator<Item = &'k str>) -> Option<String> {
    let name = name.to_lowercase();
    let likeness = |other: &str| {
        let other = other.to_lowercase();
        strsim::normalized_damerau_levenshtein(&name, &other) + strsim::jaro_winkler(&name, &other)
    };
    let ranked = known.map(|other| (likeness(other), std::cmp::Reverse(other)));
    let (likeness, nearest) = ranked.max_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)))?;
    (likeness > 1.3).then(|| format!("; did you mean `{}`?", nearest.0))
}

pub(super) fn unknown_operation(name: &str) -> String {
    let bare = name.rsplit("::").next().unwrap_or(name).trim_start_matches("G_");
    let hint = suggestion(bare, ACTIONS.keys().map(String::as_str));
    format!("unknown operation `{name}`{}", hint.unwrap_or("; `laneproof targets` lists them".into()))
}

/// A predicate as LLVM IR or SelectionDAG spells it.
pub(super) fn predicate(name: &str, is_float: bool) -> Option<Predicate> {
    let lower = name.to_lowercase();
    let Some(code) = lower.strip_prefix("set") else { return Predicate::parse(name, is_float) };
    let code = [("o", "ord"), ("uo", "uno")].into_iter().find(|(own, _)| *own == code).map_or(code, |(_, name)| name);
    Predicate::parse(code, is_float).or_else(|| Predicate::parse(&format!("s{code}"), is_float))
}

#[test]
fn every_synonym_names_an_operation() {
    assert_eq!(Vec::from_iter(SYNONYMS.iter().filter(|(synonym, _)| !ACTIONS.contains_key(*synonym))), [&("", ""); 0]);
}
