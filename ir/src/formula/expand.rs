//! Turns a formula into instructions.

use super::builder::{Builder, float_like, int_like, lane_width, number};
use super::tree::{Callee, Formula, LaneType, Step, Term};
use crate::signature::Kind;
use crate::{Bits, Constant, Lane, Op, Operand, Result, Scalar, Type};

/// A literal has no type until it is used.
#[derive(Clone)]
enum Argument {
    Value(Operand),
    Int(i64),
    Float(f64),
}

struct Expansion<'b> {
    builder: &'b mut Builder,
    operands: Vec<Argument>,
    steps: Vec<Operand>,
    /// The type of the first operand that has one.
    first: Type,
    result: &'b Type,
}

impl Builder {
    /// Appends the steps of `formula` as a part of an operation, and returns its results.
    pub fn expand(&mut self, formula: &Formula, operands: &[Operand], result: &Type) -> Result<Vec<Operand>> {
        if operands.len() != formula.operand_count {
            let message = format!("this takes {} operands, not {}", formula.operand_count, operands.len());
            return Err(self.invalid(message));
        }
        expand(self, formula, operands.iter().cloned().map(Argument::Value).collect(), result)
    }

    /// As `expand`, for one result that has no `r`.
    pub fn compute(&mut self, formula: &Formula, operands: &[&Operand]) -> Result<Operand> {
        let operands: Vec<Operand> = operands.iter().map(|operand| (*operand).clone()).collect();
        Ok(self.expand(formula, &operands, &Type::Void)?.remove(0))
    }
}

fn type_among(builder: &Builder, arguments: &[Argument]) -> Option<Type> {
    arguments.iter().find_map(|it| if let Argument::Value(value) = it { Some(builder.ty(value)) } else { None })
}

fn expand(builder: &mut Builder, formula: &Formula, operands: Vec<Argument>, result: &Type) -> Result<Vec<Operand>> {
    let first = type_among(builder, &operands).unwrap_or_else(|| result.clone());
    let mut expansion = Expansion { builder, operands, steps: Vec::new(), first, result };
    for step in &formula.steps {
        let value = expansion.step(step)?;
        expansion.steps.push(value);
    }
    formula.results.iter().map(|term| expansion.value(&expansion.argument(*term), &expansion.first)).collect()
}

impl Expansion<'_> {
    fn argument(&self, term: Term) -> Argument {
        match term {
            Term::Operand(index) => self.operands[index].clone(),
            Term::Step(index) => Argument::Value(self.steps[index].clone()),
            Term::Width => Argument::Int(lane_width(&self.first).into()),
            Term::Int(value) => Argument::Int(value),
            Term::Float(value) => Argument::Float(value),
        }
    }

    fn value(&self, argument: &Argument, ty: &Type) -> Result<Operand> {
        match (argument, float_like(ty)) {
            (Argument::Value(value), _) => Ok(value.clone()),
            (Argument::Int(value), _) => Ok(number(&int_like(ty), *value)),
            (Argument::Float(value), Some(ty)) => {
                let bits = ty.format().expect("it is a float type").round(*value);
                Ok(Constant::splat(ty.clone(), Lane::Bits(Bits::new(lane_width(&ty), bits))).into())
            }
            (Argument::Float(_), None) => Err(self.builder.unsupported(format!("floating point of type {ty}"))),
        }
    }

    fn ty(&self, lane: LaneType, operand: &Type) -> Type {
        match lane {
            LaneType::Exactly(lane) => operand.with_element(lane),
            LaneType::Wide => operand.with_element(Scalar::Int(2 * lane_width(operand))),
            LaneType::OfFirstOperand => operand.with_element(Scalar::Int(lane_width(&self.first))),
            LaneType::OfResult => self.result.clone(),
        }
    }

    fn step(&mut self, step: &Step) -> Result<Operand> {
        let args: Vec<Argument> = step.args.iter().map(|term| self.argument(*term)).collect();
        // A select's condition says nothing about the type of its arms.
        let is_select = matches!(step.callee, Callee::Operation { op: Op::Select, .. });
        let beside = type_among(self.builder, &args[usize::from(is_select)..]).unwrap_or_else(|| self.first.clone());
        let only = || self.value(&args[0], &beside);
        let all = || args.iter().map(|arg| self.value(arg, &beside)).collect::<Result<Vec<_>>>();
        match step.callee {
            Callee::Helper(formula) => Ok(expand(self.builder, formula, args, self.result)?.remove(0)),
            Callee::Word => self.value(&args[0], &Type::int(32)),
            Callee::Arbitrary => self.builder.garbage(beside.width()),
            Callee::Member(index) => only().and_then(|pair| self.builder.member(&pair, index)),
            Callee::Resize { extend, lane } => {
                let (value, ty) = (only()?, self.ty(lane, &beside));
                self.builder.resize(&value, lane_width(&ty), extend)
            }
            Callee::Bits { low, lane } => {
                let (value, ty) = (only()?, self.ty(lane, &beside));
                self.builder.slice(&value, low, &ty)
            }
            Callee::Row(row) => all().and_then(|args| self.builder.row(row, &args, None)),
            Callee::Move(how) => all().and_then(|parts| self.builder.moved(how, &Vec::from_iter(&parts))),
            Callee::Splat => only().and_then(|value| self.builder.splat(&value, self.result)),
            Callee::Lookup => all().and_then(|args| self.builder.lookup(&args[0], &args[1])),
            Callee::Parts(lane) => {
                let value = only()?;
                self.builder.slice(&value, 0, &Type::Vector(beside.width().div_ceil(lane.width()), lane))
            }
            Callee::Join => {
                let parts = all()?;
                let width = parts.iter().map(|part| self.builder.ty(part).width()).sum();
                self.builder.join(&parts, &Type::int(width))
            }
            Callee::Operation { op, flags, predicate, lane } => {
                let slots = op.signature().slots(args.len()).expect("the parser counted the operands");
                let values = args.iter().zip(slots).map(|(arg, slot)| match slot.kind {
                    Kind::Exactly(lane) => self.value(arg, &lane.into()),
                    _ => self.value(arg, &beside),
                });
                let (values, stated) = (values.collect::<Result<_>>()?, lane.map(|lane| self.ty(lane, &beside)));
                let inst = self.builder.typed(op, flags, values, stated.as_ref())?;
                self.builder.step(inst.with_predicate(predicate))
            }
        }
    }
}
