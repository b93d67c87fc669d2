//! Reads the metadata of functions and instructions. Each kind is modelled, harmless or refused.

use super::attributes::check_fit;
use super::{Parser, harmless};
use crate::lexer::{Kind, Token};
use crate::{Aliasing, Bits, Flags, Format, Inst, MemoryClaim, Op, Result, Scalar, Type, class};
use std::sync::Arc;

/// An operand of a node.
#[derive(Debug, PartialEq)]
pub(super) enum Item {
    Text(String),
    /// The index of its first token.
    Node(usize),
    Number(u64),
    Null,
    Other,
}

impl Parser<'_, '_> {
    /// Moves past a node or its name, and returns the index of its first token.
    pub(super) fn node(&mut self) -> Result<usize> {
        let (inline, node) = (self.cursor.index(), self.cursor.expect_kind(Kind::Metadata, "a metadata node")?);
        if node.text.is_empty() || self.cursor.peek().is("(") {
            return self.cursor.skip_group().map(|_| inline);
        }
        self.scope
            .metadata
            .get(node.text)
            .copied()
            .ok_or_else(|| node.invalid(format!("!{} is not defined", node.text)))
    }

    /// The operands of the node at `index`. One of debug information has none.
    pub(super) fn items(&mut self, index: usize) -> Result<Vec<Item>> {
        self.elsewhere(
            index + 1,
            |parser| if parser.cursor.eat("{") { parser.list("}", Self::item) } else { Ok(Vec::new()) },
        )
    }

    fn item(&mut self) -> Result<Item> {
        let first = self.cursor.peek();
        if first.kind == Kind::Metadata {
            return if first.is_quoted {
                Ok(Item::Text(self.cursor.take().name().into()))
            } else {
                self.node().map(Item::Node)
            };
        }
        while !self.cursor.peek().is(",") && !self.cursor.peek().is("}") {
            self.cursor.skip_group()?;
        }
        let number = self.cursor.previous().text.parse().ok().filter(|_| first.text.starts_with('i'));
        Ok(number.map_or(if first.is("null") { Item::Null } else { Item::Other }, Item::Number))
    }

    /// Reads the node of `!llvm.loop`. Options that refer to other nodes, such as those for later loops, are left out.
    pub(super) fn loop_options(&mut self) -> Result<Vec<String>> {
        let index = self.node()?;
        let mut options = Vec::new();
        for item in self.items(index)? {
            let Item::Node(option) = item else { continue };
            let items = self.items(option)?;
            let [Item::Text(name), rest @ ..] = &items[..] else { continue };
            if name == "llvm.loop.parallel_accesses" {
                self.function.claims.parallel_loops = true;
                self.header.parallel_groups.extend(nodes(rest));
            }
            if rest.iter().all(|item| matches!(item, Item::Number(_) | Item::Other)) {
                let tokens = self.elsewhere(option + 1, |parser| parser.cursor.skip_group())?;
                let words = tokens[2..tokens.len() - 1]
                    .iter()
                    .map(|it| if it.is(",") { ",".into() } else { format!(" {}", it.text) });
                options.push(format!("!\"{name}\"{}", words.collect::<String>()));
            }
        }
        Ok(options)
    }

    /// Reads the node that follows `key`, and applies it to `inst`, or without one to the function.
    pub(super) fn attachment(&mut self, key: Token, inst: Option<&mut Inst>) -> Result<()> {
        let node = self.cursor.peek();
        let index = self.node();
        // Tests often leave out the nodes that do not matter.
        let index = if node.kind == Kind::Metadata { || index.clone() } else { return index.map(drop) };
        let refusal = || Err(key.unsupported(format!("the metadata !{} in this place", key.text)));
        let inst = match inst {
            _ if harmless::METADATA.has(key.text) => return Ok(()),
            None if key.text == "reqd_work_group_size" => {
                let sizes = self.numbers(index()?, node)?;
                self.function.claims.work_group_shape = Some(sizes.iter().map(Bits::saturated).collect());
                return Ok(());
            }
            None if key.text == "llvm.access.group" => return Ok(()),
            None => return refusal(),
            Some(inst) => inst,
        };
        let (is_load, is_call) = (inst.op == Op::Load, !inst.op.is_instruction() || inst.op == Op::Call);
        let is_marker = matches!(inst.op, Op::LifetimeStart | Op::LifetimeEnd | Op::ScopeStart);
        let is_access = (inst.op.reads_memory() || inst.op.writes_memory()) && !is_marker;
        let attrs = &mut inst.result_attrs;
        match key.text {
            "range" if !attrs.ranges.is_empty() => return Err(key.unsupported("both range and !range on one call")),
            "range" if is_load || is_call => {
                let ends = self.numbers(index()?, node)?;
                if ends.chunks(2).any(|ends| ends.len() < 2 || ends[0] == ends[1]) {
                    return Err(node.invalid("a range has two ends, which differ"));
                }
                attrs.ranges = ends.chunks(2).map(|ends| (ends[0].clone(), ends[1].clone())).collect();
            }
            "nofpclass" if is_load => {
                attrs.nofpclass |= self.numbers(index()?, node)?[0].low_word() as u16 & class::ALL
            }
            "noundef" if is_load => attrs.noundef = true,
            "nonnull" if is_load => attrs.nonnull = true,
            "align" if is_load => {
                let bytes = Some(self.numbers(index()?, node)?[0].saturated()).filter(|bytes| bytes.is_power_of_two());
                attrs.align = bytes.ok_or_else(|| node.invalid("an alignment is a power of two"))?;
            }
            "dereferenceable" if is_load => attrs.dereferenceable = self.numbers(index()?, node)?[0].saturated(),
            "dereferenceable_or_null" if is_load => {
                attrs.dereferenceable_or_null = self.numbers(index()?, node)?[0].saturated()
            }
            "fpmath" if inst.flags.contains(Flags::AFN) => {}
            "fpmath" if inst.op.flags().contains(Flags::AFN) => {
                let single = Type::Scalar(Scalar::Float(Format::Single));
                let bound =
                    self.elsewhere(index()? + 1, |parser| parser.cursor.expect("{").and(parser.typed_value()))?;
                let bits = bound.constant().filter(|bound| bound.ty == single).and_then(|bound| bound.splat_bits());
                let ulps = bits.map(|bits| f32::from_bits(bits.low_word() as u32)).filter(|ulps| *ulps > 0.0);
                inst.most_ulps = Some(ulps.ok_or_else(|| node.invalid("!fpmath takes a positive float"))?);
                inst.flags |= Flags::AFN;
            }
            "tbaa" if is_access => {
                let (tag, is_constant) = self.access_tag(index()?, key)?;
                aliasing(inst).tag = Some(tag);
                if is_constant {
                    claim(inst, MemoryClaim::Invariant);
                }
            }
            "alias.scope" if is_access => aliasing(inst).scopes = self.scopes(index()?, key)?,
            "noalias" if is_access => aliasing(inst).apart_from = self.scopes(index()?, key)?,
            "tbaa.struct" if is_access => claim(inst, MemoryClaim::FieldTypes(self.field_tags(index()?, key)?)),
            "invariant.load" if is_access => claim(inst, MemoryClaim::Invariant),
            "invariant.group" if is_access => claim(inst, MemoryClaim::InvariantGroup),
            "amdgpu.noclobber" if is_access => claim(inst, MemoryClaim::NotClobbered),
            "llvm.access.group" => {
                // It is a group, or a list of them.
                if let Some(group) = index().ok().filter(|_| is_access) {
                    let groups = nodes(&self.items(group)?).chain([group]).collect();
                    claim(inst, MemoryClaim::Parallel(groups));
                }
            }
            // They speak of accesses, and this call makes none.
            "tbaa" | "alias.scope" | "noalias" if is_call => {}
            _ => return refusal(),
        }
        check_fit(&inst.result_attrs, &inst.ty, key)
    }

    /// Reads `!llvm.errno.tbaa`. If that cannot be done, `errno` may have any type.
    pub(super) fn note_errno_types(&mut self, at: Token) {
        let list = self.scope.metadata.get("llvm.errno.tbaa").filter(|_| self.function.claims.errno_types.is_empty());
        if let Some(Ok(items)) = list.map(|index| self.items(*index)) {
            let tags: Result<Vec<_>> = nodes(&items).map(|node| Ok(self.access_tag(node, at)?.0)).collect();
            self.function.claims.errno_types = tags.unwrap_or_default();
        }
    }

    /// The one or more integers of the node at `index`.
    fn numbers(&mut self, index: usize, node: Token) -> Result<Vec<Bits>> {
        let number = |parser: &mut Self| parser.ty().and_then(|ty| parser.bound(ty.width().max(1)));
        let numbers = self.elsewhere(index + 1, |parser| parser.cursor.expect("{").and(parser.list("}", number)))?;
        if numbers.is_empty() { Err(node.invalid("this node needs a number")) } else { Ok(numbers) }
    }
}

fn nodes(items: &[Item]) -> impl Iterator<Item = usize> {
    items.iter().filter_map(|item| if let Item::Node(index) = item { Some(*index) } else { None })
}

fn aliasing(inst: &mut Inst) -> &mut Aliasing {
    Arc::make_mut(inst.aliasing.get_or_insert_default())
}

fn claim(inst: &mut Inst, claim: MemoryClaim) {
    if !inst.claims.contains(&claim) {
        inst.claims.push(claim);
    }
}
