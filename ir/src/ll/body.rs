//! Reads a function's header and instructions.

use super::attributes::Bearer;
use super::{Parser, types};
use crate::lexer::{Kind, Token};
use crate::{Flags, Function, Inst, Op, Operand, Param, Predicate, Result, Scalar, Spelling, Type};

const CONTROL_FLOW: [&str; 13] = [
    "br",
    "switch",
    "phi",
    "indirectbr",
    "invoke",
    "callbr",
    "resume",
    "landingpad",
    "catchswitch",
    "catchret",
    "catchpad",
    "cleanupret",
    "cleanuppad",
];
const UNMODELLED: [&str; 9] =
    ["alloca", "inttoptr", "addrspacecast", "ptrtoaddr", "atomicrmw", "cmpxchg", "fence", "va_arg", "uselistorder"];

impl Parser<'_, '_> {
    /// Reads up to the body. Returns the result type, and the next number of an unnamed value.
    pub(super) fn header(&mut self) -> Result<(Type, u64)> {
        self.function.at = self.cursor.take().at;
        self.linkage();
        self.function.convention = self.convention()?;
        self.function.mode.ieee = !super::attributes::is_shader(&self.function.convention);
        self.function.result_attrs = self.value_attributes(Bearer::Result)?;
        let result = self.ty()?;
        self.function.name = self.cursor.expect_kind(Kind::Global, "the function's name")?.name().into();
        self.cursor.expect("(")?;
        let mut unnamed = 0;
        self.list(")", |parser| parser.param(&mut unnamed))?;
        self.function_attributes().map(|()| (result, unnamed))
    }

    pub(super) fn definition(mut self) -> Result<Function> {
        let (result, mut unnamed) = self.header()?;
        self.cursor.expect("{")?;
        if self.cursor.ahead(1).is(":") {
            let label = self.cursor.take();
            unnamed = label
                .text
                .parse()
                .ok()
                .filter(|_| !label.is_quoted)
                .map_or(unnamed, |number: u64| number.saturating_add(1));
            self.cursor.take();
        } else {
            unnamed = unnamed.saturating_add(1);
        }
        while !self.statement(&result, &mut unnamed)? {}
        match self.cursor.take() {
            close if close.is("}") => self.check_layout().and_then(|()| self.keep_promises()).map(|()| self.function),
            label if self.cursor.peek().is(":") => Err(label.unsupported("control flow (a second basic block)")),
            other => Err(other.instead_of("`}`")),
        }
    }

    /// Refuses a function whose meaning could depend on a data layout that is not known.
    fn check_layout(&self) -> Result<()> {
        let (function, Some(gap)) = (&self.function, self.scope.layout.gap()) else { return Ok(()) };
        let has_pointer = |ty: &Type| ty.lane_types().iter().any(|lane| lane.is_pointer());
        let shows_byte_order = |inst: &Inst| {
            let regroups =
                inst.op == Op::Bitcast && inst.ty.lane_count() != function.type_of(&inst.args[0]).lane_count();
            regroups || inst.op.spelling() == Spelling::Node || inst.op.is_target_specific()
        };
        let matters = function.operands().any(|operand| has_pointer(function.type_of(operand)))
            || function.body.iter().any(shows_byte_order);
        if matters { Err(crate::Error::unsupported(function.at, gap)) } else { Ok(()) }
    }

    fn param(&mut self, unnamed: &mut u64) -> Result<()> {
        let first = self.cursor.peek();
        if first.is("...") {
            return Err(first.unsupported("variable arguments"));
        }
        let ty = Some(self.ty()?).filter(|ty| *ty != Type::Void).ok_or_else(|| first.instead_of("a value's type"))?;
        let attrs = self.value_attributes(Bearer::Param(&ty))?;
        let name = (self.cursor.peek().kind == Kind::Local).then(|| self.cursor.take());
        let name = self.define(name, Operand::Param(self.function.params.len()), unnamed)?;
        self.function.params.push(Param { name, ty, attrs, kind: crate::ParamKind::Passed });
        Ok(())
    }

    /// Binds a name, or else the next number.
    fn define(&mut self, name: Option<Token>, value: Operand, unnamed: &mut u64) -> Result<String> {
        let text = name.map_or_else(|| unnamed.to_string(), |name| name.name().into());
        *unnamed = text.parse().map_or(*unnamed, |number: u64| number.saturating_add(1));
        match self.values.insert(text.clone(), value) {
            Some(_) => Err(name.unwrap_or(self.cursor.previous()).invalid(format!("%{text} is defined twice"))),
            None => Ok(text),
        }
    }

    /// Reads one instruction, and returns whether it ends the block.
    fn statement(&mut self, result: &Type, unnamed: &mut u64) -> Result<bool> {
        if self.cursor.peek().kind == Kind::Group && self.cursor.peek().text.starts_with("dbg_") {
            self.cursor.take();
            return self.cursor.skip_group().map(|_| false);
        }
        let name = (self.cursor.peek().kind == Kind::Local).then(|| self.cursor.take());
        if name.is_some() {
            self.cursor.expect("=")?;
        }
        let _ = self.cursor.eat("tail") || self.cursor.eat("musttail") || self.cursor.eat("notail");
        let opcode = self.cursor.expect_kind(Kind::Word, "an instruction")?;
        let inst = match opcode.text {
            "ret" | "unreachable" => return self.exit(opcode, result).map(|()| true),
            "call" => self.call()?,
            word if CONTROL_FLOW.contains(&word) => return Err(opcode.unsupported(format!("control flow ({word})"))),
            word if UNMODELLED.contains(&word) => return Err(opcode.unsupported(format!("the instruction {word}"))),
            word => {
                let op = Op::named(word).filter(|op| op.is_instruction());
                Some(self.instruction(op.ok_or_else(|| opcode.instead_of("an instruction"))?)?)
            }
        };
        let Some(mut inst) = inst else { return self.trailer(None).map(|()| false) };
        self.trailer(Some(&mut inst))?;
        if let (Op::Copy, [id @ Operand::Param(index)]) = (inst.op, &inst.args[..])
            && self.function.params[*index].kind != crate::ParamKind::Passed
            && inst.arg_attrs.is_empty()
            && inst.result_attrs == crate::Attrs::default()
            && inst.ty == self.function.params[*index].ty
        {
            return self.define(name, id.clone(), unnamed).map(|_| false);
        }
        let has_value = inst.ty != Type::Void;
        let value = self.add(inst, opcode)?;
        if has_value {
            let name = self.define(name, value, unnamed)?;
            self.function.body.last_mut().expect("it was just added").name = name;
        } else if let Some(name) = name {
            return Err(name.invalid("this instruction has no value to name"));
        }
        Ok(false)
    }

    fn exit(&mut self, opcode: Token, result: &Type) -> Result<()> {
        self.function.return_line = opcode.at.line;
        if opcode.is("unreachable") {
            self.add(Inst::new(Op::Assume, Type::Void, vec![crate::Constant::int(Type::BOOL, 0).into()]), opcode)?;
            if *result != Type::Void {
                self.function.set_result(crate::Constant::splat(result.clone(), crate::Lane::Poison).into());
            }
            return self.trailer(None);
        }
        let first = self.cursor.peek();
        let ty = self.ty()?;
        if ty != *result {
            return Err(first.invalid(format!("the function returns {result}, not {ty}")));
        }
        if ty != Type::Void {
            let value = self.value(&ty)?;
            self.function.set_result(value);
        }
        self.trailer(None)
    }

    pub(super) fn add(&mut self, mut inst: Inst, token: Token) -> Result<Operand> {
        inst.line = token.at.line;
        self.function.check(&inst).map_err(|message| token.invalid(message))?;
        Ok(self.function.push(inst))
    }

    pub(super) fn flags(&mut self) -> Flags {
        let mut flags = Flags::NONE;
        while let Some(flag) = Flags::parse(self.cursor.peek().text).filter(|_| self.cursor.peek().kind == Kind::Word) {
            flags |= flag;
            self.cursor.take();
        }
        flags
    }

    pub(super) fn predicate(&mut self, float: bool) -> Result<Predicate> {
        let token = self.cursor.take();
        Predicate::parse(token.text, float).ok_or_else(|| token.instead_of("a compare predicate"))
    }

    fn instruction(&mut self, op: Op) -> Result<Inst> {
        let mut inst = Inst::new(op, Type::Void, Vec::new()).with_flags(self.flags());
        let next = self.cursor.peek();
        if next.is("volatile") || next.is("atomic") {
            return Err(next.unsupported(format!("{} memory access", next.text)));
        }
        if op.has_predicate() {
            inst.predicate = self.predicate(op == Op::FCmp)?;
        }
        let (next, ty) = (self.cursor.peek(), self.cursor.ahead(1));
        if next.kind == Kind::Word && !types::starts_type(next) && ty.kind != Kind::Local && types::starts_type(ty) {
            return Err(next.unsupported(format!("the flag {} on {}", next.text, op.name())));
        }
        self.operands(&mut inst, false)?;
        // With each release, more floating-point instructions take these flags.
        let stray = inst.flags.without(op.flags()) & Flags::FAST;
        if !stray.is_empty() && inst.ty.format().or(self.function.type_of(&inst.args[0]).format()).is_some() {
            return Err(next.unsupported(format!("`{stray}` on {}", op.name())));
        }
        if matches!(op, Op::Load | Op::Store) {
            let ty = if op == Op::Load { &inst.ty } else { self.function.type_of(&inst.args[0]) };
            inst.align = self.scope.layout.alignment(ty);
        }
        Ok(inst)
    }

    /// Reads the operands, and works out the type. In a constant expression each operand states its type.
    pub(super) fn operands(&mut self, inst: &mut Inst, all_typed: bool) -> Result<()> {
        let (op, signature) = (inst.op, inst.op.signature());
        if matches!(op, Op::Load | Op::Gep) {
            *(if op == Op::Load { &mut inst.ty } else { &mut inst.pointee }) =
                if op == Op::Load { self.ty()? } else { self.any_type()? };
            self.cursor.expect(",")?;
        }
        let ty = self.ty()?;
        inst.args.push(self.value(&ty)?);
        let states_one_type = !all_typed && super::print::states_one_type(op);
        while inst.args.len() < signature.args.len() || op == Op::Gep && self.comma_before(types::starts_type) {
            self.cursor.expect(",")?;
            inst.args.push(if states_one_type { self.value(&ty)? } else { self.typed_value()? });
        }
        while self.comma_before(|token| token.kind == Kind::Word && token.text.parse::<u32>().is_ok()) {
            self.cursor.take();
            inst.path.push(self.cursor.number()?);
        }
        let args: Vec<&Type> = inst.args.iter().map(|arg| self.function.type_of(arg)).collect();
        let shape = args.iter().find_map(|arg| arg.shape());
        inst.ty = match op {
            Op::Load => return Ok(()),
            Op::Gep => Type::shaped(shape, ty.element().unwrap_or(Scalar::POINTER)),
            Op::ExtractValue => ty.member(&inst.path).map_or(Type::Void, |(member, _)| member.clone()),
            _ if super::print::is_cast(op) => self.cursor.expect("to").and_then(|()| self.ty())?,
            _ => signature.infer(&args).unwrap_or(ty),
        };
        Ok(())
    }

    fn comma_before(&self, wanted: impl Fn(Token) -> bool) -> bool {
        self.cursor.peek().is(",") && wanted(self.cursor.ahead(1))
    }

    /// The alignment and metadata after an instruction.
    fn trailer(&mut self, mut inst: Option<&mut Inst>) -> Result<()> {
        while self.cursor.eat(",") {
            let key = self.cursor.take();
            match inst.as_deref_mut() {
                Some(inst) if key.is("align") && matches!(inst.op, Op::Load | Op::Store) => {
                    inst.align = self.alignment()?;
                }
                inst if key.kind == Kind::Metadata => self.attachment(key, inst)?,
                _ => return Err(key.instead_of("`align` or metadata")),
            }
        }
        Ok(())
    }
}
