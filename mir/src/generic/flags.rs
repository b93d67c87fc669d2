//! An instruction's flags. Each goes on a step, becomes a claim about the result, cannot matter, or is refused.

use super::table;
use crate::text::syntax::Statement;
use laneproof_ir::formula::{Builder, float_like};
use laneproof_ir::signature::Kind;
use laneproof_ir::{Error, Flags, Inst, Op, Operand, Result, Scalar, class};

/// Whether `op` computes with floats, and does not just move their bits.
fn computes_floats(op: Op) -> bool {
    let signature = op.signature();
    let mut slots = signature.args.iter().chain(signature.results);
    slots.any(|slot| matches!(slot.kind, Kind::Float | Kind::Exactly(Scalar::Float(_))))
}

/// The flags other than fast-math ones that an opcode has a meaning for.
fn integer_flags(opcode: &str) -> Flags {
    match opcode {
        "G_ICMP" => Flags::SAMESIGN,
        "G_PTR_ADD" => Flags::ADDRESS,
        _ => table::operation(opcode).map_or(Flags::NONE, Op::flags),
    }
}

/// Applies the flags of `statement`, and those of its function, to its steps from `first` on and to their `results`.
pub(super) fn apply(
    builder: &mut Builder,
    statement: &Statement,
    of_function: Flags,
    first: usize,
    results: &mut [Operand],
) -> Result<()> {
    let refuse = |flags: Flags| Err(Error::unsupported(statement.at, format!("`{flags}` on {}", statement.opcode)));
    let stray = statement.flags.without(Flags::FAST | integer_flags(statement.opcode));
    if !stray.is_empty() {
        return refuse(stray);
    }
    let steps = &mut builder.function.body[first..];
    for inst in steps.iter_mut().filter(|inst| inst.ty.format().is_some() || inst.op == Op::FCmp) {
        inst.flags |= (statement.flags | of_function) & Flags::FAST & inst.op.flags();
    }
    let left = steps.iter().fold(statement.flags & Flags::FAST, |left, inst| left.without(inst.flags));
    if !left.is_empty() && steps.iter().any(|inst| computes_floats(inst.op)) {
        return refuse(left);
    }
    // Where only bits move there is no zero to ignore and nothing to rewrite. But LLVM believes these two anywhere.
    let claims = [(Flags::NNAN, class::NAN), (Flags::NINF, class::INFINITY)];
    let excluded: u16 = claims.iter().filter(|(flag, _)| left.contains(*flag)).map(|(_, classes)| classes).sum();
    for result in results.iter_mut().filter(|_| excluded != 0) {
        let Some(ty) = float_like(&builder.ty(result)) else { return refuse(left & (Flags::NNAN | Flags::NINF)) };
        let mut copy = Inst::new(Op::Copy, ty, vec![builder.float(result)?]);
        copy.result_attrs.nofpclass = excluded;
        *result = builder.push(copy)?;
    }
    Ok(())
}
