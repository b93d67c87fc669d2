//! Reads calls of intrinsics.

use super::attributes::Bearer;
use super::{Parser, harmless, intrinsic, x86};
use crate::lexer::{Kind, Token};
use crate::{Attrs, Bits, Constant, Inst, Op, Operand, Param, Predicate, Result, Type};

const WORKITEM_IDS: [&str; 3] = ["workitem.id.x", "workitem.id.y", "workitem.id.z"];

impl Parser<'_, '_> {
    /// Reads what follows `call`. Returns `None` for a call that does nothing.
    pub(super) fn call(&mut self) -> Result<Option<Inst>> {
        let flags = self.flags();
        let convention = self.convention()?;
        let result_attrs = self.value_attributes(Bearer::Result)?;
        let ty = self.ty()?;
        if self.cursor.peek().is("(") {
            self.cursor.skip_group()?;
        }
        let callee = self.cursor.take();
        if callee.kind != Kind::Global {
            return Err(callee.unsupported(if callee.is("asm") { "inline assembly" } else { "an indirect call" }));
        }
        let name = callee.name();
        if !matches!(convention.as_str(), "" | "ccc") {
            return Err(callee.unsupported(format!("a call of @{name} with the convention {convention}")));
        }
        if result_attrs.noalias {
            return Err(callee.unsupported(format!("the attribute noalias on the result of @{name}")));
        }
        if harmless::INTRINSICS.has(&name) {
            self.cursor.skip_group()?;
            return self.call_attributes(Op::Copy).map(|()| None);
        }
        let mut inst = Inst { flags, result_attrs, ..Inst::new(Op::Copy, ty, Vec::new()) };
        let x86 = name.strip_prefix("llvm.x86.").and_then(x86::operation);
        let node = name.strip_prefix("laneproof.");
        let generic = name.strip_prefix("llvm.").and_then(intrinsic::Name::parse);
        if let Some(id) = name.strip_prefix("llvm.amdgcn.").filter(|id| WORKITEM_IDS.contains(id)) {
            self.cursor.expect("(").and(self.cursor.expect(")")).and(self.call_attributes(Op::Copy))?;
            return Ok(Some(Inst { args: vec![self.workitem_id(id, callee)?], ..inst }));
        }
        let op = match node {
            Some(name) => name.split('.').next().and_then(Op::named),
            None => x86.map(|(op, _)| op).or(generic.as_ref().map(|generic| generic.op)),
        };
        inst.op = op.ok_or_else(|| callee.unsupported(format!("a call of @{}", callee.text)))?;
        self.cursor.expect("(")?;
        (inst.args, inst.arg_attrs) = self.list(")", Self::argument)?.into_iter().unzip();
        self.call_attributes(inst.op)?;
        if self.cursor.eat("[") {
            self.list("]", |parser| parser.bundle(inst.op))?;
        }
        if let Some((_, Some(bits))) = x86 {
            inst.args.push(Constant::int(Type::int(32), bits.into()).into());
            inst.arg_attrs.push(Attrs::default());
        }
        if inst.op.has_predicate() {
            let float = inst.args.first().is_some_and(|arg| self.function.type_of(arg).format().is_some());
            let predicate = node.and_then(|name| Predicate::parse(name.split('.').nth(1)?, float));
            inst.predicate = predicate.ok_or_else(|| callee.invalid("the name lacks a compare predicate"))?;
        }
        self.take_alignment(&mut inst, callee)?;
        if inst.arg_attrs.iter().all(|attrs| *attrs == Attrs::default()) {
            inst.arg_attrs.clear();
        }
        if !inst.op.flags().contains(inst.flags) && inst.ty.format().is_some() {
            return Err(callee.unsupported(format!("fast-math flags on @{}", callee.text)));
        }
        let is_well_typed = self.function.check(&inst).is_ok();
        let exists = match generic {
            _ if x86.is_some() => {
                is_well_typed && x86::name(&self.function, &inst).as_deref() == name.strip_prefix("llvm.x86.")
            }
            Some(generic) if is_well_typed => generic.fits(&self.function, &inst),
            // The caller says what is wrong with the types.
            _ => true,
        };
        if exists { Ok(Some(inst)) } else { Err(callee.unsupported(format!("a call of @{name} with these types"))) }
    }

    /// A thread's index is an input like any other, so it is a parameter, below the size of the work group.
    fn workitem_id(&mut self, id: &str, callee: Token) -> Result<Operand> {
        let (function, name) = (&mut self.function, format!("${id}"));
        let denial = format!("\"amdgpu-no-{}\"", id.replace('.', "-"));
        if function.inert_attrs.iter().any(|text| text.starts_with(&denial)) {
            return Err(callee.unsupported(format!("the attribute {denial} on a function that reads that id")));
        }
        if let Some(index) = function.params.iter().position(|param| param.name == name) {
            return Ok(Operand::Param(index));
        }
        let (claims, axis) = (&function.claims, WORKITEM_IDS.iter().position(|known| *known == id));
        let required = claims.work_group_shape.as_ref().zip(axis).and_then(|(sizes, axis)| sizes.get(axis).copied());
        let most = required.unwrap_or(claims.work_group_size.as_ref().map_or(1024, |sizes| (*sizes.end()).into()));
        if !(1..=1024).contains(&most) {
            return Err(callee.unsupported(format!("a work group of {most} items")));
        }
        let ranges = vec![(Bits::zero(32), Bits::new(32, most))];
        let attrs = Attrs { noundef: true, ranges, ..Attrs::default() };
        function.params.push(Param {
            name,
            ty: Type::int(32),
            attrs,
            kind: crate::ParamKind::WorkItemId(id.chars().last().unwrap_or('x')),
        });
        Ok(Operand::Param(function.params.len() - 1))
    }

    fn argument(&mut self) -> Result<(Operand, Attrs)> {
        let ty = self.ty()?;
        // What an intrinsic does with a pointer is known, so a promise not to capture it adds nothing.
        let if_escapes = self.promises.if_escapes.take();
        let attrs = self.value_attributes(Bearer::Argument(&ty))?;
        self.promises.if_escapes = if_escapes;
        if attrs.returned {
            return Err(self.cursor.peek().unsupported("the attribute returned on an argument"));
        }
        Ok((self.value(&ty)?, attrs))
    }

    /// Moves the alignment of a masked access from its argument (up to LLVM 21) or attribute to the instruction.
    fn take_alignment(&mut self, inst: &mut Inst, callee: Token) -> Result<()> {
        if !inst.op.reads_memory() && !inst.op.writes_memory() {
            return Ok(());
        }
        let Some(pointer) = inst.args.iter().rposition(|arg| self.function.type_of(arg).is_pointer()) else {
            return Ok(());
        };
        let attrs = &mut inst.arg_attrs[pointer];
        // With noundef, a misaligned pointer is undefined behaviour even if no lane is on.
        inst.align = if attrs.noundef { attrs.align } else { std::mem::take(&mut attrs.align) }.max(1);
        if super::print::had_alignment_argument(inst.op) && inst.args.len() == 4 {
            let stated = inst.immediate(pointer + 1).filter(|bytes| *bytes == 0 || bytes.is_power_of_two());
            let stated = stated.ok_or_else(|| callee.invalid("the alignment must be a literal power of two"))?;
            let moved = if inst.op.reads_memory() { &inst.ty } else { self.function.type_of(&inst.args[0]) };
            let natural = moved.element().map_or(1, |lane| self.scope.layout.alignment(&lane.into()));
            inst.align = inst.align.max(if stated == 0 { natural } else { stated });
            inst.args.remove(pointer + 1);
            inst.arg_attrs.remove(pointer + 1);
        }
        let attrs = &inst.arg_attrs[pointer];
        let broken =
            attrs.access.never_reads && inst.op.reads_memory() || attrs.access.never_writes && inst.op.writes_memory();
        if broken { Err(callee.unsupported("an attribute that forbids what the call does")) } else { Ok(()) }
    }

    /// An operand bundle of `llvm.assume` becomes a copy with the attribute that it asserts.
    fn bundle(&mut self, op: Op) -> Result<()> {
        let tag = self.cursor.expect_kind(Kind::Quoted, "a bundle's tag")?;
        self.cursor.expect("(")?;
        let args = self.list(")", Self::typed_value)?;
        let number = args.get(1).and_then(|arg| arg.constant()?.splat_bits()).map(|bits| bits.saturated());
        let on_pointer = args.first().is_some_and(|arg| self.function.type_of(arg).is_pointer());
        let mut attrs = Attrs { noundef: true, ..Attrs::default() };
        match (tag.text, args.len(), number) {
            ("ignore" | "cold", ..) if op == Op::Assume => return Ok(()),
            ("noundef", 1, _) if op == Op::Assume => {}
            ("nonnull", 1, _) if op == Op::Assume && on_pointer => attrs.nonnull = true,
            ("align", 2, Some(bytes)) if op == Op::Assume && on_pointer && bytes.is_power_of_two() => {
                attrs.align = bytes
            }
            ("dereferenceable", 2, Some(bytes @ 1..)) if op == Op::Assume && on_pointer => {
                attrs.dereferenceable = bytes
            }
            _ => return Err(tag.unsupported(format!("the operand bundle \"{}\" in this form", tag.text))),
        }
        let copy = Inst::new(Op::Copy, self.function.type_of(&args[0]).clone(), args[..1].to_vec());
        self.add(Inst { arg_attrs: vec![attrs], ..copy }, tag).map(drop)
    }
}
