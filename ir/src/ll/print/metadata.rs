//! Prints the metadata of instructions and loops.

use crate::{AccessTag, Attrs, Flags, Format, Inst, MemoryClaim, Scope, TypeNode};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// The numbered nodes of a module.
#[derive(Default)]
pub(super) struct Nodes {
    texts: Vec<String>,
    numbers: FxHashMap<String, usize>,
    /// By address, since a type is shared by all that hold it.
    types: FxHashMap<*const TypeNode, String>,
    scopes: FxHashMap<Scope, String>,
    domains: FxHashMap<usize, String>,
}

impl Nodes {
    pub fn text(&self) -> String {
        self.texts.iter().enumerate().map(|(number, text)| format!("!{number} = {text}\n")).collect()
    }

    fn node(&mut self, items: &[String]) -> String {
        let number = self.numbers.entry(format!("!{{{}}}", items.join(", "))).or_insert_with_key(|text| {
            self.texts.push(text.clone());
            self.texts.len() - 1
        });
        format!("!{number}")
    }

    /// A node that starts with its own name, and so equals no other.
    fn distinct(&mut self, items: &[String]) -> String {
        let name = format!("!{}", self.texts.len());
        self.texts
            .push(format!("distinct !{{{name}{}}}", items.iter().map(|item| format!(", {item}")).collect::<String>()));
        name
    }

    pub fn of_loop(&mut self, options: &[String]) -> String {
        let options: Vec<String> = options.chunks(1).map(|option| self.node(option)).collect();
        if options.is_empty() { String::new() } else { format!(", !llvm.loop {}", self.distinct(&options)) }
    }

    fn type_node(&mut self, ty: &Arc<TypeNode>) -> String {
        if !self.types.contains_key(&Arc::as_ptr(ty)) {
            let members = ty.members.iter().map(|(offset, member)| format!("{}, i64 {offset}", self.type_node(member)));
            let items: Vec<String> = [format!("!\"{}\"", ty.name)].into_iter().chain(members).collect();
            let name = self.node(&items);
            self.types.insert(Arc::as_ptr(ty), name);
        }
        self.types[&Arc::as_ptr(ty)].clone()
    }

    fn tag(&mut self, tag: &AccessTag) -> String {
        let items = [self.type_node(&tag.base), self.type_node(&tag.access), format!("i64 {}", tag.offset)];
        self.node(&items)
    }

    fn scope(&mut self, scope: Scope) -> String {
        let domain = self.domains.get(&scope.domain).cloned().unwrap_or_else(|| self.distinct(&[]));
        self.domains.insert(scope.domain, domain.clone());
        let name = self.scopes.get(&scope).cloned().unwrap_or_else(|| self.distinct(&[domain]));
        self.scopes.insert(scope, name.clone());
        name
    }

    pub fn scopes(&mut self, scopes: &[Scope]) -> String {
        let items: Vec<String> = scopes.iter().map(|scope| self.scope(*scope)).collect();
        self.node(&items)
    }

    /// What an access promises about its memory.
    pub fn of_access(&mut self, inst: &Inst) -> String {
        let mut text = String::new();
        if let Some(aliasing) = &inst.aliasing {
            text.extend(aliasing.tag.as_ref().map(|tag| format!(", !tbaa {}", self.tag(tag))));
            for (key, scopes) in [("alias.scope", &aliasing.scopes), ("noalias", &aliasing.apart_from)] {
                text.extend((!scopes.is_empty()).then(|| format!(", !{key} {}", self.scopes(scopes))));
            }
        }
        for claim in &inst.claims {
            let node = match claim {
                MemoryClaim::Invariant | MemoryClaim::InvariantGroup | MemoryClaim::NotClobbered => "!{}".into(),
                // No loop that is printed names a group.
                MemoryClaim::Parallel(_) => continue,
                MemoryClaim::FieldTypes(fields) => {
                    let fields = fields.iter().map(|(bytes, tag)| {
                        format!("i64 {}, i64 {}, {}", bytes.start, bytes.end - bytes.start, self.tag(tag))
                    });
                    let items: Vec<String> = fields.collect();
                    self.node(&items)
                }
            };
            text += &format!(", {} {node}", claim.name());
        }
        text
    }
}

/// What the result's attributes say, where no attribute can stand.
pub(super) fn of_result(attrs: &Attrs, of_call: bool) -> String {
    let mut text = String::new();
    if attrs.ranges.len() > usize::from(of_call) {
        let ends = attrs.ranges.iter().flat_map(|(low, high)| [low, high]);
        let ends: Vec<_> = ends.map(|end| format!("i{} {}", end.width(), end.signed_decimal())).collect();
        text += &format!(", !range !{{{}}}", ends.join(", "));
    }
    if of_call {
        return text;
    }
    text.extend((attrs.nofpclass != 0).then(|| format!(", !nofpclass !{{i32 {}}}", attrs.nofpclass)));
    let sizes = [
        ("align", attrs.align),
        ("dereferenceable", attrs.dereferenceable),
        ("dereferenceable_or_null", attrs.dereferenceable_or_null),
    ];
    text.extend(sizes.iter().filter(|row| row.1 > 0).map(|(key, bytes)| format!(", !{key} !{{i64 {bytes}}}")));
    let switches = [("nonnull", attrs.nonnull), ("noundef", attrs.noundef)];
    text.extend(switches.iter().filter(|row| row.1).map(|(key, _)| format!(", !{key} !{{}}")));
    text
}

pub(super) fn accuracy(inst: &Inst) -> String {
    let ulps = inst.most_ulps.filter(|_| inst.flags.contains(Flags::AFN));
    let node = |ulps: f32| format!(", !fpmath !{{float {}}}", Format::Single.literal(ulps.to_bits().into()));
    ulps.map(node).unwrap_or_default()
}
