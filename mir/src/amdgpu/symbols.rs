//! The addresses of symbols.

use crate::frame::Frame;
use crate::text::syntax::{Statement, Word};
use laneproof_ir::formula::number;
use laneproof_ir::{Op, Operand, Result, Type};

/// The address that `word` names, with its offset less `bias`, if it has just the flag `flag`.
fn flagged(frame: &mut Frame, word: &Word, flag: &str, bias: i64) -> Result<Option<Operand>> {
    if word.reference().is_none_or(|reference| reference.flags != [flag]) {
        return Ok(None);
    }
    let (pointer, reference) = frame.memory.object(word)?;
    let start = frame.builder.int(&pointer)?;
    let offset = number(&frame.builder.ty(&start), reference.offset.wrapping_sub(bias));
    frame.builder.apply(Op::Add, &[&start, &offset]).map(Some)
}

/// The result of `SI_PC_ADD_REL_OFFSET`: a symbol's address, or that of its entry in the GOT.
pub fn relative_address(frame: &mut Frame, statement: &Statement) -> Result<Operand> {
    let [low, high] = [statement.arg(0)?, statement.arg(1)?];
    // Older releases count in the distances of the two operands from the start of the sequence.
    let offsets = low
        .reference()
        .zip(high.reference())
        .map(|(low, high)| (low.object == high.object, high.offset.wrapping_sub(low.offset)));
    let bias = match offsets {
        Some((true, 0)) => 0,
        Some((true, 8)) => 4,
        _ => return Err(statement.unsupported()),
    };
    let has_high = |flag| high.reference().is_some_and(|it| it.flags == [flag]);
    if let Some(address) = flagged(frame, &low, "amdgpu-rel32-lo", bias)?.filter(|_| has_high("amdgpu-rel32-hi")) {
        return Ok(address);
    }
    let is_entry = has_high("amdgpu-gotprel32-hi") && low.reference().is_some_and(|it| it.offset == bias);
    let address = flagged(frame, &low, "amdgpu-gotprel32-lo", bias)?.filter(|_| is_entry);
    let address = address.ok_or_else(|| statement.unsupported())?;
    let entry = frame.unexplained(64, frame.builder.unsupported("the address of an entry in the GOT"))?;
    frame.memory.remember(&frame.builder, entry.clone(), 8, vec![frame.builder.whole(&address)]);
    Ok(entry)
}

/// One word of a symbol's address, if the operand is that.
pub fn half_of_address(frame: &mut Frame, word: &Word) -> Result<Option<Operand>> {
    for (flag, low) in [("amdgpu-abs32-lo", 0), ("amdgpu-abs32-hi", 32)] {
        if let Some(address) = flagged(frame, word, flag, 0)?.filter(|it| frame.builder.ty(it).width() == 64) {
            return frame.builder.slice(&address, low, &Type::int(32)).map(Some);
        }
    }
    Ok(None)
}
