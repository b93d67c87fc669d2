//! The operands of arithmetic instructions: source modifiers, halves and bytes, `omod` and `clamp`.

use super::intrinsic::call_with;
use super::opcode::{Encoding, Kind, MEANINGS, Meaning, is_true16, stem};
use super::reader::{LowHalf, Reader};
use super::root;
use crate::lift::Rest;
use crate::steps;
use crate::text::syntax::{Statement, Word};
use laneproof_ir::formula::{Builder, lane_width, number};
use laneproof_ir::{Bits, Constant, Denormals, Error, Format, Lane, Op, Operand, Result, Scalar, Type};

const NEG: i64 = 1;
/// On a packed source, this negates the high half.
const ABS: i64 = 2;
const OP_SEL: i64 = 4;
const OP_SEL_HI: i64 = 8;
/// Sign extension of a part of an integer source, as releases up to 20 and later ones write it.
const SEXT: [i64; 2] = [1, 16];
/// The first bit and the width that each SDWA selector takes.
const SELECTORS: [(u32, u32); 7] = [(0, 8), (8, 8), (16, 8), (24, 8), (0, 16), (16, 16), (0, 32)];

/// An instruction's explicit operands.
struct Operands<'t> {
    /// Each source's modifier bits and operand; none for an implicit one.
    sources: Vec<(i64, Option<Word<'t>>)>,
    /// `clamp` comes first.
    trailing: Vec<Word<'t>>,
}

impl Operands<'_> {
    fn setting(&self, index: usize) -> Result<i64> {
        self.trailing.get(index).map_or(Ok(0), Word::number)
    }

    /// Refuses the trailing operands from `first` on, unless they are zero.
    fn expect_idle(&self, first: usize, statement: &Statement) -> Result<()> {
        match self.trailing.iter().skip(first).find(|word| word.text != "0") {
            Some(word) => Err(Error::unsupported(word.at, format!("this operand of {}", statement.opcode))),
            None => Ok(()),
        }
    }
}

fn operands<'t>(
    statement: &Statement<'t>,
    kinds: &[Kind],
    has_modifiers: impl Fn(usize) -> bool,
) -> Result<Operands<'t>> {
    let (mut words, mut sources) = (statement.args.iter().copied(), Vec::new());
    for (index, kind) in kinds.iter().enumerate() {
        let mut next = || words.next().ok_or_else(|| statement.malformed());
        let is_short = statement.opcode.ends_with("_e32") || statement.opcode.ends_with("_sdwa");
        let reads_vcc = is_short || statement.opcode.starts_with("V_DIV_FMAS");
        let is_implicit = *kind == Kind::Scc || *kind == Kind::Mask && reads_vcc;
        let modifiers = if matches!(kind, Kind::Number(_)) && has_modifiers(index) { next()?.number()? } else { 0 };
        sources.push((modifiers, if is_implicit { None } else { Some(next()?) }));
    }
    Ok(Operands { sources, trailing: words.collect() })
}

fn refuse_modifiers(statement: &Statement) -> Error {
    Error::unsupported(statement.at, format!("these modifiers on {}", statement.opcode))
}

impl<'t> Reader<'_, 't> {
    pub(super) fn arithmetic(&mut self, statement: &Statement<'t>) -> Result<()> {
        let (name, encoding) = stem(statement.opcode);
        if name == "V_PK_MOV_B32" {
            return self.packed_move(statement);
        }
        if let Some(rest) = name.strip_prefix("V_PK_").filter(|_| name == statement.opcode) {
            return self.packed(statement, &format!("V_{rest}"));
        }
        if name.starts_with("V_FMA_MIX") || name.starts_with("V_MAD_MIX") {
            return self.mixed(statement, name);
        }
        if name == "V_DOT2_F32_F16" || statement.opcode == "V_DOT2C_F32_F16_e32" {
            return self.dot_of_halves(statement);
        }
        if name.starts_with("V_DOT") && encoding == Encoding::Short && !statement.opcode.ends_with("_e32") {
            return self.dot(statement, name);
        }
        let meaning = MEANINGS.get(name).ok_or_else(|| statement.unsupported())?;
        // Integer sources have modifiers only in the forms with `op_sel`, which are the longest.
        let numbers = meaning.sources.iter().filter(|kind| **kind != Kind::Table).count();
        let is_modified = meaning.sources.iter().any(Kind::is_float)
            || is_true16(statement.opcode)
            || statement.args.len() >= 2 * numbers + if numbers == 3 { 1 } else { 2 };
        let has_modifiers = |index| match encoding {
            Encoding::Short => false,
            Encoding::Long => {
                is_modified && !(index == 1 && name.starts_with("V_CMP_CLASS") && statement.args.len() == 3)
            }
            Encoding::SubDword => true,
        };
        let mut operands = operands(statement, &meaning.sources, has_modifiers)?;
        let selectors =
            if encoding == Encoding::SubDword { Self::take_selectors(statement, &mut operands)? } else { Vec::new() };
        let mut sources = Vec::new();
        for (index, (kind, (modifiers, word))) in meaning.sources.iter().zip(&operands.sources).enumerate() {
            sources.push(match (word, selectors.get(index + 1)) {
                (None, _) => self.lifter.flag(if *kind == Kind::Scc { "$scc" } else { "$vcc" }, 0)?,
                (Some(word), Some(part)) => self.selected(statement, word, *modifiers, *part, &kind.ty())?,
                (Some(word), None) => self.modified(statement, word, *modifiers, &kind.ty())?,
            });
        }
        let has_omod = meaning.results[0].is_float();
        operands.expect_idle(1 + usize::from(has_omod), statement)?;
        let omod = if has_omod { operands.setting(1)? } else { 0 };
        let mut results = self.compute(statement, name, &sources, operands.setting(0)? != 0, omod)?;
        if let Some(op) = meaning.chain {
            self.widen_carry_chain(op, &sources, &mut results)?;
        }
        if let Some((low, width @ ..32)) = selectors.first().copied() {
            let part = self.builder().slice(&results[0], 0, &Type::int(width))?;
            results[0] = self.builder().overwrite(&number(&Type::int(32), 0), low, &part)?;
        }
        self.write_results(statement, meaning, results)
    }

    /// Removes the trailing operands of SDWA. Returns the part of the result, then that of each source.
    fn take_selectors(statement: &Statement, operands: &mut Operands) -> Result<Vec<(u32, u32)>> {
        let is_compare = statement.opcode.starts_with("V_CMP");
        let count = operands.sources.iter().filter(|(_, word)| word.is_some()).count() + if is_compare { 0 } else { 2 };
        let first = operands.trailing.len().checked_sub(count).ok_or_else(|| statement.unsupported())?;
        let mut words = operands.trailing.split_off(first);
        // What is left of the result's register is cleared, unless this says otherwise.
        if !is_compare && words.remove(1).text != "0" {
            return Err(refuse_modifiers(statement));
        }
        let selector =
            |word: &Word| SELECTORS.get(word.number()? as usize).copied().ok_or_else(|| statement.malformed());
        is_compare.then_some(Ok((0, 32))).into_iter().chain(words.iter().map(selector)).collect()
    }

    fn selected(
        &mut self,
        statement: &Statement,
        word: &Word,
        modifiers: i64,
        part: (u32, u32),
        ty: &Type,
    ) -> Result<Operand> {
        let bits = self.source(word, part.0, &Type::int(part.1))?;
        let is_signed = ty.format().is_none() && SEXT.contains(&modifiers);
        let value = self.builder().resize(&bits, ty.width(), if is_signed { Op::SExt } else { Op::ZExt })?;
        self.signed(statement, value, if is_signed { 0 } else { modifiers }, ty)
    }

    fn modified(&mut self, statement: &Statement, word: &Word, modifiers: i64, ty: &Type) -> Result<Operand> {
        let is_high = ty.width() == 16 && modifiers & OP_SEL != 0;
        let value = self.source(word, if is_high { 16 } else { 0 }, ty)?;
        self.signed(statement, value, if is_high { modifiers & !OP_SEL } else { modifiers }, ty)
    }

    /// Applies `abs`, then `neg`.
    fn signed(&mut self, statement: &Statement, mut value: Operand, modifiers: i64, ty: &Type) -> Result<Operand> {
        if modifiers & !if ty.format().is_some() { NEG | ABS } else { 0 } != 0 {
            return Err(refuse_modifiers(statement));
        }
        for (_, op) in [(ABS, Op::FAbs), (NEG, Op::FNeg)].into_iter().filter(|(bit, _)| modifiers & bit != 0) {
            value = self.builder().apply(op, &[&value])?;
        }
        Ok(value)
    }

    fn operation(&mut self, statement: &Statement, meaning: &Meaning, sources: &[Operand]) -> Result<Vec<Operand>> {
        let (frame, call) = (&mut *self.lifter.frame, self.call);
        let made = match (meaning.intrinsic, <&[Operand; 3]>::try_from(sources)) {
            (Some("div.scale"), Ok(sources)) => Some(self.divisions.scale(frame, call, sources.clone())?),
            (Some("div.fixup"), Ok(sources)) => Some(vec![self.divisions.fixup(frame, call, sources)?]),
            (Some("div.fmas"), _) => Some(vec![self.divisions.fmas(frame, call, sources)?]),
            (Some(name), _) => call_with(&mut frame.builder, call.ir, name, sources)?,
            (None, _) => None,
        };
        let mut results = match (made, &meaning.formula) {
            (Some(results), _) => results,
            (None, Some(formula)) => frame.builder.expand(formula, sources, &meaning.results[0].ty())?,
            (None, None) => return Err(statement.unsupported()),
        };
        let first = frame.builder.slice(&results[0], 0, &meaning.results[0].ty())?;
        let first = root::recognised(&mut frame.builder, first, &|index| self.divisions.is_in_own_mode(index))?;
        results[0] = self.divisions.quotients.recognised(&mut frame.builder, call, first)?;
        Ok(results)
    }

    /// The operation, then `omod`, then `clamp`.
    fn compute(
        &mut self,
        statement: &Statement,
        name: &str,
        sources: &[Operand],
        clamp: bool,
        omod: i64,
    ) -> Result<Vec<Operand>> {
        let mut meaning = MEANINGS.get(name).ok_or_else(|| statement.unsupported())?;
        if clamp && !meaning.results[0].is_float() && meaning.results[0] != Kind::Mask {
            // Before gfx8 the bit does nothing to an integer.
            let saturating = MEANINGS.get(&format!("{name}+clamp")).filter(|_| self.processor.generation >= 8);
            meaning = saturating.ok_or_else(|| refuse_modifiers(statement))?;
        }
        let (ty, has_ieee_bit) = (meaning.results[0].ty(), self.processor.has_ieee_bit);
        let (mut results, builder) = (self.operation(statement, meaning, sources)?, self.builder());
        let Some(format) = ty.format() else { return Ok(results) };
        let mode = builder.function.mode;
        let factor = [1.0, 2.0, 4.0, 0.5].get(omod as usize).filter(|_| omod == 0 || has_ieee_bit);
        let factor = factor.ok_or_else(|| refuse_modifiers(statement))?;
        // The hardware ignores `omod` in IEEE mode and where it keeps denormal results.
        if omod != 0 && !mode.ieee && mode.denormals(format).output != Denormals::Kept {
            let factor = Constant::splat(ty.clone(), Lane::Bits(Bits::new(ty.width(), format.round(*factor))));
            results[0] = builder.compute(&steps::OUTPUT_MODIFIER, &[&results[0], &factor.into()])?;
        }
        if clamp {
            results[0] = builder.apply(Op::Clamp, &[&results[0]])?;
        }
        Ok(results)
    }

    /// Restates two additions that a carry links as one of 64 bits, which is what an address or an `i64` is.
    fn widen_carry_chain(&mut self, op: Op, sources: &[Operand], results: &mut [Operand]) -> Result<()> {
        let Some(carry) = sources.get(2) else {
            self.carries
                .insert(results[1].clone(), LowHalf { op, sources: sources.to_vec(), result: results[0].clone() });
            return Ok(());
        };
        let low = self.carries.get(carry).filter(|low| low.op == op && carry.constant().is_none()).cloned();
        let Some(low) = low else { return Ok(()) };
        let builder = self.builder();
        let mut wide =
            |index: usize| builder.join(&[low.sources[index].clone(), sources[index].clone()], &Type::int(64));
        let (a, b) = (wide(0)?, wide(1)?);
        let whole = builder.apply(op, &[&a, &b])?;
        results[0] = builder.slice(&whole, 32, &Type::int(32))?;
        if builder.function.definition(&low.result).is_some_and(|inst| inst.op == op)
            && !low.sources.contains(&low.result)
        {
            builder.record_cut(low.result, whole, 0);
        }
        Ok(())
    }

    fn write_results(&mut self, statement: &Statement<'t>, meaning: &Meaning, mut results: Vec<Operand>) -> Result<()> {
        if results.len() < meaning.results.len() {
            let is_nonzero = self.builder().compute(&steps::NONZERO, &[&results[0]])?;
            results.push(is_nonzero);
        }
        // A 16-bit result clears the upper half of its register up to gfx8. On gfx9 only the older instructions
        // do, which have no `op_sel`.
        let is_older = meaning.sources.len() < 3
            && !stem(statement.opcode).0.ends_with("ADD_I16")
            && !stem(statement.opcode).0.ends_with("SUB_I16")
            || ["V_MAD_F16_e64", "V_MAD_U16_e64", "V_MAD_I16_e64", "V_FMA_F16_e64"].contains(&statement.opcode);
        let clears = self.processor.generation < 9
            || self.processor.generation == 9 && is_older
            || statement.opcode.ends_with("_sdwa");
        let mut defs = statement.defs.iter().copied();
        for (kind, result) in meaning.results.iter().zip(results) {
            let implicit = |text| Word { at: statement.at, text, is_undef: false };
            let def = match kind {
                Kind::Scc => implicit("$scc"),
                Kind::Mask => defs.next().or(statement.implicit_defs.first().copied()).unwrap_or(implicit("$vcc")),
                Kind::Number(_) | Kind::Table => defs.next().ok_or_else(|| statement.malformed())?,
            };
            self.define(&def, result, if clears || *kind == Kind::Mask { Rest::Zeros } else { Rest::Arbitrary })?;
        }
        Ok(())
    }

    /// Each source gives one word of the result: the one that its `op_sel` names.
    fn packed_move(&mut self, statement: &Statement<'t>) -> Result<()> {
        let operands = operands(statement, &vec![Kind::Number(Type::int(64)); 2], |_| true)?;
        operands.expect_idle(0, statement)?;
        let mut words = Vec::new();
        for (modifiers, word) in &operands.sources {
            if modifiers & !(OP_SEL | OP_SEL_HI) != 0 {
                return Err(refuse_modifiers(statement));
            }
            let low = if modifiers & OP_SEL != 0 { 32 } else { 0 };
            words.push(self.source(&word.ok_or_else(|| statement.malformed())?, low, &Type::int(32))?);
        }
        let value = self.builder().join(&words, &Type::int(64))?;
        self.define(&statement.def(0)?, value, Rest::Arbitrary)
    }

    /// Each half of the result takes the half of each source that `op_sel` or `op_sel_hi` names.
    fn packed(&mut self, statement: &Statement<'t>, name: &str) -> Result<()> {
        let meaning = MEANINGS.get(name).filter(|meaning| meaning.results.len() == 1);
        let meaning = meaning.ok_or_else(|| statement.unsupported())?;
        let (operands, ty) = (operands(statement, &meaning.sources, |_| true)?, meaning.results[0].ty());
        operands.expect_idle(1, statement)?;
        if operands.sources.iter().any(|(modifiers, _)| modifiers & !(NEG | ABS | OP_SEL | OP_SEL_HI) != 0) {
            return Err(refuse_modifiers(statement));
        }
        let mut halves = Vec::new();
        for (picks_high, negates) in [(OP_SEL, NEG), (OP_SEL_HI, ABS)] {
            let mut sources = Vec::new();
            for (modifiers, word) in &operands.sources {
                let word = word.ok_or_else(|| statement.malformed())?;
                let half = self.source(&word, if modifiers & picks_high != 0 { lane_width(&ty) } else { 0 }, &ty)?;
                sources.push(self.signed(statement, half, i64::from(modifiers & negates != 0), &ty)?);
            }
            halves.push(self.compute(statement, name, &sources, operands.setting(0)? != 0, 0)?.remove(0));
        }
        let value = self.builder().join(&halves, &Type::int(2 * ty.width()))?;
        self.define(&statement.def(0)?, value, Rest::Arbitrary)
    }

    /// AMD does not say how this rounds, so it is a call of its intrinsic. The addend has no halves, and its `neg_hi` bit
    /// is `abs`.
    fn dot_of_halves(&mut self, statement: &Statement<'t>) -> Result<()> {
        let [half, single] = [Format::Half, Format::Single].map(|format| Type::from(Scalar::Float(format)));
        let is_short = statement.opcode.ends_with("_e32");
        let operands = operands(statement, &vec![Kind::Number(single.clone()); 3], |_| !is_short)?;
        operands.expect_idle(1, statement)?;
        let mut sources = Vec::new();
        for (index, (modifiers, word)) in operands.sources.iter().enumerate() {
            let word = word.ok_or_else(|| statement.malformed())?;
            sources.push(match if is_short { OP_SEL_HI } else { modifiers & !(NEG | ABS) } {
                OP_SEL_HI if index == 2 => self.modified(statement, &word, modifiers & (NEG | ABS), &single)?,
                OP_SEL_HI => {
                    let low = self.modified(statement, &word, modifiers & NEG, &half)?;
                    let high = self.modified(statement, &word, OP_SEL | i64::from(modifiers & ABS != 0), &half)?;
                    self.builder().vector_of(vec![low, high])?
                }
                _ => return Err(refuse_modifiers(statement)),
            });
        }
        sources.push(number(&Type::BOOL, operands.setting(0)?));
        let made = call_with(&mut self.lifter.frame.builder, self.call.ir, "fdot2", &sources)?;
        self.define_words(statement, made)
    }

    /// A dot product of integers. In an `IU` form, the `neg` bit of a source says that its parts are signed.
    fn dot(&mut self, statement: &Statement<'t>, name: &str) -> Result<()> {
        let operands = operands(statement, &vec![Kind::Number(Type::int(32)); 3], |_| true)?;
        operands.expect_idle(1, statement)?;
        let (mut sources, mut signs) = (Vec::new(), 0);
        for (index, (modifiers, word)) in operands.sources.iter().enumerate() {
            if modifiers & !if name.contains("_IU") && index < 2 { NEG } else { 0 } != OP_SEL_HI {
                return Err(refuse_modifiers(statement));
            }
            signs |= (modifiers & NEG) << index;
            sources.push(self.source(&word.ok_or_else(|| statement.malformed())?, 0, &Type::int(32))?);
        }
        sources.extend(name.contains("_IU").then(|| number(&Type::int(8), signs)));
        let value = self.compute(statement, name, &sources, operands.setting(0)? != 0, 0)?.remove(0);
        self.define(&statement.def(0)?, value, Rest::Arbitrary)
    }

    /// A multiply-add in single precision. With `op_sel_hi` a source is the half that `op_sel` names.
    fn mixed(&mut self, statement: &Statement<'t>, name: &str) -> Result<()> {
        let [half, single] = [Format::Half, Format::Single].map(|format| Type::from(Scalar::Float(format)));
        let operands = operands(statement, &vec![Kind::Number(single.clone()); 3], |_| true)?;
        // The `mad` forms flush halves in every mode.
        let as_read = |builder: &mut Builder, value: Operand| {
            if name.starts_with("V_MAD") { builder.compute(&steps::FLUSH, &[&value]) } else { Ok(value) }
        };
        let mut sources = Vec::new();
        for (modifiers, word) in &operands.sources {
            let word = word.ok_or_else(|| statement.malformed())?;
            sources.push(if modifiers & OP_SEL_HI == 0 {
                self.modified(statement, &word, *modifiers, &single)?
            } else {
                let narrow = self.modified(statement, &word, modifiers & !OP_SEL_HI, &half)?;
                let narrow = as_read(self.builder(), narrow)?;
                self.builder().compute(&steps::TO_SINGLE, &[&narrow])?
            });
        }
        let (operation, form) = name.split_once("_MIX").unwrap_or_default();
        let place = match form {
            "_F32" => None,
            "LO_F16" | "_F16" => Some(0),
            "HI_F16" => Some(16),
            _ => return Err(statement.unsupported()),
        };
        operands.expect_idle(1 + usize::from(place.is_some() && form != "_F16"), statement)?;
        let clamp = operands.setting(0)? != 0;
        let mut value =
            self.compute(statement, &format!("{operation}_F32"), &sources, clamp && place.is_none(), 0)?.remove(0);
        if let Some(low) = place {
            let narrow = self.compute(statement, "V_CVT_F16_F32", &[value], clamp, 0)?.remove(0);
            let narrow = as_read(self.builder(), narrow)?;
            if form == "_F16" {
                return self.define(&statement.def(0)?, narrow, Rest::Arbitrary);
            }
            let rest =
                self.source(operands.trailing.get(1).ok_or_else(|| statement.malformed())?, 0, &Type::int(32))?;
            value = self.builder().overwrite(&rest, low, &narrow)?;
        }
        self.define(&statement.def(0)?, value, Rest::Arbitrary)
    }
}
