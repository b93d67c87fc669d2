//! `G_INTRINSIC` and its kin. An intrinsic means what it does in the IR: an operation, a row, or a call.

use super::reader::Reader;
use crate::amdgpu::intrinsic::{self, Argument};
use crate::text::syntax::{Statement, Word};
use laneproof_ir::formula::{Expander, int_like, number};
use laneproof_ir::row::{self, Form};
use laneproof_ir::{Error, Flags, Format, Inst, Op, Operand, ParamKind, Result, Spelling, Type};

/// The names that are not those of their operations.
const OTHER_NAMES: [(&str, Op, usize); 3] =
    [("amdgcn.ldexp", Op::Ldexp, 2), ("aarch64.neon.tbl1", Op::Tbl, 2), ("aarch64.neon.tbl2", Op::Tbl, 3)];

/// The name after `llvm.`, if the first operand names an intrinsic.
pub fn name<'t>(statement: &Statement<'t>) -> Option<&'t str> {
    statement.args.first()?.inside("intrinsic")?.trim_start_matches('@').strip_prefix("llvm.")
}

fn operation(name: &str, count: usize) -> Option<Op> {
    let is_it =
        |op: &&Op| op.is_target_specific() && matches!(op.spelling(), Spelling::Intrinsic(own, _) if own == name);
    let other = OTHER_NAMES.iter().find(|(own, _, operands)| (*own, *operands) == (name, count));
    Op::ALL.iter().find(is_it).or(other.map(|(_, op, _)| op)).copied()
}

/// Whether a register of type `register` can hold a `ty`. An `s16` that is computed with is a half.
fn holds(register: &Type, ty: &Type) -> bool {
    (register.lane_count(), register.width()) == (ty.lane_count(), ty.width())
        && ty.format() != Some(Format::BFloat)
        && !ty.is_scalable()
}

impl Reader<'_, '_> {
    fn arguments(&mut self, words: &[Word]) -> Result<Vec<Argument>> {
        let argument =
            |word: &Word| word.number().map(Argument::Literal).or_else(|_| self.value(word).map(Argument::Bits));
        words.iter().map(argument).collect()
    }

    fn suits(&self, arguments: &[Argument], params: &[&Type]) -> bool {
        let suits = |(argument, ty): (&Argument, &&Type)| match argument {
            Argument::Bits(value) => holds(&self.ty(value), ty),
            Argument::Literal(_) => true,
        };
        arguments.len() == params.len() && arguments.iter().zip(params).all(suits)
    }

    /// `None` if the name has no form for these types.
    fn as_row(&mut self, name: &str, statement: &Statement) -> Result<Option<Vec<Operand>>> {
        let ([_], arguments) = (&statement.defs[..], self.arguments(&statement.args[1..])?) else { return Ok(None) };
        let ty = self.result_type(statement, 0)?;
        let suits = |form: &Form| holds(&ty, &form.result) && self.suits(&arguments, &Vec::from_iter(&form.args));
        let Some((row, form)) = row::overloads(name).find(|(_, form)| suits(form)) else { return Ok(None) };
        let builder = self.builder();
        let operand = |(argument, ty): (Argument, &Type)| match argument {
            Argument::Bits(value) => builder.reinterpret(&value, ty),
            Argument::Literal(value) => Ok(number(ty, value)),
        };
        let args = arguments.into_iter().zip(&form.args).map(operand).collect::<Result<_>>()?;
        let inst = Inst::new(Op::Row(row), form.result.clone(), args);
        if row.form_of(&builder.function, &inst).is_none() {
            return Ok(None);
        }
        let value = builder.push(inst)?;
        Ok(Some(vec![builder.slice(&value, 0, &ty)?]))
    }

    fn as_operation(&mut self, op: Op, statement: &Statement) -> Result<Option<Vec<Operand>>> {
        let (args, ty) = (self.values(&statement.args[1..])?, self.result_type(statement, 0)?);
        let builder = self.builder();
        let made = builder.typed(op, Flags::NONE, args, Some(&ty)).and_then(|inst| builder.push(inst));
        Ok(made.ok().filter(|value| int_like(&builder.ty(value)) == int_like(&ty)).map(|value| vec![value]))
    }

    /// `None` unless the IR calls it with these types.
    fn as_call(&mut self, name: &str, statement: &Statement) -> Result<Option<Vec<Operand>>> {
        let Some((call, name)) = self.call.zip(name.strip_prefix("amdgcn.")) else { return Ok(None) };
        let arguments = self.arguments(&statement.args[1..])?;
        let types =
            (0..statement.defs.len()).map(|index| self.result_type(statement, index)).collect::<Result<Vec<_>>>()?;
        let sizes: Vec<_> = arguments
            .iter()
            .map(|it| if let Argument::Bits(value) = it { Some(self.ty(value)) } else { None })
            .collect();
        let made = intrinsic::call(self.builder(), call.ir, |_, site| {
            let results = crate::convention::leaves(site.result());
            let takes_them =
                sizes.iter().zip(site.params()).all(|(own, ty)| own.as_ref().is_none_or(|own| holds(own, ty)));
            let gives_them =
                results.len() == types.len() && results.iter().zip(&types).all(|((_, ty), own)| holds(own, ty));
            Ok((site.is(name) && takes_them && gives_them).then(|| arguments.clone()))
        })?;
        let in_registers = |(_, results): (_, Vec<Operand>)| {
            results.iter().zip(&types).map(|(value, ty)| self.builder().slice(value, 0, ty)).collect()
        };
        made.map(in_registers).transpose()
    }

    pub(super) fn intrinsic(&mut self, statement: &Statement) -> Result<Vec<Operand>> {
        let name = name(statement).ok_or_else(|| statement.unsupported())?;
        let axis =
            name.strip_prefix("amdgcn.workitem.id.").and_then(|axis| axis.parse().ok()).map(ParamKind::WorkItemId);
        let param = self.builder().function.params.iter().position(|param| Some(param.kind) == axis);
        let has_row = row::overloads(name).next().is_some();
        let known = match (name, operation(name, statement.args.len() - 1)) {
            ("amdgcn.readfirstlane", _) => Some(vec![self.value(&statement.arg(1)?)?]),
            ("amdgcn.kernarg.segment.ptr", _) => self.frame.memory.argument_segment.clone().map(|start| vec![start]),
            _ if param.is_some() => param
                .map(|index| self.builder().apply(Op::Copy, &[&Operand::Param(index)]).map(|id| vec![id]))
                .transpose()?,
            _ if has_row => self.as_row(name, statement)?,
            (_, Some(op)) => self.as_operation(op, statement)?,
            _ => None,
        };
        let detail =
            if has_row || operation(name, statement.args.len() - 1).is_some() { " with these types" } else { "" };
        let refusal = || Error::unsupported(statement.at, format!("the intrinsic llvm.{name}{detail}"));
        known.map_or_else(|| self.as_call(name, statement)?.ok_or_else(refusal), Ok)
    }
}
