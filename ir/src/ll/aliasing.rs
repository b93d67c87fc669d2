//! Reads the nodes of `!tbaa`, `!tbaa.struct`, `!alias.scope` and `!noalias`.

use super::Parser;
use super::metadata::Item;
use crate::lexer::Token;
use crate::{AccessTag, Result, Scope, TypeNode, limits};
use rustc_hash::FxHashMap;
use std::ops::Range;
use std::sync::Arc;

/// A type can double in size with each node, and types of two modules are compared part by part.
const MOST_PARTS: usize = 100_000;

#[derive(Clone)]
struct KnownType {
    node: Arc<TypeNode>,
    parts: usize,
    depth: usize,
}

/// The nodes that the functions of a module have read so far.
#[derive(Default)]
pub(super) struct Known {
    /// By the index of the node's first token.
    types: FxHashMap<usize, KnownType>,
    /// Scopes and domains are numbered by their text, which has a unique string or their own name.
    numbers: FxHashMap<String, usize>,
}

impl Parser<'_, '_> {
    /// Also returns whether the tag says that the memory is constant.
    pub(super) fn access_tag(&mut self, index: usize, key: Token) -> Result<(AccessTag, bool)> {
        let items = self.items(index)?;
        let (base, access, offset, rest) = match &items[..] {
            [Item::Node(base), Item::Node(access), Item::Number(offset), rest @ ..] => {
                (self.type_node(*base, key)?.node, self.type_node(*access, key)?.node, *offset, rest)
            }
            [Item::Text(name), Item::Node(parent), rest @ ..] => {
                let members = vec![(0, self.type_node(*parent, key)?.node)];
                let scalar = Arc::new(TypeNode { name: name.clone(), members });
                (scalar.clone(), scalar, 0, rest)
            }
            _ => return Err(key.unsupported("!tbaa in this form")),
        };
        match rest {
            [] | [Item::Number(0 | 1)] => Ok((AccessTag { base, access, offset }, rest == [Item::Number(1)])),
            _ => Err(key.unsupported("!tbaa with sizes")),
        }
    }

    fn type_node(&mut self, index: usize, key: Token) -> Result<KnownType> {
        if let Some(known) = self.scope.known_aliasing.borrow().types.get(&index) {
            return Ok(known.clone());
        }
        let items = self.items(index)?;
        let (name, fields) = match &items[..] {
            _ if self.cursor.token_at(index - 1).is("distinct") => {
                return Err(key.unsupported("!tbaa with a distinct type"));
            }
            [Item::Text(name), fields @ ..] => (name.clone(), fields),
            [Item::Node(_), Item::Number(_), ..] => return Err(key.unsupported("!tbaa with sizes")),
            _ => return Err(key.unsupported("!tbaa with a nameless type")),
        };
        let (mut members, mut parts, mut depth) = (Vec::new(), 1, 1);
        self.cursor.enter()?;
        for field in fields.chunks(2) {
            let (member, offset) = match field {
                [Item::Node(member), Item::Number(offset)] => (self.type_node(*member, key)?, *offset),
                [Item::Node(parent)] if fields.len() == 1 => (self.type_node(*parent, key)?, 0),
                _ => return Err(key.unsupported("!tbaa in this form")),
            };
            (parts, depth) = (parts + member.parts, depth.max(member.depth + 1));
            members.push((offset, member.node));
        }
        self.cursor.leave();
        if parts > MOST_PARTS || depth > limits::NESTING {
            return Err(
                key.unsupported(format!("!tbaa past the limit of {MOST_PARTS} parts or {} levels", limits::NESTING))
            );
        }
        let known = KnownType { node: Arc::new(TypeNode { name, members }), parts, depth };
        self.scope.known_aliasing.borrow_mut().types.insert(index, known.clone());
        Ok(known)
    }

    pub(super) fn field_tags(&mut self, index: usize, key: Token) -> Result<Vec<(Range<u64>, AccessTag)>> {
        let mut fields = Vec::new();
        for field in self.items(index)?.chunks(3) {
            match field {
                [Item::Number(start), Item::Number(size), Item::Node(tag)] => {
                    fields.push((*start..start.saturating_add(*size), self.access_tag(*tag, key)?.0));
                }
                [Item::Number(_), Item::Number(_), Item::Null] => {}
                _ => return Err(key.unsupported("!tbaa.struct in this form")),
            }
        }
        Ok(fields)
    }

    pub(super) fn scopes(&mut self, index: usize, key: Token) -> Result<Vec<Scope>> {
        let malformed = || key.unsupported("a list of alias scopes in this form");
        let mut scopes = Vec::new();
        for item in self.items(index)? {
            let Item::Node(scope) = item else { return Err(malformed()) };
            let [_, Item::Node(domain), ..] = self.items(scope)?[..] else { return Err(malformed()) };
            scopes.push(Scope { id: self.number_of(scope)?, domain: self.number_of(domain)? });
        }
        Ok(scopes)
    }

    fn number_of(&mut self, index: usize) -> Result<usize> {
        let is_distinct = self.cursor.token_at(index - 1).is("distinct");
        let text = if is_distinct { index.to_string() } else { format!("{:?}", self.items(index)?) };
        let numbers = &mut self.scope.known_aliasing.borrow_mut().numbers;
        let next = numbers.len();
        Ok(*numbers.entry(text).or_insert(next))
    }
}
