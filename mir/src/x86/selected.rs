//! Sends each selected instruction to its kind.

use super::opcode::{General, Vector, is_call, is_tail_call};
use super::reader::Reader;
use super::registers::{CLASSES, STACK_POINTERS, span};
use crate::blocks::Block;
use crate::convention::Call;
use crate::flow::Flow;
use crate::frame::Frame;
use crate::lift::{self, Instructions, Lifter};
use crate::text::syntax::Statement;
use laneproof_ir::formula::number;
use laneproof_ir::{Error, Op, Operand, Result, Scalar, Type};

pub fn lift<'b, 't>(frame: &mut Frame, call: &Call, blocks: &'b [Block<'t>]) -> Result<Flow<'b, 't>> {
    let mut statements = blocks.iter().flat_map(|block| &block.statements).filter(|_| call.ir.is_strict);
    if let Some(rounds) = statements.find(|it| it.implicit_uses.iter().any(|word| word.text == "$mxcsr")) {
        return Err(Error::unsupported(rounds.at, "floating point under strictfp"));
    }
    let (comparisons, signs) = Default::default();
    let takes_misaligned = call.feature("sse-unaligned-mem") == Some(true);
    let reader = Reader { lifter: Lifter::new(frame, &CLASSES), comparisons, signs, takes_misaligned };
    lift::read(Selected { reader, call }, blocks)
}

struct Selected<'c, 'f, 't> {
    reader: Reader<'f, 't>,
    call: &'c Call<'c>,
}

/// What a pseudo instruction that makes a constant puts in each lane, and the bits that it fills if not all.
fn constant(opcode: &str) -> Option<(i64, Option<u32>)> {
    Some(match opcode.trim_start_matches("AVX512_") {
        "V_SET0" | "AVX_SET0" | "128_SET0" | "256_SET0" | "512_SET0" | "MOV32r0" => (0, None),
        "FsFLD0SH" | "FsFLD0SS" | "FsFLD0SD" | "KSET0B" | "KSET0W" | "KSET0D" | "KSET0Q" => (0, None),
        "V_SETALLONES" | "AVX1_SETALLONES" | "AVX2_SETALLONES" | "MOV32r_1" | "KSET1Q" => (-1, None),
        "128_SETALLONES" | "256_SETALLONES" | "512_SETALLONES" => (-1, None),
        "KSET1B" => (-1, Some(8)),
        "KSET1W" => (-1, Some(16)),
        "KSET1D" => (-1, Some(32)),
        "MOV32r1" => (1, None),
        _ => return None,
    })
}

/// Whether the result is a physical register within the one operand, as in `$cl = KILL $rcx`.
fn names_a_part(statement: &Statement) -> bool {
    let ([part], [whole]) = (&statement.defs[..], &statement.args[..]) else { return false };
    span(whole.text).zip(span(part.text)).is_some_and(|(whole, part)| whole.contains(&part))
}

impl<'t> Reader<'_, 't> {
    fn spread_mask(&mut self, statement: &Statement<'t>, width: u32) -> Result<()> {
        let mask = self.lifter.source(&statement.arg(0)?, 0, &Type::Vector(512 / width, Scalar::BOOL))?;
        let lanes = self.builder().resize(&mask, width, Op::SExt)?;
        self.define(statement, lanes)
    }

    fn instruction(&mut self, statement: &Statement<'t>) -> Result<()> {
        if let Some((value, width)) = constant(statement.opcode) {
            let width = width.map_or_else(|| self.lifter.size(&statement.def(0)?), Ok)?;
            let ty = if width > 64 { Type::Vector(width / 32, Scalar::Int(32)) } else { Type::int(width) };
            return self.define(statement, number(&ty, value));
        }
        match statement.opcode {
            "AVX512_512_SEXT_MASK_32" => return self.spread_mask(statement, 32),
            "AVX512_512_SEXT_MASK_64" => return self.spread_mask(statement, 64),
            "ADJCALLSTACKDOWN64" | "ADJCALLSTACKUP64" => return self.adjust_stack(statement),
            "KILL" if names_a_part(statement) => return Ok(()),
            "SETCCr" | "SETCCm" => return self.set_on_condition(statement),
            "CWD" => return self.fill_with_sign(statement, 16),
            "CDQ" => return self.fill_with_sign(statement, 32),
            "CQO" => return self.fill_with_sign(statement, 64),
            _ => {}
        }
        let general = General::parse(statement.opcode).and_then(|opcode| self.general(statement, &opcode));
        let vector = || Vector::parse(statement.opcode).and_then(|opcode| self.vector(statement, &opcode));
        general.or_else(vector).unwrap_or_else(|| Err(statement.unsupported()))
    }
}

impl<'f, 't> Instructions<'f, 't> for Selected<'_, 'f, 't> {
    fn lifter(&mut self) -> &mut Lifter<'f, 't> {
        &mut self.reader.lifter
    }

    fn instruction(&mut self, statement: &Statement<'t>) -> Result<()> {
        if let Some(word) = statement.defs.iter().chain(&statement.args).find(|it| STACK_POINTERS.contains(&it.text)) {
            return Err(Error::unsupported(word.at, format!("the register {}", word.text)));
        }
        if statement.opcode == "TRAP" {
            crate::calls::trap(self.reader.lifter.frame, self.call)
        } else if is_call(statement) {
            self.reader.call(statement, self.call)
        } else {
            self.reader.instruction(statement)
        }
    }

    fn condition(&mut self, branch: &Statement<'t>) -> Result<Operand> {
        if branch.opcode == "JCC_1" { self.reader.holds(&branch.arg(1)?) } else { Err(branch.unsupported()) }
    }

    fn leave(&mut self, exit: &Statement<'t>) -> Result<()> {
        if is_tail_call(exit) { self.reader.call(exit, self.call) } else { Ok(()) }
    }

    fn clears_above(&self, statement: &Statement<'t>) -> bool {
        if is_call(statement) {
            return false;
        }
        let is_vex = statement.opcode.starts_with('V') || statement.opcode.starts_with("AVX");
        let is_word = |class: &str| class.starts_with("gr32");
        is_vex || statement.defs.iter().all(|def| def.register().is_some_and(|it| is_word(it.class)))
    }
}
