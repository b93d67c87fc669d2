//! The promises that two accesses do not overlap: `!tbaa`, `!alias.scope` and `!noalias`.

use std::sync::Arc;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Aliasing {
    pub tag: Option<AccessTag>,
    /// `!alias.scope`; of [`Op::ScopeStart`](crate::Op::ScopeStart), the scopes that start.
    pub scopes: Vec<Scope>,
    /// `!noalias`.
    pub apart_from: Vec<Scope>,
}

/// Both numbers mean something only within one module.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Scope {
    pub id: usize,
    pub domain: usize,
}

/// An access of the type `access`, at `offset` in a value of the type `base`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct AccessTag {
    pub base: Arc<TypeNode>,
    pub access: Arc<TypeNode>,
    pub offset: u64,
}

/// A struct has its fields as members, a scalar its parent at offset 0, and a root none.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct TypeNode {
    pub name: String,
    pub members: Vec<(u64, Arc<TypeNode>)>,
}

impl TypeNode {
    /// Itself, and the types that lie around `offset` in it, each with the offset in that type.
    fn path(&self, offset: u64) -> impl Iterator<Item = (&TypeNode, u64)> {
        std::iter::successors(Some((self, offset)), |(node, offset)| {
            let (start, member) = node.members.iter().rev().find(|(start, _)| start <= offset)?;
            Some((&**member, offset - start))
        })
    }
}

impl AccessTag {
    /// Whether it says all that `weaker` does: that is the same field in a part of its base, or a type above its own.
    pub fn implies(&self, weaker: &AccessTag) -> bool {
        match weaker.base == weaker.access {
            true => self.access.path(0).any(|(node, _)| *node == *weaker.access),
            false => {
                self.access == weaker.access
                    && self.base.path(self.offset).any(|it| it == (&weaker.base, weaker.offset))
            }
        }
    }

    /// Whether the two accesses are promised not to overlap.
    pub fn excludes(&self, other: &AccessTag) -> bool {
        let mut ancestors = self.access.path(0).map(|(node, _)| node);
        // Types with different roots say nothing about each other.
        let Some(common) = ancestors.find(|ours| other.access.path(0).any(|(theirs, _)| theirs == *ours)) else {
            return false;
        };
        let may_hold = |whole: &AccessTag, part: &AccessTag| {
            if whole.access == whole.base && *whole.access == *common {
                return Some(true);
            }
            let (node, offset) = whole.base.path(whole.offset).find(|(node, _)| **node == *part.base)?;
            Some(offset == part.offset || *node == *whole.access || part.base == part.access)
        };
        !may_hold(self, other).or_else(|| may_hold(other, self)).unwrap_or(false)
    }
}

impl Aliasing {
    /// Whether the two accesses are promised not to overlap.
    pub fn excludes(&self, other: &Aliasing) -> bool {
        let keeps_out = |outer: &Aliasing, inner: &Aliasing| {
            outer.apart_from.iter().any(|Scope { domain, .. }| {
                let mut scopes = inner.scopes.iter().filter(|scope| scope.domain == *domain).peekable();
                scopes.peek().is_some() && scopes.all(|scope| outer.apart_from.contains(scope))
            })
        };
        let by_type = self.tag.as_ref().zip(other.tag.as_ref()).is_some_and(|(ours, theirs)| ours.excludes(theirs));
        by_type || keeps_out(self, other) || keeps_out(other, self)
    }
}
