//! Reads the calls of intrinsics that are operations.

use super::{Parser, intrinsic, x86};
use crate::lexer::{Kind, Token};
use crate::{
    Access, Attrs, Bits, CallSite, Captures, Constant, Flags, Inst, Op, Operand, Param, Places, Predicate, Result, Type,
};

const WORKITEM_IDS: [&str; 3] = ["workitem.id.x", "workitem.id.y", "workitem.id.z"];

impl<'t> Parser<'t, '_> {
    /// Reads what follows the name, if that is an operation's. `start` and `site` have what came before it.
    pub(super) fn operation(&mut self, callee: Token<'t>, start: &Inst, site: &CallSite) -> Result<Option<Inst>> {
        let name = callee.name();
        let x86 = name.strip_prefix("llvm.x86.").and_then(x86::operation);
        let node = name.strip_prefix("laneproof.");
        let generic = name.strip_prefix("llvm.").and_then(intrinsic::Name::parse);
        let id = name.strip_prefix("llvm.amdgcn.").filter(|id| WORKITEM_IDS.contains(id));
        let row = name.strip_prefix("llvm.").and_then(crate::row::of_intrinsic);
        let (x86, generic) = if row.is_some() { (None, None) } else { (x86, generic) };
        let named = |name| Op::named(name).or_else(|| crate::row::named(name).map(Op::Row));
        let op = match node {
            Some(name) => name.split('.').next().and_then(named).filter(|op| !op.needs_a_module()),
            None if row.is_some() => row.map(Op::Row),
            None => x86.map(|(op, _)| op).or(generic.as_ref().map(|generic| generic.op)).or(id.map(|_| Op::Copy)),
        };
        let Some(op) = op else { return self.expanded(callee, start) };
        let mut inst = Inst { op, ..start.clone() };
        if !site.convention.is_empty() {
            return Err(callee.unsupported(format!("a call of @{name} with the convention {}", site.convention)));
        }
        if inst.result_attrs.noalias {
            return Err(callee.unsupported(format!("the attribute noalias on the result of @{name}")));
        }
        if let Some(id) = id {
            self.cursor.expect("(").and(self.cursor.expect(")")).and(self.call_attributes(op, true))?;
            return Ok(Some(Inst { args: vec![self.workitem_id(id, callee)?], ..inst }));
        }
        if op == Op::ScopeStart {
            self.cursor.expect("(").and(self.cursor.expect("metadata"))?;
            let scopes = self.node().and_then(|index| self.scopes(index, callee))?;
            inst.aliasing = Some(crate::Aliasing { scopes, ..Default::default() }.into());
            self.cursor.expect(")")?;
        } else if let Op::Wrapped(wrapped) = op {
            self.wrapped_arguments(wrapped, &mut inst, callee)?;
        } else {
            self.call_arguments(&mut inst)?;
        }
        self.call_attributes(op, true)?;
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
        if op == Op::PartialReduceFAdd {
            inst.flags |= Flags::REASSOC | Flags::CONTRACT;
        }
        self.take_alignment(&mut inst, callee)?;
        self.take_literals(&mut inst, callee)?;
        drop_known_attributes(&mut inst, callee)?;
        if site.is_tail && matches!(op, Op::MemCpy | Op::MemMove | Op::MemSet) {
            inst.call = Some(Box::new(site.clone()));
        }
        if !inst.op.flags().contains(inst.flags) && inst.ty.format().is_some() {
            return Err(callee.unsupported(format!("fast-math flags on @{}", callee.text)));
        }
        let is_well_typed = self.function.check(&inst).is_ok();
        let exists = match generic {
            _ if row.is_some() => {
                let args: Vec<&Type> = inst.args.iter().map(|arg| self.function.type_of(arg)).collect();
                let mut forms = row.iter().flat_map(|row| &row.forms);
                forms.any(|form| name.strip_prefix("llvm.") == Some(&form.intrinsic) && form.fits(&inst, &args))
            }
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

    /// Takes away the arguments that are no operands: sizes of lifetimes, `volatile`, and what is expected.
    fn take_literals(&mut self, inst: &mut Inst, callee: Token<'t>) -> Result<()> {
        let refusal = || callee.unsupported(format!("a call of @{} with these arguments", callee.text));
        let operands = match (inst.op, inst.args.len()) {
            (Op::LifetimeStart | Op::LifetimeEnd, count @ (1 | 2)) => {
                let size = (count == 2).then(|| inst.immediate(0).ok_or_else(refusal)).transpose()?;
                self.body.lifetimes.push((self.function.body.len(), size.filter(|size| *size != u64::MAX), callee));
                count - 1..count
            }
            (Op::MemCpy | Op::MemMove | Op::MemSet, 4) => {
                inst.is_volatile = inst.immediate(3).ok_or_else(refusal)? != 0;
                0..3
            }
            (Op::MemCpy | Op::MemMove | Op::MemSet, _) => return Err(refusal()),
            (Op::Copy, 2 | 3) if callee.text.starts_with("llvm.expect") => 0..1,
            (_, count) => 0..count,
        };
        let is_checked = |(index, attrs): (usize, &Attrs)| {
            !operands.contains(&index) && attrs.noundef && inst.immediate(index).is_none()
        };
        if inst.arg_attrs.iter().enumerate().any(is_checked) {
            return Err(refusal());
        }
        (inst.args, inst.arg_attrs) = (inst.args[operands.clone()].to_vec(), inst.arg_attrs[operands].to_vec());
        Ok(())
    }

    /// Moves the alignment of a masked access from its argument (up to LLVM 21) or attribute to the instruction.
    fn take_alignment(&mut self, inst: &mut Inst, callee: Token) -> Result<()> {
        let Some(Places { pointer, value, .. }) = inst.op.places().filter(|it| it.pointer < inst.args.len()) else {
            return Ok(());
        };
        if let Op::Wrapped(wrapped) = inst.op
            && inst.arg_attrs[pointer].align == 0
        {
            let moved = value.map_or(wrapped.plain_type(inst), |value| self.function.type_of(&inst.args[value]));
            let lane = moved.element().filter(|_| matches!(wrapped.plain, Op::Gather | Op::Scatter)).map(Type::from);
            inst.align = self.scope.layout.alignment(lane.as_ref().unwrap_or(moved));
            return Ok(());
        }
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
        Ok(())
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

/// What an operation does with a pointer is known, so a promise about that adds nothing, unless it is false.
fn drop_known_attributes(inst: &mut Inst, callee: Token) -> Result<()> {
    let op = inst.op;
    for (index, attrs) in inst.arg_attrs.iter_mut().enumerate() {
        let (reads, writes) = match op {
            Op::MemCpy | Op::MemMove | Op::MemSet => (index == 1, index == 0),
            _ => (op.reads_memory(), op.writes_memory()),
        };
        let (access, captures) = (std::mem::take::<Access>(&mut attrs.access), std::mem::take(&mut attrs.captures));
        let passes_on =
            inst.ty.is_pointer() && op.places().is_none() || op.places().is_some_and(|it| it.value == Some(index));
        if access.never_reads && reads || access.never_writes && writes || passes_on && captures != Captures::default()
        {
            return Err(callee.unsupported("an attribute that forbids what the call does"));
        }
        let for_functions = [
            (attrs.returned, "returned"),
            (attrs.byval.is_some(), "byval"),
            (attrs.sret.is_some(), "sret"),
            (attrs.dead_on_return, "dead_on_return"),
            (!attrs.initializes.is_empty(), "initializes"),
        ];
        if let Some((_, name)) = for_functions.iter().find(|row| row.0) {
            return Err(callee.unsupported(format!("the attribute {name} on an argument of @{}", callee.text)));
        }
        attrs.inert.retain(|word| word != "nofree");
    }
    Ok(())
}
