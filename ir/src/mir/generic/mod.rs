//! Reads the instructions of generic MIR.

mod flags;
mod memory;
pub(super) mod table;
mod vector;

use super::frame::{Frame, KERNEL_ARGUMENTS};
use super::registers::Span;
use super::steps;
use super::syntax::{self, Statement, Word};
use crate::formula::{Builder, Expander, Formula, bits_of, float_like, int_like, lane_width, number, undef};
use crate::signature::Kind;
use crate::{Bits, Constant, Error, Flags, Format, Inst, Lane, Op, Operand, Output, Predicate, Result, Type, ll};
use rustc_hash::{FxHashMap, FxHashSet};

struct Reader<'f, 't> {
    frame: &'f mut Frame,
    values: FxHashMap<&'t str, Operand>,
    /// The registers that floating-point instructions use.
    floats: FxHashSet<&'t str>,
    /// The flags that the function's attributes give to every instruction.
    fast_math: Flags,
    /// Whether the function stores anywhere, and whether it has so far.
    stores: bool,
    has_stored: bool,
}

impl Expander for Reader<'_, '_> {
    fn builder(&mut self) -> &mut Builder {
        &mut self.frame.builder
    }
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
    let (values, floats) = (FxHashMap::default(), float_registers(statements));
    let stores = statements.iter().any(|statement| statement.opcode == "G_STORE");
    let mut reader = Reader { frame, values, floats, fast_math, stores, has_stored: false };
    for statement in statements {
        let builder = reader.builder();
        (builder.at, builder.function.return_line) = (statement.at, statement.at.line);
        reader.statement(statement)?;
    }
    Ok(())
}

impl<'t> Reader<'_, 't> {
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
        let value = self.value_like(word, None)?;
        self.builder().operand(&value)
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
                Some(ty) if ty.is_pointer() && size.is_some_and(|size| size != ty.width()) => {
                    Err(Error::unsupported(word.at, format!("a pointer of {} bits in {}", ty.width(), register.name)))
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
        if let Some(def) = statement.implicit_defs.first() {
            return Err(Error::unsupported(def.at, format!("implicit-def on {}", statement.opcode)));
        }
        if statement.is_return() || statement.opcode == "S_NOP" {
            return self.keep_alive(statement);
        }
        let first_new = self.builder().function.body.len();
        let mut values = self.operation(|reader| reader.meaning(statement))?;
        self.has_stored |= statement.opcode == "G_STORE";
        if values.len() != statement.defs.len() {
            return Err(statement.malformed());
        }
        flags::apply(&mut self.frame.builder, statement, self.fast_math, first_new, &mut values)?;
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

    fn define(&mut self, def: &Word<'t>, value: Operand, statement: &Statement) -> Result<()> {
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
        if Span::of(register.name).is_some_and(|span| span.width < found.width()) {
            return Err(Error::invalid(def.at, format!("{} has fewer than {} bits", register.name, found.width())));
        }
        if ["$wzr", "$xzr"].contains(&register.name) || register.name.starts_with("$exec") {
            return Err(Error::unsupported(def.at, format!("a write to {}", register.name)));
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
        operand_count(statement.opcode).map_or(Ok(()), |count| statement.expect_operands(count))?;
        let value = match statement.opcode {
            "COPY" | "G_CONSTANT_FOLD_BARRIER" => self.copy(statement),
            "G_IMPLICIT_DEF" => self.result_type(statement, 0).map(|ty| undef(&addresses_as_ints(ty))),
            "G_POISON" => {
                self.result_type(statement, 0).map(|ty| Constant::splat(addresses_as_ints(ty), Lane::Poison).into())
            }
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
            "G_INTRINSIC"
            | "G_INTRINSIC_CONVERGENT"
            | "G_INTRINSIC_W_SIDE_EFFECTS"
            | "G_INTRINSIC_CONVERGENT_W_SIDE_EFFECTS" => {
                return self.intrinsic(statement);
            }
            opcode => match (table::operation(opcode), table::formula(opcode)) {
                (Some(op), _) => return self.single_operation(op, statement),
                (_, Some(formula)) => return self.formula(formula, statement),
                _ => self.lane_move(statement),
            },
        };
        value.map(|value| vec![value])
    }

    fn copy(&mut self, statement: &Statement) -> Result<Operand> {
        let def = statement.defs.first().ok_or_else(|| statement.malformed())?;
        let ty = self.stated_type(def)?;
        let value = self.value_like(&statement.arg(0)?, ty.clone())?;
        let value = self.builder().operand(&value)?;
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
        // An `s16` that is computed with is a half.
        let is_misread = stated.format() == Some(Format::BFloat) && ty.format().is_some();
        if is_misread || lane.is_none() && stated.format().is_some() {
            return Err(Error::unsupported(word.at, format!("the constant {}", word.text)));
        }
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
        let mut args = self.values(&statement.args)?;
        let condition = self.ty(&args[0]);
        let builder = self.builder();
        if lane_width(&condition) > 1 && condition.shape().is_none() {
            args[0] = builder.compute(&steps::NONZERO, &[&args[0]])?;
        }
        let op = if lane_width(&condition) > 1 && condition.shape().is_some() { Op::VSelect } else { Op::Select };
        let inst = builder.typed(op, statement.flags, args, None)?;
        builder.push(inst)
    }

    fn single_operation(&mut self, op: Op, statement: &Statement) -> Result<Vec<Operand>> {
        let mut args = self.values(&statement.args)?;
        let (ty, last) =
            (self.result_type(statement, 0)?, self.result_type(statement, statement.defs.len().max(1) - 1)?);
        let builder = self.builder();
        if let (Op::CopySign, [magnitude, sign]) = (op, &mut args[..])
            && lane_width(&builder.ty(magnitude)) != lane_width(&builder.ty(sign))
        {
            *sign = with_width_of(builder, magnitude, sign)?;
        }
        let reduces = statement.opcode.starts_with("G_VECREDUCE_");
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

    fn formula(&mut self, formula: &Formula, statement: &Statement) -> Result<Vec<Operand>> {
        let mut args = Vec::new();
        for word in &statement.args {
            let like_first = |this: &Self, value| args.first().map(|first| number(&int_like(&this.ty(first)), value));
            let immediate = word.number().ok().and_then(|immediate| like_first(self, immediate));
            let value = immediate.map_or_else(|| self.value(word), Ok)?;
            // Older releases keep the amount of a vector shift in a scalar register.
            let amount = bits_of(&value).filter(|_| ["G_VASHR", "G_VLSHR"].contains(&statement.opcode));
            args.push(amount.and_then(|amount| like_first(self, amount.low_word() as i64)).unwrap_or(value));
        }
        let ty = self.result_type(statement, 0)?;
        if args.len() != formula.operand_count() {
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
        let (args, ty) = (self.values(&statement.args[1..]), self.result_type(statement, 0));
        let id =
            name.strip_prefix("llvm.amdgcn.").filter(|id| id.starts_with("workitem.id.")).map(|id| format!("${id}"));
        let param = self.builder().function.params.iter().position(|param| Some(&param.name) == id.as_ref());
        let refuse = |detail| Err(Error::unsupported(statement.at, format!("the intrinsic {name}{detail}")));
        match (table::intrinsic(name), param) {
            (Some((formula, has_types)), _) => {
                let (args, ty) = (args?, ty?);
                let types: Vec<Type> = args.iter().map(|arg| self.ty(arg)).collect();
                if types.len() != formula.operand_count() || !has_types(&ty, &types) {
                    return refuse(" with these types");
                }
                self.builder().expand(formula, &args, &ty)
            }
            (_, Some(index)) => statement.expect_operands(1).map(|()| vec![Operand::Param(index)]),
            _ if name == "llvm.amdgcn.kernarg.segment.ptr" && !self.frame.kernel_arguments.is_empty() => {
                statement.expect_operands(1).map(|()| vec![number(&Type::int(64), KERNEL_ARGUMENTS as i64)])
            }
            _ => refuse(""),
        }
    }
}

/// How many operands the opcodes take that are in no table, where that is fixed.
fn operand_count(opcode: &str) -> Option<usize> {
    let counts = [
        "G_IMPLICIT_DEF G_POISON",
        "COPY G_CONSTANT_FOLD_BARRIER G_CONSTANT G_FCONSTANT G_LOAD G_ZEXTLOAD G_SEXTLOAD G_UNMERGE_VALUES G_BITCAST \
         G_DUP G_REV16 G_REV32 G_REV64 G_UADDLP G_SADDLP G_UADDLV G_SADDLV",
        "G_IS_FPCLASS G_ASSERT_ALIGN G_PTR_ADD G_STORE G_EXTRACT G_EXTRACT_SUBVECTOR G_DUPLANE8 G_DUPLANE16 \
         G_DUPLANE32 G_DUPLANE64",
        "G_ICMP G_FCMP G_SELECT G_SHUFFLE_VECTOR G_INSERT G_INSERT_SUBVECTOR",
    ];
    counts.iter().position(|opcodes| opcodes.split(' ').any(|known| known == opcode))
}

fn with_width_of(builder: &mut Builder, magnitude: &Operand, sign: &Operand) -> Result<Operand> {
    let magnitude = builder.float(magnitude)?;
    let ty = builder.ty(&magnitude);
    let format = ty.format().expect("it was cast to a float");
    let [nan, infinity] = [format.quiet_nan(), format.infinity()].map(|bits| number(&int_like(&ty), bits as i64));
    builder.compute(&steps::SIGN_IN_WIDTH_OF, &[&magnitude, sign, &nan, &infinity])
}

/// A pointer that comes from no argument is kept as its address.
fn addresses_as_ints(ty: Type) -> Type {
    if ty.is_pointer() { int_like(&ty) } else { ty }
}
