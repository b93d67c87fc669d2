//! Reads the metadata of functions and instructions. Each kind is modelled, harmless or refused.

use super::attributes::check_fit;
use super::{Parser, harmless};
use crate::lexer::{Kind, Token};
use crate::{Bits, Flags, Format, Inst, MemoryClaim, Op, Result, Scalar, Type, class};

/// A node that is written out can double in size at each level.
const MOST_NODE_BYTES: usize = 1 << 14;

impl Parser<'_, '_> {
    /// Reads the node that follows `key`, and applies it to `inst`, or without one to the function.
    pub(super) fn attachment(&mut self, key: Token, inst: Option<&mut Inst>) -> Result<()> {
        let node = self.cursor.expect_kind(Kind::Metadata, "a metadata node")?;
        let inline = self.cursor.index() - 1;
        if node.text.is_empty() || self.cursor.peek().is("(") {
            self.cursor.skip_group()?;
        }
        let index = if node.text.is_empty() { Some(inline) } else { self.scope.metadata.get(node.text).copied() };
        let index = || index.ok_or_else(|| node.invalid(format!("!{} is not defined", node.text)));
        let refusal = || Err(key.unsupported(format!("the metadata !{} in this place", key.text)));
        let inst = match inst {
            _ if harmless::METADATA.has(key.text) => return Ok(()),
            None if key.text == "reqd_work_group_size" => {
                let sizes = self.numbers(index()?, node)?;
                self.function.claims.work_group_shape = Some(sizes.iter().map(Bits::saturated).collect());
                return Ok(());
            }
            None => return refusal(),
            Some(inst) => inst,
        };
        let (is_load, is_call) = (inst.op == Op::Load, !inst.op.is_instruction());
        let is_access = inst.op.reads_memory() || inst.op.writes_memory();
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
            "tbaa" | "alias.scope" | "noalias" | "invariant.load" | "invariant.group" | "amdgpu.noclobber"
                if is_access =>
            {
                self.promises.if_writes = Some(key.unsupported(format!("!{} in a function that stores", key.text)));
                inst.claims.extend(match key.text {
                    "tbaa" => {
                        let mut text = String::new();
                        self.write_node(index()?, &mut text)?;
                        Some(MemoryClaim::AccessType(text))
                    }
                    "invariant.load" => Some(MemoryClaim::Invariant),
                    "invariant.group" => Some(MemoryClaim::InvariantGroup),
                    "amdgpu.noclobber" => Some(MemoryClaim::NotClobbered),
                    // A scope relates only this function's accesses, and they all read.
                    _ => None,
                });
            }
            _ => return refusal(),
        }
        check_fit(&inst.result_attrs, &inst.ty, key)
    }

    /// The one or more integers of the node at `index`.
    fn numbers(&mut self, index: usize, node: Token) -> Result<Vec<Bits>> {
        let number = |parser: &mut Self| parser.ty().and_then(|ty| parser.bound(ty.width().max(1)));
        let numbers = self.elsewhere(index + 1, |parser| parser.cursor.expect("{").and(parser.list("}", number)))?;
        if numbers.is_empty() { Err(node.invalid("this node needs a number")) } else { Ok(numbers) }
    }

    /// Writes out the node at `index`, with the nodes that it refers to in place of their numbers.
    fn write_node(&mut self, index: usize, text: &mut String) -> Result<()> {
        self.elsewhere(index + 1, |parser| {
            for token in parser.cursor.skip_group()? {
                if text.len() > MOST_NODE_BYTES {
                    return Err(
                        token.unsupported(format!("metadata of more than the limit of {MOST_NODE_BYTES} bytes"))
                    );
                }
                if token.kind == Kind::Metadata && !token.is_quoted && !token.text.is_empty() {
                    let inner = parser.scope.metadata.get(token.text);
                    let inner = inner.ok_or_else(|| token.invalid(format!("!{} is not defined", token.text)))?;
                    parser.write_node(*inner, text)?;
                } else if token.is_quoted {
                    *text += &format!("\"{}\" ", token.name());
                } else if !token.text.is_empty() {
                    *text += &format!("{} ", token.text);
                }
            }
            Ok(())
        })
    }
}
