//! Shows a counterexample as a table.

use crate::{Counterexample, Mismatch, Place, Run, Shown};
use laneproof_ir::{Function, Op, Operand, ll};
use std::fmt;

/// How many lanes the table shows, counting back from the one that differs.
const MOST_COLUMNS: usize = 8;
/// How many bytes, events or steps of a path it shows of each side.
const MOST_ROWS: usize = 32;

/// For each instruction, whether a reader made it up only for an assumption, as it does for a rule's precondition.
fn only_assumed(function: &Function) -> Vec<bool> {
    let mut uses = vec![0_usize; function.body.len()];
    let index_of = |operand: &Operand| if let Operand::Inst(index) = operand { Some(*index) } else { None };
    function.operands().filter_map(index_of).for_each(|index| uses[index] += 1);
    let (mut assumed_uses, mut hidden) = (vec![0; uses.len()], vec![false; uses.len()]);
    for (index, inst) in function.body.iter().enumerate().rev() {
        hidden[index] = inst.name.is_empty() && uses[index] > 0 && assumed_uses[index] == uses[index];
        if hidden[index] || inst.op == Op::Assume {
            inst.args.iter().filter_map(index_of).for_each(|index| assumed_uses[index] += 1);
        }
    }
    hidden
}

impl Counterexample {
    fn rows(&self) -> Vec<(String, Vec<String>)> {
        let texts = |lanes: &[Shown]| lanes.iter().map(|lane| lane.text.clone()).collect::<Vec<_>>();
        let mut rows = vec![("input".to_owned(), Vec::new())];
        rows.extend(self.input.vscale.map(|vscale| (format!("  vscale = {vscale}"), Vec::new())));
        let rounding = Some(self.input.rounding).filter(|rounding| *rounding != Default::default());
        rows.extend(rounding.map(|rounding| (format!("  rounding = {}", rounding.name()), Vec::new())));
        for ((param, lanes), irrelevant) in
            self.functions[0].params.iter().zip(&self.runs[0].params).zip(&self.irrelevant)
        {
            let cells = lanes
                .iter()
                .zip(irrelevant)
                .map(|(lane, irrelevant)| format!("{}{}", lane.text, if *irrelevant { " (any)" } else { "" }));
            rows.push((format!("  {}", param.label()), cells.collect()));
        }
        let is_whole = !self.functions.iter().all(Function::is_straight_line);
        for (index, object) in self.input.objects.iter().enumerate().filter(|_| is_whole).take(MOST_ROWS) {
            let name = self.input.object_name(index);
            rows.push((format!("  @{name}: {} bytes at {:#x}", object.size, object.address), Vec::new()));
        }
        for (title, (function, run)) in ["before", "after"].into_iter().zip(self.functions.iter().zip(&self.runs)) {
            rows.push((title.into(), Vec::new()));
            rows.extend(
                (!function.blocks.is_empty()).then(|| (format!("  path: {}", run.path_text(function)), Vec::new())),
            );
            let end =
                run.undefined.as_ref().filter(|it| it.is_certain && run.iterations == 0).map_or(u32::MAX, |it| it.line);
            let names = ll::value_names(function);
            let values = function.body.iter().zip(names).zip(&run.values).zip(only_assumed(function));
            for ((inst, name), lanes) in values
                .filter_map(|(value, is_hidden)| (!is_hidden).then_some(value))
                .filter(|((inst, _), lanes)| inst.line < end && !lanes.is_empty() && inst.op != Op::Address)
            {
                rows.push((format!("  %{name} = {}", inst.op.name()), texts(lanes)));
            }
            for (number, event) in (1..).zip(&run.events).take(MOST_ROWS) {
                rows.push((format!("  event {number}: {}", event.what), texts(&event.operands)));
            }
            if let Some(undefined) = &run.undefined {
                rows.push((format!("  {undefined}"), Vec::new()));
                continue;
            }
            for (output, lanes) in function.results.iter().zip(&run.results) {
                rows.push((format!("  result {}", output.label().unwrap_or_default()), texts(lanes)));
            }
            let changes = run.memory.iter().take(MOST_ROWS).map(|(object, offset, byte)| {
                (format!("  @{}+{offset}", self.input.object_name(*object)), vec![byte.text.clone()])
            });
            rows.extend(changes);
        }
        rows
    }
}

impl Run {
    /// The blocks that ran, with what repeats counted: `entry, (head, body) x 5, exit`.
    pub fn path_text(&self, function: &Function) -> String {
        let names = self.path.iter().map(|block| function.blocks[*block].name.as_str());
        let (mut rest, mut parts) = (&names.filter(|name| !name.is_empty()).collect::<Vec<_>>()[..], Vec::new());
        while !rest.is_empty() && parts.len() < MOST_ROWS {
            let repeats = |length: usize| rest.chunks(length).take_while(|chunk| **chunk == rest[..length]).count();
            let length = (1..=(rest.len() / 2).min(MOST_ROWS)).find(|length| repeats(*length) > 1).unwrap_or(1);
            parts.push(match (rest[..length].join(", "), length, repeats(length)) {
                (name, _, 1) => name,
                (name, 1, count) => format!("{name} x {count}"),
                (names, _, count) => format!("({names}) x {count}"),
            });
            rest = &rest[length * repeats(length)..];
        }
        parts.extend((!rest.is_empty()).then(|| format!("and {} more", rest.len())));
        parts.join(", ")
    }
}

/// The mismatch, then a table with a row for each value and a column for each lane up to the one that differs.
impl fmt::Display for Counterexample {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Mismatch { kind, expected, obtained, place, .. } = &self.mismatch;
        writeln!(f, "{} at {}: expected {expected}, obtained {obtained}", kind.name(), self.place())?;
        let rows = self.rows();
        let most = rows.iter().map(|(_, cells)| cells.len()).max().unwrap_or(0);
        let end = match place {
            Place::Lane { lane, .. } if most > MOST_COLUMNS => (lane + 1).max(MOST_COLUMNS),
            _ => most.min(MOST_COLUMNS),
        };
        let first = end.saturating_sub(MOST_COLUMNS);
        let window = |cells: &[String]| {
            if cells.len() == 1 { cells.to_vec() } else { cells.iter().take(end).skip(first).cloned().collect() }
        };
        let header = (most > 1).then(|| (String::new(), (first..end).map(|lane| format!("lane {lane}")).collect()));
        let rows: Vec<(String, Vec<String>)> =
            header.into_iter().chain(rows.iter().map(|(label, cells)| (label.clone(), window(cells)))).collect();
        let label_width =
            rows.iter().filter(|(_, cells)| !cells.is_empty()).map(|(label, _)| label.len()).max().unwrap_or(0);
        let width =
            |column: usize| rows.iter().filter_map(|(_, cells)| cells.get(column)).map(String::len).max().unwrap_or(0);
        let widths: Vec<usize> = (0..MOST_COLUMNS).map(width).collect();
        for (label, cells) in &rows {
            let line = cells
                .iter()
                .zip(&widths)
                .fold(format!("{label:label_width$}"), |line, (cell, width)| format!("{line}  {cell:width$}"));
            writeln!(f, "{}", line.trim_end())?;
        }
        Ok(())
    }
}
