//! Gives each generic opcode its meaning.

use super::objects::TRANSFERS;
use super::reader::{Reader, addresses_as_ints};
use super::{flags, table};
use crate::amdgpu::division;
use crate::blocks::Block;
use crate::convention::Call;
use crate::flow::{self, Flow};
use crate::frame::Frame;
use crate::text::access::fence;
use crate::text::syntax::{Statement, Word};
use crate::{address, steps};
use laneproof_ir::formula::{Builder, Expander, Formula, bits_of, float_like, int_like, lane_width, number, undef};
use laneproof_ir::signature::Kind;
use laneproof_ir::{
    Bits, Constant, Error, Flags, Format, Inst, Lane, Op, Operand, Predicate, Result, Scalar, Type, ll,
};
use rustc_hash::{FxHashMap, FxHashSet};

/// Opcodes whose result is made of their operands' lanes.
const LANE_MOVES: [&str; 10] = [
    "COPY",
    "G_PHI",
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
fn float_registers<'t>(statements: &[&Statement<'t>]) -> FxHashSet<&'t str> {
    let names = |words: &[Word<'t>]| words.iter().filter_map(Word::register).map(|r| r.name).collect::<Vec<_>>();
    let mut floats = FxHashSet::default();
    for statement in statements.iter().rev() {
        let first = table::operation(statement.opcode).map(|op| op.signature().args[0].kind);
        let computes = matches!(first, Some(Kind::Float | Kind::Exactly(Scalar::Float(_))));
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

fn may_store(opcode: &str) -> bool {
    let acts = ["G_STORE", "G_SI_CALL", "SI_TCRETURN"].contains(&opcode);
    acts || opcode.starts_with("G_ATOMIC") || TRANSFERS.iter().any(|(known, ..)| *known == opcode)
}

pub fn read<'b, 't>(
    frame: &mut Frame,
    call: Option<&Call>,
    blocks: &'b [Block<'t>],
    fast_math: Flags,
) -> Result<Flow<'b, 't>> {
    division::expect_mode_restored(blocks)?;
    let statements: Vec<&Statement> = blocks.iter().flat_map(|block| &block.statements).collect();
    let (values, floats) = (FxHashMap::default(), float_registers(&statements));
    let stores = statements.iter().any(|statement| may_store(statement.opcode));
    let has_loop = blocks.iter().enumerate().any(|(index, block)| block.sources.last() >= Some(&index));
    let returns = blocks.iter().filter_map(Block::exit).map(|exit| exit.at.line).collect();
    Flow::read(
        &mut Reader {
            frame,
            call,
            divisions: Default::default(),
            values,
            pointers: FxHashMap::default(),
            floats,
            fast_math,
            returns,
            stores,
            has_stored: stores && has_loop,
        },
        blocks,
    )
}

impl<'t> flow::Reader<'t> for Reader<'_, 't> {
    fn frame(&mut self) -> &mut Frame {
        self.frame
    }

    fn statement(&mut self, statement: &Statement<'t>) -> Result<()> {
        if let Some(values) = self.stateful(statement)? {
            return statement.defs.iter().zip(values).try_for_each(|(def, value)| self.define(def, value, statement));
        }
        if let Some(def) = statement.implicit_defs.first() {
            return Err(Error::unsupported(def.at, format!("implicit-def on {}", statement.opcode)));
        }
        if statement.opcode == "SI_TCRETURN" {
            return Err(statement.unsupported());
        }
        if self.returns.contains(&statement.at.line) || statement.opcode == "S_NOP" {
            return self.keep_alive(statement);
        }
        let first_new = self.builder().function.body.len();
        let mut values = self.operation(|reader| reader.meaning(statement))?;
        self.has_stored |= may_store(statement.opcode);
        if values.len() != statement.defs.len() {
            return Err(statement.malformed());
        }
        flags::apply(&mut self.frame.builder, statement, self.fast_math, first_new, &mut values)?;
        if let ([value], "G_UMULH" | "G_SELECT" | "G_XOR", Some(call)) = (&mut values[..], statement.opcode, self.call)
        {
            *value = self.divisions.quotients.recognised(&mut self.frame.builder, call, value.clone())?;
        }
        statement.defs.iter().zip(values).try_for_each(|(def, value)| self.define(def, value, statement))
    }

    fn condition(&mut self, branch: &Statement<'t>) -> Result<Operand> {
        if ["SI_IF", "SI_ELSE", "SI_LOOP"].contains(&branch.opcode) {
            return self.diverges(branch);
        }
        if branch.opcode != "G_BRCOND" {
            return Err(branch.unsupported());
        }
        branch.expect_operands(2)?;
        let condition = self.value(&branch.arg(0)?)?;
        match self.ty(&condition) {
            Type::BOOL => Ok(condition),
            Type::Scalar(_) => self.builder().compute(&steps::NONZERO, &[&condition]),
            _ => Err(branch.malformed()),
        }
    }

    fn phi(&mut self, phi: &Statement<'t>) -> Result<Operand> {
        let (ty, first) = (self.result_type(phi, 0)?, self.builder().function.body.len());
        let placeholder = flow::placeholder(self.builder(), ty);
        let mut values = [placeholder.clone()];
        flags::apply(&mut self.frame.builder, phi, self.fast_math, first, &mut values)?;
        self.define(&phi.def(0)?, values[0].clone(), phi).map(|()| placeholder)
    }

    fn incoming(&mut self, word: &Word<'t>, ty: &Type) -> Result<Operand> {
        let value = self.value_like(word, Some(ty.clone()))?;
        if ty.is_pointer() { address::pointer(self.builder(), &value, ty) } else { self.builder().cast(&value, ty) }
    }
}

impl Reader<'_, '_> {
    fn meaning(&mut self, statement: &Statement) -> Result<Vec<Operand>> {
        operand_count(statement.opcode).map_or(Ok(()), |count| statement.expect_operands(count))?;
        if let Some((_, op, has_tail)) = TRANSFERS.iter().find(|(known, ..)| *known == statement.opcode) {
            return self.transfer(statement, *op, *has_tail).map(|()| Vec::new());
        }
        if let Some(name) = statement.opcode.strip_prefix("G_ATOMICRMW_") {
            return self.update(statement, name).map(|old| vec![old]);
        }
        if let Some(values) = self.through_descriptor(statement)? {
            return Ok(values);
        }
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
            "G_FRAME_INDEX" | "G_GLOBAL_VALUE" | "G_CONSTANT_POOL" => self.address_of_object(statement),
            "ADRP" => self.page(statement),
            "G_ADD_LOW" => self.add_low(statement),
            "G_ADDRSPACE_CAST" => self.cast_space(statement),
            "LIFETIME_START" | "LIFETIME_END" => return self.lifetime(statement).map(|()| Vec::new()),
            "G_FENCE" => return self.builder().push(fence(statement)?).map(|_| Vec::new()),
            "G_ATOMIC_CMPXCHG" | "G_ATOMIC_CMPXCHG_WITH_SUCCESS" => return self.compare_and_exchange(statement),
            "G_UNMERGE_VALUES" => return self.unmerge(statement),
            "G_INTRINSIC"
            | "G_INTRINSIC_CONVERGENT"
            | "G_INTRINSIC_W_SIDE_EFFECTS"
            | "G_INTRINSIC_CONVERGENT_W_SIDE_EFFECTS" => {
                return self.divergence(statement)?.map_or_else(|| self.intrinsic(statement), Ok);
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
            (None, literal) => ll::read_integer(literal, stated.width().max(1)),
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
        if let (Op::ExtractElement, [vector, index]) = (op, &args[..])
            && let Some(index) = bits_of(index).map(Bits::saturated)
            && builder
                .function
                .definition(vector)
                .is_some_and(|inst| inst.op == Op::BuildVector && index < inst.args.len() as u64)
            && lane_width(&builder.ty(vector)) == ty.width()
        {
            // A pointer that passes through a vector stays known.
            return Ok(vec![builder.lane(vector, index as u32)?]);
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
}

/// How many operands the opcodes take that are in no table, where that is fixed.
fn operand_count(opcode: &str) -> Option<usize> {
    let counts = [
        "G_IMPLICIT_DEF G_POISON",
        "COPY G_CONSTANT_FOLD_BARRIER G_CONSTANT G_FCONSTANT G_LOAD G_ZEXTLOAD G_SEXTLOAD G_UNMERGE_VALUES G_BITCAST \
         G_DUP G_REV16 G_REV32 G_REV64 G_UADDLP G_SADDLP G_UADDLV G_SADDLV G_FRAME_INDEX G_GLOBAL_VALUE \
         G_CONSTANT_POOL ADRP G_ADDRSPACE_CAST LIFETIME_START LIFETIME_END",
        "G_IS_FPCLASS G_ASSERT_ALIGN G_PTR_ADD G_STORE G_EXTRACT G_EXTRACT_SUBVECTOR G_DUPLANE8 G_DUPLANE16 \
         G_DUPLANE32 G_DUPLANE64 G_ADD_LOW G_FENCE",
        "G_ICMP G_FCMP G_SELECT G_SHUFFLE_VECTOR G_INSERT G_INSERT_SUBVECTOR G_ATOMIC_CMPXCHG \
         G_ATOMIC_CMPXCHG_WITH_SUCCESS",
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
