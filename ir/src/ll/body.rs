//! Reads a function's instructions.

use super::{Parser, memory, types};
use crate::lexer::{Kind, Token};
use crate::{
    Attrs, Error, Flags, Function, Inst, Op, Operand, Position, Predicate, Result, Scalar, Spelling, Symbol, Type,
};

const EXCEPTIONS: [&str; 8] =
    ["invoke", "resume", "landingpad", "catchswitch", "catchret", "catchpad", "cleanupret", "cleanuppad"];
const UNMODELLED: [&str; 6] = ["indirectbr", "callbr", "va_arg", "uselistorder", "bitinsert", "bitextract"];

fn has_pointers(function: &Function) -> bool {
    function.operands().any(|operand| function.type_of(operand).lane_types().iter().any(|lane| lane.is_pointer()))
}

/// Refuses a function whose meaning could depend on a data layout that is not known.
fn check_layout(function: &Function) -> Result<()> {
    let Some(gap) = function.layout.gap() else { return Ok(()) };
    let shows_byte_order = |inst: &Inst| {
        let regroups = inst.op == Op::Bitcast && inst.ty.lane_count() != function.type_of(&inst.args[0]).lane_count();
        regroups || inst.op.spelling() == Spelling::Node || inst.op.is_target_specific()
    };
    let matters = has_pointers(function) || function.body.iter().any(shows_byte_order);
    if matters { Err(Error::unsupported(function.at, gap)) } else { Ok(()) }
}

/// No operation on a wide float looks at `!fpmath` or at the function's mode.
fn check_wide_floats(function: &Function) -> Result<()> {
    let ignores_flags = |inst: &Inst| inst.ty.has_wide_floats() && inst.most_ulps.is_some();
    let flushes = function.mode.denormals(crate::Format::Double) != crate::DenormalMode::KEPT;
    let has_mode = flushes || function.is_strict || !function.claims.fast_math.is_empty();
    match function.body.iter().find(|inst| ignores_flags(inst)) {
        Some(inst) => {
            let at = Position { line: inst.line, column: 1 };
            Err(Error::unsupported(at, format!("!fpmath on {} of {}", inst.op.name(), inst.ty)))
        }
        None if has_mode && function.has_wide_floats() => {
            Err(Error::unsupported(function.at, "fp128 or x86_fp80 outside the default floating-point mode"))
        }
        None => Ok(()),
    }
}

impl Parser<'_, '_> {
    pub(super) fn definition(mut self) -> Result<Function> {
        let result = self.header()?;
        if let Some(dots) = self.header.dots {
            return Err(dots.unsupported("variable arguments"));
        }
        self.cursor.expect("{")?;
        self.block(&result)?;
        while !self.cursor.eat("}") {
            self.block(&result)?;
        }
        self.named.iter().try_for_each(|token| self.scope.symbol(*token).map(drop))?;
        self.check_addresses()?;
        self.apply_header();
        let if_pointers = self.header.refusal_of_pointers.take();
        let function = self.finish(result)?;
        check_wide_floats(&function)?;
        match if_pointers.filter(|_| has_pointers(&function)) {
            Some(refusal) => Err(refusal),
            None => check_layout(&function).map(|()| function),
        }
    }

    fn check_addresses(&self) -> Result<()> {
        let symbols = self.scope.symbols.borrow();
        for inst in self.function.body.iter().filter(|inst| inst.op == Op::Address) {
            if let Some((name, Symbol::Variable(variable))) =
                inst.symbol.as_ref().and_then(|name| symbols.get_key_value(name))
                && inst.ty.element() != self.scope.layout.pointer(variable.space)
            {
                let at = Position { line: inst.line, column: 1 };
                return Err(Error::invalid(at, format!("@{name} is in address space {}", variable.space)));
            }
        }
        Ok(())
    }

    pub(super) fn name_or_number(&mut self, name: Option<Token>) -> String {
        let text = name.map_or_else(|| self.unnamed.to_string(), |name| name.name().into());
        self.unnamed = text.parse().map_or(self.unnamed, |number: u64| number.saturating_add(1));
        text
    }

    /// Binds a name, or else the next number.
    pub(super) fn define(&mut self, name: Option<Token>, value: Operand) -> Result<String> {
        let text = self.name_or_number(name);
        match self.values.insert(text.clone(), value) {
            Some(_) => Err(name.unwrap_or(self.cursor.previous()).invalid(format!("%{text} is defined twice"))),
            None => Ok(text),
        }
    }

    /// Reads one instruction that does not end its block.
    pub(super) fn statement(&mut self) -> Result<()> {
        if self.cursor.peek().kind == Kind::Group && self.cursor.peek().text.starts_with("dbg_") {
            self.cursor.take();
            return self.cursor.skip_group().map(drop);
        }
        let name = (self.cursor.peek().kind == Kind::Local).then(|| self.cursor.take());
        if name.is_some() {
            self.cursor.expect("=")?;
        }
        let marker =
            ["tail", "musttail", "notail"].iter().any(|word| self.cursor.eat(word)).then(|| self.cursor.previous());
        let opcode = self.cursor.expect_kind(Kind::Word, "an instruction")?;
        let inst = match Op::named(opcode.text).filter(|op| op.is_instruction()) {
            Some(Op::Call) => {
                let call = self.call(marker)?;
                call.map(|call| self.aarch64_access(call, opcode).and_then(|call| self.x86_access(call, opcode)))
                    .transpose()?
            }
            Some(Op::Phi) => Some(self.phi()?),
            Some(Op::Alloca) => Some(self.alloca()?),
            Some(op @ (Op::Load | Op::Store | Op::AtomicRmw | Op::CmpXchg | Op::Fence)) => Some(self.access(op)?),
            Some(op) => Some(self.instruction(op)?),
            None if EXCEPTIONS.contains(&opcode.text) => {
                return Err(opcode.unsupported(format!("exceptions ({})", opcode.text)));
            }
            None if UNMODELLED.contains(&opcode.text) => {
                return Err(opcode.unsupported(format!("the instruction {}", opcode.text)));
            }
            None => return Err(opcode.instead_of("an instruction")),
        };
        let Some(mut inst) = inst else { return self.trailer(None) };
        self.trailer(Some(&mut inst))?;
        if inst.arg_attrs.iter().all(|attrs| *attrs == Attrs::default()) {
            inst.arg_attrs.clear();
        }
        if let Some(value) = self.plain_id(&inst) {
            return self.define(name, value).map(drop);
        }
        let has_value = inst.ty != Type::Void;
        let value = self.add(inst, opcode)?;
        if has_value {
            let name = self.define(name, value)?;
            self.function.body.last_mut().expect("it was just added").name = name;
        } else if let Some(name) = name {
            return Err(name.invalid("this instruction has no value to name"));
        }
        Ok(())
    }

    /// The work-item id that `inst` only reads, which needs no instruction.
    fn plain_id(&self, inst: &Inst) -> Option<Operand> {
        let (Op::Copy, [id @ Operand::Param(index)]) = (inst.op, &inst.args[..]) else { return None };
        let (param, is_plain) = (&self.function.params[*index], inst.result_attrs == Attrs::default());
        let is_id = param.kind != crate::ParamKind::Passed && inst.ty == param.ty;
        (is_id && is_plain && inst.arg_attrs.is_empty()).then(|| id.clone())
    }

    /// Appends an instruction to the block that is being read.
    pub(super) fn add(&mut self, mut inst: Inst, token: Token) -> Result<Operand> {
        inst.line = token.at.line;
        // A phi has no entries where nothing leads to its block.
        if inst.op != Op::Phi || !inst.args.is_empty() {
            self.function.check(&inst).map_err(|message| token.invalid(message))?;
        }
        self.body.open.push(self.function.body.len());
        self.function.body.push(inst);
        Ok(Operand::Inst(self.function.body.len() - 1))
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

    pub(super) fn instruction(&mut self, op: Op) -> Result<Inst> {
        let mut inst = Inst::new(op, Type::Void, Vec::new()).with_flags(self.flags());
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
        Ok(inst)
    }

    /// Reads the operands, and works out the type. In a constant expression each operand states its type.
    pub(super) fn operands(&mut self, inst: &mut Inst, all_typed: bool) -> Result<()> {
        let (op, signature) = (inst.op, inst.op.signature());
        if matches!(op, Op::Load | Op::Gep) {
            *(if op == Op::Load { &mut inst.ty } else { &mut inst.pointee }) =
                if op == Op::Load { self.ty()? } else { self.type_in_memory()? };
            self.cursor.expect(",")?;
        }
        let ty = self.ty()?;
        inst.args.push(self.value(&ty)?);
        let states_one_type = !all_typed && super::print::states_one_type(op);
        let starts_index = |token: Token| types::starts_type(token) || token.is("inrange");
        while inst.args.len() < signature.args.len() || op == Op::Gep && self.comma_before(starts_index) {
            self.cursor.expect(",")?;
            inst.args.push(if states_one_type { self.value(&ty)? } else { self.typed_value()? });
        }
        while self.comma_before(|token| token.kind == Kind::Word && token.text.parse::<u32>().is_ok()) {
            self.cursor.take();
            inst.path.push(self.cursor.number()?);
        }
        let args: Vec<&Type> = inst.args.iter().map(|arg| self.function.type_of(arg)).collect();
        let shaped = args.iter().copied().find(|arg| arg.shape().is_some()).unwrap_or(&ty);
        inst.ty = match op {
            Op::Load => return Ok(()),
            Op::Gep => shaped.with_element(ty.element().unwrap_or(Scalar::POINTER)),
            Op::ExtractValue => ty.member(&inst.path).map_or(Type::Void, |(member, _)| member.clone()),
            _ if super::print::is_cast(op) => self.cursor.expect("to").and_then(|()| self.ty())?,
            _ => signature.infer(&args).unwrap_or(ty),
        };
        Ok(())
    }

    pub(super) fn comma_before(&self, wanted: impl Fn(Token) -> bool) -> bool {
        self.cursor.peek().is(",") && wanted(self.cursor.ahead(1))
    }

    /// The alignment and metadata after an instruction.
    fn trailer(&mut self, mut inst: Option<&mut Inst>) -> Result<()> {
        while self.cursor.eat(",") {
            let key = self.cursor.take();
            match inst.as_deref_mut() {
                Some(inst) if key.is("align") && memory::states_alignment(inst.op) => {
                    inst.align = self.alignment()?;
                }
                inst if key.kind == Kind::Metadata => self.attachment(key, inst)?,
                _ => return Err(key.instead_of("`align` or metadata")),
            }
        }
        Ok(())
    }
}
