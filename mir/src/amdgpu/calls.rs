//! Calls, and the addresses of symbols.

use super::convention::{arguments_of_call, set_result_of_call};
use super::reader::Reader;
use super::shape::bare;
use crate::calls::{self, Calling};
use crate::convention::Call;
use crate::frame::Frame;
use crate::lift::Rest;
use crate::text::syntax::{Statement, Word};
use laneproof_ir::formula::number;
use laneproof_ir::{Op, Operand, Result, Type};

pub const TAIL_CALL: &str = "SI_TCRETURN";
pub const STACK_MARKERS: [&str; 2] = ["ADJCALLSTACKUP", "ADJCALLSTACKDOWN"];

/// The registers in which a callee is told of the launch. The IR has nothing to compare them with.
const LAUNCH: [&str; 9] = [
    "$sgpr4_sgpr5",
    "$sgpr6_sgpr7",
    "$sgpr8_sgpr9",
    "$sgpr10_sgpr11",
    "$sgpr12",
    "$sgpr13",
    "$sgpr14",
    "$sgpr15",
    "$vgpr31",
];

const CALLING: Calling = Calling { harmless_flags: &[], arguments: arguments_of_call, set_result: set_result_of_call };

pub fn expect_no_stack(frame: &Frame, marker: &Statement) -> Result<()> {
    let is_idle = marker.args.iter().all(|word| word.text == "0");
    if is_idle { Ok(()) } else { Err(frame.builder.unsupported("a call with arguments on the stack")) }
}

/// Appends a call. It jumps to `target`, which must be the address of the callee that it names.
pub fn make(frame: &mut Frame, call: &Call, statement: &Statement, target: &Operand) -> Result<()> {
    if statement.opcode == TAIL_CALL && statement.arg(2)?.text != "0" {
        return Err(frame.builder.unsupported("a tail call that moves the stack"));
    }
    if statement.implicit_uses.iter().any(|register| LAUNCH.contains(&register.text)) {
        return Err(frame
            .builder
            .unsupported("a call that passes on values of the launch, such as the thread's index"));
    }
    let (callee, builder) = (statement.arg(1)?, &frame.builder);
    let mut target = bare(builder, target);
    while let Some(cast) = builder.function.definition(target).filter(|it| matches!(it.op, Op::PtrToInt | Op::IntToPtr))
    {
        target = &cast.args[0];
    }
    if callee.reference().is_none() || frame.memory.object(&callee)?.0 != *target {
        return Err(builder.unsupported("a call through a pointer"));
    }
    calls::make(frame, call, &CALLING, statement, &callee)
}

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

impl<'t> Reader<'_, 't> {
    pub(super) fn call(&mut self, statement: &Statement<'t>) -> Result<()> {
        if STACK_MARKERS.contains(&statement.opcode) {
            expect_no_stack(self.lifter.frame, statement)?;
        } else {
            let target = self.source(&statement.arg(0)?, 0, &Type::int(64))?;
            make(self.lifter.frame, self.call, statement, &target)?;
            super::control::enter(self.lifter.frame);
        }
        for def in statement.implicit_defs.iter().filter(|def| def.text != "$scc") {
            let value = self.lifter.register(def)?;
            self.lifter.define(def, value, Rest::Arbitrary)?;
        }
        Ok(())
    }
}
