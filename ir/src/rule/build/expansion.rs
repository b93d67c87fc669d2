//! Builds a statement that is several instructions.

use super::Builder;
use crate::formula::{self, Expander, lane_width};
use crate::node::{self, Call, Node};
use crate::rule::syntax::Statement;
use crate::{Constant, Error, Flags, Inst, Lane, Op, Operand, Predicate, Result, Type};

impl Builder<'_> {
    pub fn node(&mut self, node: &Node, statement: &Statement, args: Vec<Operand>, ty: &Type) -> Result<Operand> {
        let predicate = if node.has_predicate { self.predicate(statement, &args[0])? } else { Predicate::default() };
        let types = if let Type::Struct { fields, .. } = ty { fields } else { std::slice::from_ref(ty) };
        self.expanded(statement, &args, |builder, args| {
            let results = node.expand(builder, &Call { args, ty: &types[0], predicate, flags: statement.flags })?;
            let mut members = Vec::new();
            for (mut value, ty) in results.into_iter().zip(types) {
                if lane_width(&builder.ty(&value)) != lane_width(ty) {
                    value = builder.resize(&value, lane_width(ty), Op::ZExt)?;
                }
                members.push(builder.cast(&value, ty)?);
            }
            if let [only] = &members[..] {
                return Ok(only.clone());
            }
            (0..).zip(members).try_fold(Constant::splat(ty.clone(), Lane::Poison).into(), |pair, (index, member)| {
                builder.push(Inst::new(Op::InsertValue, ty.clone(), vec![pair, member]).with_path(vec![index]))
            })
        })
    }

    /// One of the `count` equal parts of `whole`, from the low bits up.
    pub fn part(
        &mut self,
        statement: &Statement,
        whole: Operand,
        [index, count]: [u32; 2],
        ty: &Type,
    ) -> Result<Operand> {
        let whole_ty = self.type_of(&whole);
        if u64::from(ty.width()) * u64::from(count) != whole_ty.width().into() {
            return Err(Error::invalid(self.at, format!("{whole_ty} is not {count} times {ty}")));
        }
        self.expanded(statement, &[whole], |builder, args| {
            let part = node::bits_at(builder, &args[0], (index * ty.width()).into(), ty)?;
            builder.cast(&part, ty)
        })
    }

    fn expanded(
        &mut self,
        statement: &Statement,
        args: &[Operand],
        steps: impl Fn(&mut formula::Builder, &[Operand]) -> Result<Operand>,
    ) -> Result<Operand> {
        let first = self.function.body.len();
        let mut builder = formula::Builder::new(std::mem::take(&mut self.function));
        builder.at = self.at;
        let value = builder.operation(|builder| {
            let args = args.iter().map(|arg| builder.operand(arg)).collect::<Result<Vec<_>>>()?;
            Ok(vec![steps(builder, &args)?])
        });
        self.function = builder.function;
        // Types that the steps do not support are types that the rule is not checked for.
        let value = value.map_err(|error| Error::invalid(error.at, error.message))?.remove(0);
        for index in first..self.function.body.len() {
            let inst = &self.function.body[index];
            let is_run_time = |arg: &Operand| match arg {
                Operand::Param(param) => !self.function.params[*param].attrs.noundef,
                Operand::Inst(earlier) => self.written.contains(earlier),
                Operand::Const(constant) => constant.lanes.iter().any(|lane| lane.bits().is_none()),
            };
            // What is computed from constants alone is a constant in a program.
            if inst.args.iter().any(is_run_time) || value == Operand::Inst(index) {
                self.written.insert(index);
            }
            if inst.ty.format().is_some() || inst.op.has_predicate() && self.type_of(&inst.args[0]).format().is_some() {
                let flags = statement.flags & Flags::FAST & inst.op.flags();
                self.function.body[index].flags |= flags;
            }
        }
        if let Operand::Inst(index) = value
            && index >= first
        {
            self.function.body[index].name = statement.name.trim_start_matches('%').into();
        }
        Ok(value)
    }
}
