//! Reads calls of intrinsics.

use super::{Parser, x86};
use crate::lexer::{Kind, Token};
use crate::{Attrs, Bits, Constant, Inst, Op, Operand, Param, Predicate, Result, Spelling, Type};

/// Intrinsics that compute nothing.
const IGNORED: [&str; 4] = ["llvm.dbg.", "llvm.donothing", "llvm.sideeffect", "llvm.experimental.noalias.scope.decl"];

const WORKITEM_IDS: [&str; 3] = ["workitem.id.x", "workitem.id.y", "workitem.id.z"];

const OTHER_NAMES: [(&str, Op); 6] = [
    ("llrint", Op::LRint),
    ("llround", Op::LRound),
    ("amdgcn.ldexp", Op::Ldexp),
    ("vector.reduce.v2.fadd", Op::ReduceFAdd),
    ("vector.reduce.v2.fmul", Op::ReduceFMul),
    ("ssa.copy", Op::Copy),
];

/// Whether `suffix` is empty or names only types, as in `.v4f32.p0`.
fn is_mangling(suffix: &str) -> bool {
    let is_type = |part: &str| {
        let digits = ["nxv", "bf", "v", "i", "f", "p"].iter().find_map(|prefix| part.strip_prefix(prefix));
        digits.is_some_and(|digits| digits.starts_with(|c: char| c.is_ascii_digit())) || part.starts_with("sl_")
    };
    suffix.is_empty() || suffix.strip_prefix('.').is_some_and(|types| types.split('.').all(is_type))
}

fn intrinsic(name: &str) -> Option<Op> {
    let name = name.strip_prefix("experimental.").unwrap_or(name);
    let listed = Op::ALL.iter().filter_map(|op| match op.spelling() {
        Spelling::Intrinsic(stem) => Some((stem, *op)),
        _ => None,
    });
    let names_it = |(stem, op): &(&str, Op)| {
        let counted = |rest| {
            if matches!(op, Op::Tbl | Op::Tbx) { str::strip_prefix(rest, ['1', '2', '3', '4']) } else { Some(rest) }
        };
        name.strip_prefix(stem).and_then(counted).is_some_and(is_mangling)
    };
    listed.chain(OTHER_NAMES).find(names_it).map(|(_, op)| op)
}

impl Parser<'_, '_> {
    /// Reads what follows `call`. Returns `None` for a call that does nothing.
    pub(super) fn call(&mut self) -> Result<Option<Inst>> {
        let flags = self.flags();
        self.convention()?;
        let result_attrs = self.value_attributes(None)?;
        let ty = self.ty()?;
        if self.cursor.peek().is("(") {
            self.cursor.skip_group()?;
        }
        let callee = self.cursor.take();
        if callee.kind != Kind::Global {
            return Err(callee.unsupported(if callee.is("asm") { "inline assembly" } else { "an indirect call" }));
        }
        if IGNORED.iter().any(|prefix| callee.text.starts_with(prefix)) {
            self.cursor.skip_group()?;
            return self.call_attributes(Op::Copy).map(|()| None);
        }
        let mut inst = Inst { flags, result_attrs, ..Inst::new(Op::Copy, ty, Vec::new()) };
        let x86 = callee.text.strip_prefix("llvm.x86.").and_then(x86::operation);
        let node = callee.text.strip_prefix("laneproof.");
        if let Some(id) = callee.text.strip_prefix("llvm.amdgcn.").filter(|id| WORKITEM_IDS.contains(id)) {
            self.cursor.expect("(").and(self.cursor.expect(")")).and(self.call_attributes(Op::Copy))?;
            return Ok(Some(Inst { args: vec![self.workitem_id(id)], ..inst }));
        }
        let op = match node {
            Some(name) => name.split('.').next().and_then(Op::named),
            None => x86.map(|(op, _)| op).or_else(|| intrinsic(callee.text.strip_prefix("llvm.")?)),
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
        Ok(Some(inst))
    }

    /// A thread's index is an input like any other, so it is a parameter, below the size of the work group.
    fn workitem_id(&mut self, id: &str) -> Operand {
        let (function, name) = (&mut self.function, format!("${id}"));
        if let Some(index) = function.params.iter().position(|param| param.name == name) {
            return Operand::Param(index);
        }
        let mut sizes = function.inert_attrs.iter().filter(|text| text.starts_with("\"amdgpu-flat-work-group-size\""));
        let most = sizes.find_map(|text| text.split([',', '"']).nth(4)?.trim().parse().ok()).unwrap_or(1024);
        let ranges = vec![(Bits::zero(32), Bits::new(32, most))];
        let attrs = Attrs { noundef: true, ranges, ..Attrs::default() };
        function.params.push(Param { name, ty: Type::int(32), attrs });
        Operand::Param(function.params.len() - 1)
    }

    fn argument(&mut self) -> Result<(Operand, Attrs)> {
        let ty = self.ty()?;
        // What an intrinsic does with a pointer is known, so a promise not to capture it adds nothing.
        let if_escapes = self.promises.if_escapes.take();
        let attrs = self.value_attributes(Some(&ty))?;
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
