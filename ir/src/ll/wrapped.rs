//! The strings that `llvm.vp.*` and constrained intrinsics take among their arguments.

use super::Parser;
use crate::lexer::{Kind, Token};
use crate::{Constraints, Exceptions, Inst, Op, Predicate, Result, Rounding, Wrapped, Wrapper};

impl<'t> Parser<'t, '_> {
    pub(super) fn wrapped_arguments(&mut self, wrapped: &Wrapped, inst: &mut Inst, callee: Token) -> Result<()> {
        let mut strings: Vec<Token> = Vec::new();
        self.cursor.expect("(")?;
        self.list(")", |parser| {
            if parser.cursor.eat("metadata") {
                strings.push(parser.cursor.expect_kind(Kind::Metadata, "a string")?);
            } else {
                let (operand, attrs) = parser.argument()?;
                inst.args.push(operand);
                inst.arg_attrs.push(attrs);
            }
            Ok(())
        })?;
        let mut strings = strings.into_iter();
        let mut next = |what: &str| strings.next().ok_or_else(|| callee.invalid(format!("this call lacks {what}")));
        if wrapped.states_predicate() {
            let token = next("a compare predicate")?;
            let predicate = Predicate::parse(token.text, wrapped.plain == Op::FCmp);
            inst.predicate = predicate.ok_or_else(|| token.instead_of("a compare predicate"))?;
        }
        if let Wrapper::Constrained { rounds } = wrapped.wrapper {
            let stated = rounds.then(|| next("a rounding mode")).transpose()?.filter(|it| it.text != "round.dynamic");
            let rounding = stated.map(|token| {
                let rounding = token.text.strip_prefix("round.").and_then(Rounding::named);
                rounding.ok_or_else(|| token.instead_of("a rounding mode"))
            });
            let token = next("an exception behaviour")?;
            let exceptions =
                Exceptions::ALL.into_iter().find(|it| token.text.strip_prefix("fpexcept.") == Some(it.name()));
            let exceptions = exceptions.ok_or_else(|| token.instead_of("an exception behaviour"))?;
            inst.constraints = Some(Constraints { rounding: rounding.transpose()?, exceptions });
        }
        strings.next().map_or(Ok(()), |token| Err(token.invalid("this call takes no more strings")))
    }
}

/// The strings of a call, and how many operands stand before them.
pub(super) fn strings(inst: &Inst) -> (usize, Vec<String>) {
    let Op::Wrapped(wrapped) = inst.op else { return (0, Vec::new()) };
    let mut strings =
        Vec::from_iter(wrapped.states_predicate().then(|| inst.predicate.name(wrapped.plain == Op::FCmp).into()));
    if let Some(Constraints { rounding, exceptions }) = inst.constraints {
        let rounds = wrapped.wrapper == Wrapper::Constrained { rounds: true };
        strings.extend(rounds.then(|| format!("round.{}", rounding.map_or("dynamic", Rounding::name))));
        strings.push(format!("fpexcept.{}", exceptions.name()));
    }
    (if wrapped.states_predicate() { 2 } else { inst.args.len() }, strings)
}
