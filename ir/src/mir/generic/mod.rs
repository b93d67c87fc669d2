//! Reads the instructions of generic MIR.

mod memory;
pub(super) mod table;
mod vector;

use super::builder::{Builder, bits_of, float_like, int_like, lane_width, number, undef};
use super::frame::{Frame, KERNEL_ARGUMENTS};
use super::registers::Span;
use super::syntax::{self, Statement, Word};
use crate::signature::Kind;
use crate::{Bits, Constant, Error, Flags, Inst, Lane, Op, Operand, Output, Predicate, Result, Type, class, ll};
use rustc_hash::{FxHashMap, FxHashSet};

struct Reader<'f, 't> {
    frame: &'f mut Frame,
    values: FxHashMap<&'t str, Operand>,
    /// The registers that floating-point instructions use.
    floats: FxHashSet<&'t str>,
    /// The flags that the function's attributes give to every instruction.
    fast_math: Flags,
}

/// Opcodes whose result is made of their operands' lanes.
const LANE_MOVES: [&str; 9] = [
    "COPY",
    "G_SELECT",
    "G_FREEZE",
    "G_BUILD_VECTOR",
    "G_CONCAT_VECTORS",
    "G_SHUFFLE_VECTOR",
    "G_INSERT_VECTOR_ELT",
    "G_EXTRACT_VECTOR_ELT",
    "G_UNMERGE_VALUES",
];

/// A guess that saves bitcasts. It changes no meaning.
fn float_registers<'t>(statements: &[Statement<'t>]) -> FxHashSet<&'t str> {
    let names = |words: &[Word<'t>]| words.iter().filter_map(Word::register).map(|r| r.name).collect::<Vec<_>>();
    let mut floats = FxHashSet::default();
    for statement in statements.iter().rev() {
        let first = table::operation(statement.opcode).map(|op| op.signature().args[0].kind);
        let computes = matches!(first, Some(Kind::Float | Kind::Exactly(crate::Scalar::Float(_))));
        let feeds =
            LANE_MOVES.contains(&statement.opcode) && names(&statement.defs).iter().any(|def| floats.contains(def));
        let sources =
            if statement.opcode.ends_with("_VECTOR_ELT") { statement.args.len().saturating_sub(1) } else { usize::MAX };
        if computes || feeds || ["G_FCMP", "G_FMAD", "G_IS_FPCLASS"].contains(&statement.opcode) {
            floats.extend(names(&statement.args).into_iter().take(sources));
        }
    }
    floats
}

pub(super) fn read(frame: &mut Frame, statements: &[Statement], fast_math: Flags) -> Result<()> {
    let mut reader = Reader { frame, values: FxHashMap::default(), floats: float_registers(statements), fast_math };
    // With a convention, these restate what the IR says.
    if !reader.frame.has_convention {
        memory::refuse_alias_promises(statements)?;
    }
    for statement in statements {
        let builder = reader.builder();
        (builder.at, builder.function.return_line) = (statement.at, statement.at.line);
        reader.statement(statement)?;
    }
    Ok(())
}

impl<'t> Reader<'_, 't> {
    fn builder(&mut self) -> &mut Builder {
        &mut self.frame.builder
    }

    fn ty(&self, value: &Operand) -> Type {
        self.frame.builder.ty(value)
    }

    /// The type that an operand states: as floats, if that is how the register is used.
    fn stated_type(&self, word: &Word) -> Result<Option<Type>> {
        let Some(register) = word.register().filter(|register| !register.ty.is_empty()) else { return Ok(None) };
        let ty = syntax::low_level_type(register.ty, &self.frame.builder.function.layout, word.at)?;
        Ok(Some(float_like(&ty).filter(|_| self.floats.contains(register.name)).unwrap_or(ty)))
    }

    fn result_type(&self, statement: &Statement, index: usize) -> Result<Type> {
        let def = statement.defs.get(index).ok_or_else(|| statement.malformed())?;
        self.stated_type(def)?.ok_or_else(|| def.instead_of("a register with a type"))
    }

    fn value(&mut self, word: &Word) -> Result<Operand> {
        self.value_like(word, None)
    }

    /// The value of a register. A physical one takes the type `like`.
    fn value_like(&mut self, word: &Word, like: Option<Type>) -> Result<Operand> {
        let register = word.expect_register()?;
        let stated = self.stated_type(word)?;
        if !register.subregister.is_empty() {
            return Err(Error::unsupported(word.at, "a subregister in generic MIR"));
        }
        let Some(known) = self.values.get(register.name).filter(|_| !word.is_undef).cloned() else {
            let zero = [("$wzr", 32), ("$xzr", 64)].into_iter().find(|(name, _)| *name == register.name);
            let size = zero.map(|(_, width)| width).or(Span::of(register.name).map(|span| span.width));
            return match stated.or(like).or(size.map(Type::int)) {
                Some(ty) if size.is_some_and(|size| size < ty.width()) => {
                    Err(Error::invalid(word.at, format!("{} has fewer than {} bits", register.name, ty.width())))
                }
                Some(ty) if zero.is_some() => Ok(number(&int_like(&ty), 0)),
                Some(ty) if word.is_undef => Ok(undef(&int_like(&ty))),
                Some(ty) if register.is_physical() => self.frame.read(&Span::holding(register.name, ty.width()), &ty),
                None if register.is_physical() => {
                    Err(Error::unsupported(word.at, format!("the register {}", word.text)))
                }
                _ => Err(Error::invalid(word.at, format!("{} is not defined before this use", register.name))),
            };
        };
        match stated.filter(|stated| int_like(stated) != int_like(&self.ty(&known))) {
            Some(_) => Err(Error::invalid(word.at, format!("{} was defined with another type", register.name))),
            None => Ok(known),
        }
    }

    fn values(&mut self, words: &[Word]) -> Result<Vec<Operand>> {
        words.iter().map(|word| self.value(word)).collect()
    }

    fn statement(&mut self, statement: &Statement<'t>) -> Result<()> {
        if statement.is_return() || statement.opcode == "S_NOP" {
            return self.keep_alive(statement);
        }
        let first_new = self.builder().function.body.len();
        let values = self.meaning(statement)?;
        if values.len() != statement.defs.len() {
            return Err(statement.malformed());
        }
        let fast_math = (statement.flags | self.fast_math) & Flags::FAST;
        let steps = self.builder().function.body[first_new..].iter_mut();
        for inst in steps.filter(|inst| inst.ty.format().is_some() || inst.op == Op::FCmp) {
            inst.flags |= fast_math & inst.op.flags();
        }
        statement.defs.iter().zip(values).try_for_each(|(def, value)| self.define(def, value, statement))
    }

    /// A register that an instruction keeps alive is a result too.
    fn keep_alive(&mut self, statement: &Statement) -> Result<()> {
        statement.kept_alive().filter(|word| !word.is_undef).for_each(|word| self.frame.keep(word.text));
        for word in statement.kept_alive().filter(|word| word.text.starts_with('%')) {
            let value = self.value(word)?;
            let results = &mut self.builder().function.results;
            results.push(Output { name: format!("implicit {}", results.len()), value });
        }
        Ok(())
    }

    fn define(&mut self, def: &Word<'t>, mut value: Operand, statement: &Statement) -> Result<()> {
        let register = def.expect_register()?;
        if !register.subregister.is_empty() {
            return Err(Error::unsupported(def.at, "a subregister in generic MIR"));
        }
        let found = self.ty(&value);
        if self.stated_type(def)?.is_some_and(|stated| int_like(&stated) != int_like(&found)) {
            return Err(Error::invalid(
                def.at,
                format!("{} makes {found} here, not {}", statement.opcode, register.ty),
            ));
        }
        // LLVM believes these flags on any instruction, even on one that only moves bits.
        let taken = self.builder().function.definition(&value).map_or(Flags::NONE, |inst| inst.flags);
        let classes = [(Flags::NNAN, class::NAN), (Flags::NINF, class::INFINITY)];
        let excluded: u16 =
            classes.iter().filter(|(flag, _)| statement.flags.without(taken).contains(*flag)).map(|row| row.1).sum();
        let moves_bits = LANE_MOVES.contains(&statement.opcode) || ["G_LOAD", "G_BITCAST"].contains(&statement.opcode);
        if let Some(ty) = float_like(&found).filter(|_| excluded != 0 && moves_bits) {
            let mut copy = Inst::new(Op::Copy, ty, vec![self.builder().float(&value)?]);
            copy.result_attrs.nofpclass = excluded;
            value = self.builder().push(copy)?;
        }
        if register.is_physical() {
            self.frame.write(register.name, &value);
        } else if self.values.insert(register.name, value.clone()).is_some() {
            return Err(Error::invalid(def.at, format!("{} is defined twice", register.name)));
        } else {
            self.builder().name(&value, register.name);
        }
        Ok(())
    }

    fn meaning(&mut self, statement: &Statement) -> Result<Vec<Operand>> {
        let value = match statement.opcode {
            "COPY" | "G_CONSTANT_FOLD_BARRIER" => self.copy(statement),
            "G_IMPLICIT_DEF" => self.result_type(statement, 0).map(|ty| undef(&addresses_as_ints(ty))),
            "G_CONSTANT" | "G_FCONSTANT" => self.constant(statement),
            "G_ICMP" | "G_FCMP" => self.compare(statement),
            "G_SELECT" => self.select(statement),
            "G_IS_FPCLASS" => {
                let args = [self.value(&statement.arg(0)?)?, number(&Type::int(32), statement.arg(1)?.number()?)];
                let (truth, ty) =
                    (self.builder().apply(Op::IsFPClass, &[&args[0], &args[1]])?, self.result_type(statement, 0)?);
                self.boolean(&truth, &ty)
            }
            "G_ASSERT_ALIGN" => self.aligned(statement),
            "G_PTR_ADD" => self.pointer_add(statement),
            "G_LOAD" | "G_ZEXTLOAD" | "G_SEXTLOAD" => self.load(statement),
            "G_STORE" => return self.store(statement).map(|()| Vec::new()),
            "G_UNMERGE_VALUES" => return self.unmerge(statement),
            opcode if opcode.starts_with("G_INTRINSIC") && table::operation(opcode).is_none() => {
                return self.intrinsic(statement);
            }
            opcode => match (table::operation(opcode), table::formula(opcode)) {
                (Some(op), _) => return self.operation(op, statement),
                (_, Some(formula)) => return self.formula(formula, statement, &statement.args),
                _ => self.lane_move(statement),
            },
        };
        value.map(|value| vec![value])
    }

    fn copy(&mut self, statement: &Statement) -> Result<Operand> {
        let def = statement.defs.first().ok_or_else(|| statement.malformed())?;
        let ty = self.stated_type(def)?;
        let value = self.value_like(&statement.arg(0)?, ty.clone())?;
        match ty.filter(|ty| ty.width() == self.ty(&value).width()) {
            Some(ty) => self.builder().slice(&value, 0, &ty),
            None => Ok(value),
        }
    }

    fn constant(&mut self, statement: &Statement) -> Result<Operand> {
        let (word, ty) = (statement.arg(0)?, self.result_type(statement, 0)?);
        let (stated, literal) =
            word.text.split_once(char::is_whitespace).ok_or_else(|| word.instead_of("a constant"))?;
        let stated = ll::read_type(stated).map_err(|error| Error { at: word.at, ..error })?;
        let lane = match (stated.format(), literal.trim()) {
            (Some(format), literal) => format.parse(literal).map(|bits| Bits::new(format.width(), bits)),
            (None, literal) => ll::integer(literal, stated.width().max(1)),
        };
        let lane = lane.filter(|lane| lane.width() == ty.width() && ty.shape().is_none());
        let lane = lane.ok_or_else(|| word.instead_of(&format!("a constant of {} bits", ty.width())))?;
        let is_float = stated.format().is_some();
        let ty = float_like(&int_like(&ty)).filter(|_| is_float).unwrap_or(addresses_as_ints(ty));
        Ok(Constant::splat(ty, Lane::Bits(lane)).into())
    }

    fn compare(&mut self, statement: &Statement) -> Result<Operand> {
        let (word, is_float) = (statement.arg(0)?, statement.opcode == "G_FCMP");
        let name = word.inside(if is_float { "floatpred" } else { "intpred" });
        let predicate = name.and_then(|name| Predicate::parse(name, is_float));
        let predicate = predicate.ok_or_else(|| word.instead_of("a compare predicate"))?;
        let (args, ty) = (self.values(&statement.args[1..])?, self.result_type(statement, 0)?);
        let builder = self.builder();
        let inst = builder.typed(if is_float { Op::FCmp } else { Op::ICmp }, statement.flags, args, None)?;
        let truth = builder.push(inst.with_predicate(predicate))?;
        self.boolean(&truth, &ty)
    }

    /// A truth is 0 or 1 in a scalar register; in a vector's lanes it follows the target.
    fn boolean(&mut self, truth: &Operand, ty: &Type) -> Result<Operand> {
        let builder = self.builder();
        if ty.shape().is_none() || lane_width(ty) == 1 {
            return builder.resize(truth, lane_width(ty), Op::ZExt);
        }
        let args = vec![truth.clone(), number(&builder.ty(truth), 0)];
        builder.push(Inst::new(Op::SetCC, int_like(ty), args).with_predicate(Predicate::NE))
    }

    fn select(&mut self, statement: &Statement) -> Result<Operand> {
        let (first, mut args) = (statement.arg(0)?, self.values(&statement.args)?);
        let condition = self.value(&first).map(|condition| self.ty(&condition))?;
        let builder = self.builder();
        if lane_width(&condition) > 1 && condition.shape().is_none() {
            args[0] = builder.compute("nonzero(a)", &[&args[0]])?;
        }
        let op = if lane_width(&condition) > 1 && condition.shape().is_some() { Op::VSelect } else { Op::Select };
        let inst = builder.typed(op, statement.flags, args, None)?;
        builder.push(inst)
    }

    fn operation(&mut self, op: Op, statement: &Statement) -> Result<Vec<Operand>> {
        let mut args = self.values(&statement.args)?;
        let (ty, last) =
            (self.result_type(statement, 0)?, self.result_type(statement, statement.defs.len().max(1) - 1)?);
        let builder = self.builder();
        if let (Op::CopySign, [magnitude, sign]) = (op, &mut args[..])
            && lane_width(&builder.ty(magnitude)) != lane_width(&builder.ty(sign))
        {
            *sign = with_width_of(builder, magnitude, sign)?;
        }
        let reduces = op.name().starts_with("reduce_");
        if let [only] = &args[..]
            && reduces
            && builder.ty(only).shape().is_none()
        {
            return Ok(args);
        }
        let inst = builder.typed(op, statement.flags, args, Some(&last))?;
        let value = builder.push(inst)?;
        if builder.ty(&value).element().is_none() {
            let (first, second) = (builder.member(&value, 0)?, builder.member(&value, 1)?);
            return Ok(vec![first, if op == Op::Frexp { second } else { self.boolean(&second, &last)? }]);
        }
        // The legalizer may give a lane or a sum of lanes a wider register.
        let is_widened = (reduces || op == Op::ExtractElement) && ty.width() > builder.ty(&value).width();
        Ok(vec![if is_widened { builder.resize(&value, ty.width(), Op::AnyExt)? } else { value }])
    }

    fn formula(&mut self, formula: &str, statement: &Statement, words: &[Word]) -> Result<Vec<Operand>> {
        let mut args = Vec::new();
        for word in words {
            let like_first = |this: &Self, value| args.first().map(|first| number(&int_like(&this.ty(first)), value));
            let immediate = word.number().ok().and_then(|immediate| like_first(self, immediate));
            let value = immediate.map_or_else(|| self.value(word), Ok)?;
            // Older releases keep the amount of a vector shift in a scalar register.
            let amount = bits_of(&value).filter(|_| ["G_VASHR", "G_VLSHR"].contains(&statement.opcode));
            args.push(amount.and_then(|amount| like_first(self, amount.low_word() as i64)).unwrap_or(value));
        }
        let ty = self.result_type(statement, 0)?;
        if args.is_empty() {
            return Err(statement.malformed());
        }
        let mut results = self.builder().expand(formula, &args, &ty)?;
        for (index, result) in results.iter_mut().enumerate() {
            let width = lane_width(&self.result_type(statement, index)?);
            if lane_width(&self.ty(result)) != width {
                *result = self.builder().resize(result, width, Op::ZExt)?;
            }
        }
        Ok(results)
    }

    fn intrinsic(&mut self, statement: &Statement) -> Result<Vec<Operand>> {
        let name = statement.args.first().and_then(|word| word.inside("intrinsic"));
        let name = name.ok_or_else(|| statement.unsupported())?.trim_start_matches('@');
        let id =
            name.strip_prefix("llvm.amdgcn.").filter(|id| id.starts_with("workitem.id.")).map(|id| format!("${id}"));
        let param = self.builder().function.params.iter().position(|param| Some(&param.name) == id.as_ref());
        match (table::formula(name), param) {
            (Some(formula), _) => self.formula(formula, statement, &statement.args[1..]),
            (_, Some(index)) => Ok(vec![Operand::Param(index)]),
            _ if name == "llvm.amdgcn.kernarg.segment.ptr" && !self.frame.kernel_arguments.is_empty() => {
                Ok(vec![number(&Type::int(64), KERNEL_ARGUMENTS as i64)])
            }
            _ => Err(Error::unsupported(statement.at, format!("the intrinsic {name}"))),
        }
    }
}

/// The bits of a float as wide as `magnitude` that has the sign of `sign`, and is NaN, infinite or zero if that is.
/// Flags then mean for it what they mean for `sign`.
fn with_width_of(builder: &mut Builder, magnitude: &Operand, sign: &Operand) -> Result<Operand> {
    let magnitude = builder.float(magnitude)?;
    let format = builder.ty(&magnitude).format().expect("it was cast to a float");
    let classes = [(class::NAN, format.quiet_nan()), (class::INFINITY, format.infinity()), (class::ZERO, 0)];
    let size = classes.iter().fold(format.min_normal().to_string(), |other, (class, bits)| {
        format!("select(is_fpclass(b, {class}), {bits}, {other})")
    });
    builder.compute(&format!("or(shl(zext.a(icmp.slt(b, 0)), sub(w, 1)), {size})"), &[&magnitude, sign])
}

/// A pointer that comes from no argument is kept as its address.
fn addresses_as_ints(ty: Type) -> Type {
    if ty.is_pointer() { int_like(&ty) } else { ty }
}
