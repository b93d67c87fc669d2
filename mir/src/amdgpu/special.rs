//! Exports, messages, interpolation, barriers and the instructions that work across lanes, each as a call of its
//! [intrinsic](super::intrinsic).

use super::intrinsic::{self, Argument};
use super::opcode::stem;
use super::reader::Reader;
use crate::text::syntax::Statement;
use Source::*;
use laneproof_ir::{Result, Type};

/// Where an argument of the intrinsic comes from.
#[derive(Clone, Copy)]
enum Source {
    At(usize),
    Literal(i64),
    M0,
}

/// The opcodes, the intrinsic, and its arguments. Any operand that is none of those must be zero.
#[rustfmt::skip]
const ROWS: &[(&str, &str, &[Source])] = &[
    ("EXP", "exp", &[At(0), At(7), At(1), At(2), At(3), At(4), Literal(0), At(5)]),
    ("EXP_DONE", "exp", &[At(0), At(7), At(1), At(2), At(3), At(4), Literal(1), At(5)]),
    ("V_INTERP_MOV_F32", "interp.mov", &[At(0), At(2), At(1), M0]),
    ("V_INTERP_P1_F32 V_INTERP_P1_F32_16bank", "interp.p1", &[At(0), At(2), At(1), M0]),
    ("V_INTERP_P2_F32", "interp.p2", &[At(0), At(1), At(3), At(2), M0]),
    ("S_SENDMSG", "s.sendmsg", &[At(0), M0]),
    ("S_SENDMSGHALT", "s.sendmsghalt", &[At(0), M0]),
    ("S_SENDMSG_RTN_B32 S_SENDMSG_RTN_B64", "s.sendmsg.rtn", &[At(0)]),
    ("S_GETREG_B32", "s.getreg", &[At(0)]),
    ("S_MEMTIME", "s.memtime", &[]),
    ("S_MEMREALTIME", "s.memrealtime", &[]),
    ("S_SLEEP", "s.sleep", &[At(0)]),
    ("S_SETPRIO", "s.setprio", &[At(0)]),
    ("S_WAITCNT", "s.waitcnt", &[At(0)]),
    ("S_NOP", "s.nop", &[At(0)]),
    ("S_INCPERFLEVEL", "s.incperflevel", &[At(0)]),
    ("S_DECPERFLEVEL", "s.decperflevel", &[At(0)]),
    ("S_DCACHE_INV", "s.dcache.inv", &[]),
    ("S_DCACHE_INV_VOL", "s.dcache.inv.vol", &[]),
    ("S_DCACHE_WB", "s.dcache.wb", &[]),
    ("S_DCACHE_WB_VOL", "s.dcache.wb.vol", &[]),
    ("BUFFER_WBINVL1", "buffer.wbinvl1", &[]),
    ("BUFFER_WBINVL1_SC", "buffer.wbinvl1.sc", &[]),
    ("BUFFER_WBINVL1_VOL", "buffer.wbinvl1.vol", &[]),
    ("S_BARRIER", "s.barrier", &[]),
    ("WAVE_BARRIER", "wave.barrier", &[]),
    ("V_READLANE_B32", "readlane", &[At(0), At(1)]),
    ("V_WRITELANE_B32", "writelane", &[At(0), At(1), At(2)]),
    ("DS_SWIZZLE_B32", "ds.swizzle", &[At(0), At(1)]),
    ("DS_PERMUTE_B32", "ds.permute", &[At(0), At(1)]),
    ("DS_BPERMUTE_B32", "ds.bpermute", &[At(0), At(1)]),
];

/// The operand of an export that says that its first two sources hold pairs of halves. The other two are then not read.
const COMPRESSED: usize = 6;
const OF_MATRICES: [Source; 6] = [At(0), At(1), At(2), At(3), At(4), At(5)];

/// The intrinsic, its arguments, and the operands that its name accounts for.
fn row(statement: &Statement) -> Option<(String, Vec<Source>, &'static [usize])> {
    let name = stem(statement.opcode).0;
    if let Some(shape) = name.strip_prefix("V_MFMA_") {
        let shape = shape.trim_end_matches("_vgprcd").trim_end_matches("_mac").to_lowercase().replace('_', ".");
        return Some((format!("mfma.{shape}"), OF_MATRICES.into(), &[]));
    }
    let (_, intrinsic, sources) = ROWS.iter().find(|(names, ..)| names.split(' ').any(|known| known == name))?;
    if *intrinsic == "exp" && statement.args.get(COMPRESSED).is_some_and(|word| word.text != "0") {
        return Some(("exp.compr".into(), [&sources[..4], &sources[6..]].concat(), &[3, 4, COMPRESSED]));
    }
    Some((intrinsic.to_string(), sources.to_vec(), &[]))
}

impl<'t> Reader<'_, 't> {
    /// Whether it is such an instruction, and the IR calls its intrinsic.
    pub(super) fn special(&mut self, statement: &Statement<'t>) -> Result<bool> {
        let Some((name, sources, accounted)) = row(statement) else { return Ok(false) };
        let is_read =
            |index| accounted.contains(&index) || sources.iter().any(|it| matches!(it, At(at) if *at == index));
        if statement.args.iter().enumerate().any(|(index, word)| !is_read(index) && word.text != "0") {
            return Ok(false);
        }
        let mut values = Vec::new();
        for source in sources {
            values.push(match source {
                At(index) => match statement.arg(index)? {
                    word if word.register().is_some() => Ok(self.lifter.register(&word)?),
                    word => Err(word.number()?),
                },
                Literal(value) => Err(value),
                M0 => Ok(self.lifter.frame.read_register("$m0", &Type::int(32))?),
            });
        }
        let size = statement.defs.first().map(|def| self.lifter.size(def)).transpose()?.unwrap_or(0);
        let arguments = || values.iter().cloned().map(|it| it.map_or_else(Argument::Literal, Argument::Bits)).collect();
        let made = intrinsic::call(&mut self.lifter.frame.builder, self.call.ir, |_, site| {
            Ok((site.is(&name) && site.result().width() == size).then(arguments))
        })?;
        made.map_or(Ok(false), |(_, results)| self.define_words(statement, Some(results)).map(|()| true))
    }
}
