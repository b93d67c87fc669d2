//! NEON's arithmetic. An opcode is a stem, one or two arrangements, and what its last operand is.

use super::float::ARITHMETIC;
use super::reader::{Read, Reader, arrangement, below, immediate, ints, listed, size_of, stem_and_form};
use super::table::{BITWISE, FORMULAS, IRREGULAR, ROWS, Sizes, WITH_LITERAL};
use crate::text::syntax::Statement;
use laneproof_ir::formula::{Formula, lane_width, number};
use laneproof_ir::{Operand, Result, Type};

#[derive(Clone, Copy, PartialEq)]
enum Last {
    Register,
    Zero,
    Immediate,
    /// One lane of a register, in all lanes.
    Lane,
    /// A group of four bytes, in all groups.
    Word,
    /// The two lanes of the only register are the operands.
    OtherHalf,
    /// An angle, in quarter turns.
    Rotation,
}

struct Opcode<'t> {
    stem: &'t str,
    /// The count and width of the first arrangement and of the last.
    arrangements: [(u32, u32); 2],
    last: Last,
}

fn decode(opcode: &str) -> Option<Opcode<'_>> {
    let (stem, form) = stem_and_form(listed(IRREGULAR, opcode).unwrap_or(&opcode));
    let scalar = |stem, width, last| Some(Opcode { stem, arrangements: [(1, width); 2], last });
    if let ["b" | "h" | "s" | "d"] = [form] {
        return scalar(stem, size_of(form.chars().next()?)?, Last::Immediate);
    }
    if form.is_empty() {
        let sized = |width: u32| Some((stem.strip_suffix(&width.to_string())?, width));
        let (stem, width) = [16, 32, 64].into_iter().find_map(sized).filter(|_| stem.starts_with('F'))?;
        return scalar(stem, width, Last::Register);
    }
    let (count, width, rest) = arrangement(form.strip_prefix("lane").unwrap_or(form))?;
    let (to_count, to_width, rest) = rest.strip_prefix('_').and_then(arrangement).unwrap_or((count, width, rest));
    let last = match rest {
        "" if form.starts_with("lane") => Last::Word,
        "" if ["FCMLA", "FCADD"].contains(&stem) => Last::Rotation,
        "" | "v" => Last::Register,
        "rz" => Last::Zero,
        "_shift" => Last::Immediate,
        "_indexed" => Last::Lane,
        "p" => Last::OtherHalf,
        _ => return None,
    };
    Some(Opcode { stem, arrangements: [(count, width), (to_count, to_width)], last })
}

enum Meaning {
    Formula(&'static str),
    Row(String),
}

fn meaning(opcode: &Opcode) -> Option<(Sizes, Meaning)> {
    let stem = if opcode.last == Last::OtherHalf { opcode.stem.strip_suffix('P')? } else { opcode.stem };
    if let Some(row) = listed(WITH_LITERAL, stem).filter(|_| opcode.last == Last::Immediate) {
        return Some((Sizes::Same, Meaning::Row(row.to_string())));
    }
    let formula = listed(FORMULAS, stem).copied().or(listed(ARITHMETIC, stem).map(|text| (Sizes::Same, *text)));
    let row = match (stem, opcode.arrangements[0].1) {
        ("PMULL", 64) => "neon_pmull64".into(),
        ("SQXTN" | "UQXTN" | "SQXTUN", _) if opcode.arrangements[0].0 == 1 => {
            format!("neon_scalar_{}", stem.to_lowercase())
        }
        _ => format!("neon_{}", stem.to_lowercase()),
    };
    formula
        .map(|(sizes, text)| (sizes, Meaning::Formula(text)))
        .or_else(|| Some((*listed(ROWS, stem)?, Meaning::Row(row))))
}

impl<'t> Reader<'_, 't> {
    pub fn vector(&mut self, statement: &Statement<'t>) -> Read {
        let Some(opcode) = decode(statement.opcode) else { return Ok(None) };
        let (count, width) = opcode.arrangements[0];
        let value = match (listed(BITWISE, opcode.stem), meaning(&opcode)) {
            (Some(formula), _) if opcode.last == Last::Register => self.bitwise(statement, formula, count * width)?,
            _ if opcode.last == Last::Rotation => self.complex(statement, opcode.stem, &ints(count, width))?,
            (_, Some((sizes, meaning))) => self.arithmetic(statement, &opcode, sizes, &meaning)?,
            _ => return Ok(None),
        };
        self.define(statement, value)
    }

    /// Keeps the lanes that the operands have, so that no lane is cut into bytes and joined again.
    fn bitwise(&mut self, statement: &Statement, formula: &str, size: u32) -> Result<Operand> {
        statement.expect_operands(Formula::of_row(formula).operand_count())?;
        let mut widths = Vec::new();
        for word in &statement.args {
            let value = self.lifter.register(word)?;
            widths.extend(value.constant().is_none().then(|| lane_width(&self.builder().ty(&value))));
        }
        let width = widths.into_iter().filter(|width| [8, 16, 32].contains(width)).min().unwrap_or(64);
        let ty = ints(size / width, width);
        let operands = self.operands(statement, statement.args.len(), &ty)?;
        self.convert(formula, &operands, &ty)
    }

    fn complex(&mut self, statement: &Statement, stem: &str, ty: &Type) -> Result<Operand> {
        let name = match stem {
            "FCMLA" => format!("neon_vcmla_rot{}", 90 * below(statement, 3, 4)?),
            _ => format!("neon_vcadd_rot{}", 90 + 180 * below(statement, 2, 2)?),
        };
        let operands = self.operands(statement, statement.args.len() - 1, ty)?;
        self.row(&name, &operands, None)
    }

    fn arithmetic(
        &mut self,
        statement: &Statement,
        opcode: &Opcode,
        sizes: Sizes,
        meaning: &Meaning,
    ) -> Result<Operand> {
        let (count, width) = opcode.arrangements[usize::from(sizes == Sizes::Narrow)];
        let is_upper = matches!(sizes, Sizes::Long(_) | Sizes::Narrow) && count * width == 128;
        let used = if is_upper { count / 2 } else { count };
        let (narrow, wide) = (ints(used, width), ints(used, 2 * width));
        let (source, result) = match sizes {
            Sizes::Same | Sizes::Gathering(_) => (&narrow, &narrow),
            Sizes::Long(_) => (&narrow, &wide),
            Sizes::Narrow => (&wide, &narrow),
        };
        let others = match opcode.last {
            Last::Register | Last::Zero | Last::OtherHalf => 0,
            Last::Immediate | Last::Rotation => 1,
            Last::Lane | Last::Word => 2,
        };
        let registers = statement.args.len().checked_sub(others).ok_or_else(|| statement.malformed())?;
        let mut operands = Vec::new();
        for index in usize::from(is_upper && sizes == Sizes::Narrow)..registers {
            operands.push(match sizes {
                Sizes::Long(first) if index < first => self.operand(statement, index, &wide)?,
                Sizes::Long(_) if is_upper => {
                    let whole = self.operand(statement, index, &ints(count, width))?;
                    self.builder().slice(&whole, 64, &narrow)?
                }
                Sizes::Gathering(ways) if index == 0 => {
                    self.operand(statement, 0, &ints(count / ways, width * ways))?
                }
                _ => self.operand(statement, index, source)?,
            });
        }
        self.add_last(statement, opcode, meaning, source, &mut operands)?;
        let value = match meaning {
            Meaning::Formula(formula) => self.convert(formula, &operands, result)?,
            Meaning::Row(name) => self.row(name, &operands, opcode.stem.starts_with("FCVT").then_some(result))?,
        };
        if !is_upper || sizes != Sizes::Narrow {
            return Ok(value);
        }
        let kept = self.operand(statement, 0, &ints(count, width))?;
        self.builder().overwrite(&kept, 64, &value)
    }

    fn add_last(
        &mut self,
        statement: &Statement,
        opcode: &Opcode,
        meaning: &Meaning,
        ty: &Type,
        operands: &mut Vec<Operand>,
    ) -> Result<()> {
        let (width, end) = (lane_width(ty), statement.args.len());
        let last = match opcode.last {
            Last::Register | Last::Rotation => return Ok(()),
            Last::Zero => number(ty, 0),
            Last::Immediate => {
                let is_left = opcode.stem.contains("SHL");
                let amount = immediate(statement, end - 1, 0..=i64::from(width) - i64::from(is_left))?;
                match meaning {
                    Meaning::Row(_) if opcode.stem == "XAR" => number(&Type::int(64), amount),
                    Meaning::Row(_) if !is_left => number(&Type::int(32), amount),
                    Meaning::Row(_) | Meaning::Formula(_) => number(ty, amount),
                }
            }
            Last::Lane | Last::Word => {
                let size = if opcode.last == Last::Word { 32 } else { width };
                let lane = self.indexed_lane(statement, end - 2, size)?;
                let all = self.builder().splat(&lane, &ints(ty.width() / size, size))?;
                self.builder().reinterpret(&all, ty)?
            }
            Last::OtherHalf => {
                let both = operands.pop().ok_or_else(|| statement.malformed())?;
                operands.push(self.builder().lane(&both, 0)?);
                self.builder().lane(&both, 1)?
            }
        };
        operands.push(last);
        Ok(())
    }
}
