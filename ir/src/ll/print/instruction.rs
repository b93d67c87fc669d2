//! Prints one instruction.

use super::{Printer, attributes, had_alignment_argument, is_cast, metadata, quoted, spaced, states_one_type};
use crate::ll::intrinsic::{self, mangled};
use crate::ll::memory::{ORDERINGS, UPDATES, states_alignment};
use crate::ll::{effects, x86};
use crate::{Atomic, CallSite, Constant, Flags, Inst, Op, Operand, Scalar, Spelling, Type};

/// The flags that are written as such: `!fpmath` stands for its `afn`.
fn written_flags(inst: &Inst) -> Flags {
    inst.flags.without(if inst.most_ulps.is_some() { Flags::AFN } else { Flags::NONE })
}

fn spelled<T: PartialEq>(table: &[(&'static str, T)], wanted: Option<T>) -> &'static str {
    table.iter().find(|row| Some(&row.1) == wanted.as_ref()).map_or("", |row| row.0)
}

/// The words between the opcode and the operands of an access.
fn markers(inst: &Inst) -> String {
    let (atomic, word) = (inst.atomic.as_deref(), |is_on: bool, word| if is_on { word } else { "" });
    spaced([
        word(atomic.is_some() && matches!(inst.op, Op::Load | Op::Store), "atomic"),
        word(atomic.is_some_and(|atomic| atomic.is_weak), "weak"),
        word(inst.is_volatile, "volatile"),
        spelled(&UPDATES, atomic.and_then(|atomic| atomic.update)),
    ])
}

fn orderings(atomic: &Atomic) -> String {
    let scope = if atomic.scope.is_empty() { String::new() } else { format!("syncscope(\"{}\")", atomic.scope) };
    spaced([&scope, spelled(&ORDERINGS, Some(atomic.ordering)), spelled(&ORDERINGS, atomic.on_failure)])
}

fn opcode(site: Option<&CallSite>) -> &'static str {
    if site.is_some_and(|site| site.is_tail) { "tail call" } else { "call" }
}

impl Printer<'_> {
    /// `edges` counts those from a block to the instruction's own; a phi has an entry for each.
    pub(super) fn statement(&mut self, index: usize, edges: &dyn Fn(usize) -> usize) -> String {
        let inst = &self.function.body[index];
        let is_call = !inst.op.is_instruction() || inst.op == Op::ShuffleVector && inst.args[2].constant().is_none();
        let mut text = match inst.op {
            Op::Address => return self.value(&Operand::Inst(index)),
            Op::ScopeStart => return self.scope_start(inst),
            Op::Phi => self.phi(inst, edges),
            Op::Call => self.function_call(inst),
            _ if is_call => self.call(inst),
            _ => self.instruction(inst),
        };
        text += &metadata::of_result(&inst.result_attrs, is_call || inst.op == Op::Call);
        text += &(metadata::accuracy(inst) + &self.shared.nodes.of_access(inst));
        if inst.ty == Type::Void { text } else { format!("{} = {text}", self.value(&Operand::Inst(index))) }
    }

    fn phi(&self, inst: &Inst, edges: &dyn Fn(usize) -> usize) -> String {
        let entries = inst.args.iter().zip(&inst.incoming);
        let entries = entries
            .flat_map(|(arg, from)| vec![format!("[ {}, {} ]", self.value(arg), self.label(*from)); edges(*from)]);
        spaced(["phi", &written_flags(inst).to_string(), &inst.ty.to_string(), &entries.collect::<Vec<_>>().join(", ")])
    }

    fn scope_start(&mut self, inst: &Inst) -> String {
        let callee = format!("void @{}", self.callee(inst));
        self.shared.declarations.insert(format!("declare {callee}(metadata)\n"));
        let scopes = self.shared.nodes.scopes(inst.aliasing.as_ref().map_or(&[], |aliasing| &aliasing.scopes));
        format!("call {callee}(metadata {scopes})")
    }

    fn function_call(&self, inst: &Inst) -> String {
        let site = inst.call.as_deref().cloned().unwrap_or_default();
        let (callee, args) = match &inst.symbol {
            Some(name) => (format!("@{}", quoted(name)), &inst.args[..]),
            None => inst.args.split_last().map(|(pointer, args)| (self.value(pointer), args)).unwrap_or_default(),
        };
        let types: Vec<String> = args.iter().map(|arg| self.function.type_of(arg).to_string()).collect();
        let stated = site
            .fixed_params
            .map(|count| format!("({}...)", types.iter().take(count).map(|ty| format!("{ty}, ")).collect::<String>()));
        let arguments = args.iter().enumerate().map(|(index, arg)| {
            let attrs = inst.arg_attrs.get(index).map(|attrs| attributes(attrs, self.release)).unwrap_or_default();
            spaced([&types[index], &attrs, &self.value(arg)])
        });
        spaced([
            opcode(Some(&site)),
            &written_flags(inst).to_string(),
            &site.convention,
            &attributes(&inst.result_attrs, self.release),
            &inst.ty.to_string(),
            &stated.unwrap_or_default(),
            &format!("{callee}({})", arguments.collect::<Vec<_>>().join(", ")),
            &effects::words(site.effects, self.release).join(" "),
            if site.is_nobuiltin { "nobuiltin" } else { "" },
            self.strictness(),
        ])
    }

    fn instruction(&self, inst: &Inst) -> String {
        let mut operands: Vec<String> = match inst.op {
            Op::Load => vec![inst.ty.to_string()],
            Op::Gep | Op::Alloca => vec![inst.pointee.to_string()],
            _ => Vec::new(),
        };
        let is_one = inst.op == Op::Alloca && inst.args[0] == Constant::int(Type::int(32), 1).into();
        for (index, arg) in inst.args.iter().enumerate().filter(|_| !is_one) {
            operands.push(if index > 0 && states_one_type(inst.op) { self.value(arg) } else { self.typed(arg) });
        }
        operands.extend(inst.path.iter().map(u32::to_string));
        let predicate = if inst.op.has_predicate() { inst.predicate.name(inst.op == Op::FCmp) } else { "" };
        let to = if is_cast(inst.op) { format!("to {}", inst.ty) } else { String::new() };
        let implied = if inst.flags.contains(Flags::INBOUNDS) { Flags::NUSW } else { Flags::NONE };
        let text = spaced([
            inst.op.name(),
            &markers(inst),
            &written_flags(inst).without(implied).to_string(),
            predicate,
            &operands.join(", "),
            &to,
            &inst.atomic.as_deref().map(orderings).unwrap_or_default(),
        ]);
        let space = match (inst.op, inst.ty.element()) {
            (Op::Alloca, Some(Scalar::Pointer { space: space @ 1.., .. })) => format!(", addrspace({space})"),
            _ => String::new(),
        };
        if states_alignment(inst.op) { format!("{text}, align {}{space}", inst.align) } else { text }
    }

    fn call(&mut self, inst: &Inst) -> String {
        let callee = self.callee(inst);
        let (pointer, is_wrapped) = (inst.op.places().map(|it| it.pointer), matches!(inst.op, Op::Wrapped(_)));
        let named_size = callee.contains(".mem.");
        let mut arguments = Vec::new();
        if matches!(inst.op, Op::LifetimeStart | Op::LifetimeEnd) && self.release < 22 {
            arguments.push(("i64".into(), "-1".into()));
        }
        for (index, arg) in inst.args.iter().enumerate().take(inst.args.len() - usize::from(named_size)) {
            let ty = self.function.type_of(arg);
            let mut attrs = inst.arg_attrs.get(index).cloned().unwrap_or_default();
            let as_argument = pointer == Some(index) && self.release < 22 && had_alignment_argument(inst.op);
            if pointer == Some(index) && !as_argument && (inst.align > 1 || is_wrapped) {
                attrs.align = inst.align;
            }
            arguments.push((ty.to_string(), spaced([&attributes(&attrs, self.release), &self.value(arg)])));
            arguments.extend(as_argument.then(|| ("i32".into(), inst.align.to_string())));
        }
        if matches!(inst.op, Op::MemCpy | Op::MemMove | Op::MemSet) {
            arguments.push(("i1".into(), inst.is_volatile.to_string()));
        }
        let (place, strings) = crate::ll::wrapped::strings(inst);
        arguments.splice(place..place, strings.into_iter().map(|text| ("metadata".into(), format!("!\"{text}\""))));
        let types: Vec<&str> = arguments.iter().map(|(ty, _)| ty.as_str()).collect();
        self.shared.declarations.insert(format!("declare {} @{callee}({})\n", inst.ty, types.join(", ")));
        let arguments: Vec<String> = arguments.iter().map(|(ty, value)| format!("{ty} {value}")).collect();
        let called = format!("{} @{callee}({})", inst.ty, arguments.join(", "));
        let attrs = attributes(&inst.result_attrs, self.release);
        spaced([opcode(inst.call.as_deref()), &written_flags(inst).to_string(), &attrs, &called, self.strictness()])
    }

    /// Each call in a `strictfp` function says so too.
    fn strictness(&self) -> &'static str {
        if self.function.is_strict { "strictfp" } else { "" }
    }

    fn callee(&self, inst: &Inst) -> String {
        use Op::*;
        let arg = |index: usize| self.function.type_of(&inst.args[index]);
        let named = |name: String, types: &[&Type]| types.iter().fold(name, |name, ty| name + "." + &mangled(ty));
        if let Row(row) = inst.op {
            if let Some(form) = row.form_of(self.function, inst).filter(|form| !form.intrinsic.is_empty()) {
                return format!("llvm.{}", form.intrinsic);
            }
        } else if let Some(name) =
            (inst.op.spelling() == Spelling::ByTypes).then(|| x86::name(self.function, inst)).flatten()
        {
            return format!("llvm.x86.{name}");
        }
        let (Spelling::Intrinsic(stem, _), false) = (inst.op.spelling(), intrinsic::is_missing(inst)) else {
            let predicate = inst.predicate.name(arg(0).format().is_some());
            let predicate = if inst.op.has_predicate() { format!(".{predicate}") } else { String::new() };
            let mut types: Vec<&Type> = [&inst.ty].into_iter().chain((0..inst.args.len()).map(arg)).collect();
            types.retain(|ty| **ty != Type::Void);
            types.dedup();
            return named(format!("laneproof.{}{predicate}", inst.op.name()), &types);
        };
        let experimental = match inst.op {
            ExtractSubvector | InsertSubvector => self.release < 15,
            Reverse | Splice | Interleave | Deinterleave => self.release < 19,
            PartialReduceAdd => self.release < 22,
            StepVector => self.release < 20,
            _ => false,
        };
        let tables = intrinsic::table_count(inst);
        let name = format!("llvm.{}{stem}{tables}", if experimental { "experimental." } else { "" });
        if matches!(inst.op, StackSave | StackRestore) && self.release < 18 {
            return name;
        }
        named(name, &intrinsic::overloads(self.function, inst))
    }
}
