//! Makes a failing input as simple as it can, and shows what both sides do with it.

use crate::engine::{Stance, judge};
use crate::machine::Side;
use crate::run::run_side;
use crate::{Byte, Input, Mismatch, Object, Options, Outcome, Place, Run, Shown, Value};
use laneproof_ir::{Bits, Function, Lane, Result, Scalar, ll};
use std::fmt;
use std::time::{Duration, Instant};

/// Simplifying stops after this many instruction lanes were interpreted, so that a large case stays quick.
const EFFORT: usize = 60_000;
/// How many lanes the table shows, counting back from the one that differs.
const MOST_COLUMNS: usize = 8;

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Counterexample {
    pub input: Input,
    pub mismatch: Mismatch,
    /// For each lane of each argument: it fails the same way with poison there, so any value will do.
    pub irrelevant: Vec<Vec<bool>>,
    /// The before side, then the after side.
    pub functions: [Function; 2],
    pub runs: [Run; 2],
}

/// The simplest input that is found to fail as `input` does; `None` if `input` is not seen to fail.
pub fn explain(
    before: &Function,
    after: &Function,
    input: &Input,
    options: &Options,
) -> Result<Option<Counterexample>> {
    let Outcome::Fails(mismatch) = judge(before, after, input, options, Stance::Generous)? else { return Ok(None) };
    Counterexample::new(
        before,
        after,
        input.clone(),
        mismatch,
        options,
        Stance::Generous,
        Instant::now() + Duration::from_secs(60),
    )
    .map(Some)
}

struct Simplifier<'a> {
    functions: [&'a Function; 2],
    options: &'a Options,
    stance: Stance,
    input: Input,
    mismatch: Mismatch,
    tries: usize,
    deadline: Instant,
}

impl Simplifier<'_> {
    fn fails(&mut self, input: &Input) -> Option<Mismatch> {
        self.tries = self.tries.checked_sub(1).filter(|_| Instant::now() < self.deadline)?;
        match judge(self.functions[0], self.functions[1], input, self.options, self.stance) {
            Ok(Outcome::Fails(mismatch)) if mismatch.class == self.mismatch.class => Some(mismatch),
            _ => None,
        }
    }

    /// Keeps `change` if the input still fails in the same way.
    fn attempt(&mut self, change: impl FnOnce(&mut Input)) -> bool {
        let mut input = self.input.clone();
        change(&mut input);
        input == self.input
            || self.fails(&input).map(|mismatch| (self.input, self.mismatch) = (input, mismatch)).is_some()
    }

    /// Applies `change` to as many of `places` as it can, halving the groups that fail.
    fn attempt_each<P>(&mut self, places: &[P], change: &impl Fn(&mut Input, &P)) {
        if !self.attempt(|input| places.iter().for_each(|place| change(input, place))) && places.len() > 1 {
            let (first, second) = places.split_at(places.len() / 2);
            [first, second].into_iter().for_each(|half| self.attempt_each(half, change));
        }
    }

    fn lanes(&self) -> Vec<(usize, usize, Scalar)> {
        let params = self.functions[0].params.iter().enumerate();
        params
            .flat_map(|(param, it)| it.ty.lane_types().into_iter().enumerate().map(move |(lane, ty)| (param, lane, ty)))
            .collect()
    }

    fn simplify(&mut self) {
        let set = |input: &mut Input, (param, lane, ty): (usize, usize, Scalar), word: u64| {
            input.args[param][lane] = Lane::Bits(Bits::new(ty.width(), word)).into();
        };
        let mut numbers = self.lanes();
        numbers.retain(|(_, _, ty)| !ty.is_pointer());
        self.attempt_each(&numbers, &|input, place| set(input, *place, 0));
        for place @ (param, lane, ty) in numbers {
            if let Value::OneOf(members) = self.input.args[param][lane].clone() {
                self.simplify_set(param, lane, ty, members);
                continue;
            }
            let simple = match ty.format() {
                Some(format) => vec![
                    0,
                    format.round(1.0),
                    format.round(-1.0),
                    format.sign_mask(),
                    format.quiet_nan(),
                    format.infinity() | 1,
                    1,
                ],
                None => vec![0, 1, u64::MAX],
            };
            let is_zero = matches!(&self.input.args[param][lane], Value::Lane(Lane::Bits(bits)) if bits.is_zero());
            let _ = is_zero || simple[1..].iter().any(|word| self.attempt(|input| set(input, place, *word)));
        }
        for index in 0..self.input.objects.len() {
            let sizes =
                [0, 16, 64, 256].into_iter().filter(|size| *size < self.input.objects[index].size).collect::<Vec<_>>();
            let _ = sizes.into_iter().any(|size| self.attempt(|input| crop(input, index, size)));
            self.attempt(|input| relocate(input, index));
            let set = self.input.objects[index].runs().flat_map(|(start, bytes)| start..start + bytes.len() as u64);
            self.attempt_each(&set.collect::<Vec<_>>(), &|input, offset| {
                input.objects[index].set(*offset, Byte::Value(0))
            });
        }
        self.attempt(|input| input.format_denormals.clear());
        self.attempt(|input| input.denormals = Default::default());
    }

    fn simplify_set(&mut self, param: usize, lane: usize, ty: Scalar, members: Vec<Value>) {
        let word = |word: u64| Value::from(Lane::Bits(Bits::new(ty.width(), word)));
        let pairs = (1..members.len()).flat_map(|second| (0..second).map(move |first| [first, second]));
        let smaller = (members.iter().take(2).cloned())
            .chain([1, u64::MAX].map(|other| Value::OneOf(vec![word(0), word(other)])))
            .chain(pairs.map(|pair| Value::OneOf(pair.map(|index| members[index].clone()).into())));
        smaller.take(10).any(|value| self.attempt(|input| input.args[param][lane] = value));
    }

    /// Lanes that may be poison without changing where and how it fails.
    fn irrelevant(&mut self) -> Vec<Vec<bool>> {
        let (kept, mismatch) = (self.input.clone(), self.mismatch.clone());
        let (mut poisoned, mut pending) = (kept.clone(), vec![self.lanes()]);
        while let Some(places) = pending.pop() {
            let mut input = poisoned.clone();
            places.iter().for_each(|(param, lane, _)| input.args[*param][*lane] = Lane::Poison.into());
            if self.fails(&input).is_some_and(|found| found == mismatch) {
                poisoned = input;
            } else if places.len() > 1 {
                pending.extend(places.chunks(places.len().div_ceil(2)).map(<[_]>::to_vec));
            }
        }
        let lanes =
            |(kept, poisoned): (&Vec<Value>, &Vec<Value>)| kept.iter().zip(poisoned).map(|(a, b)| a != b).collect();
        kept.args.iter().zip(&poisoned.args).map(lanes).collect()
    }
}

fn offsets_into(input: &mut Input, index: usize) -> impl Iterator<Item = &mut u64> {
    input.args.iter_mut().flatten().filter_map(move |value| match value {
        Value::Pointer { object, offset } if *object == index => Some(offset),
        _ => None,
    })
}

/// Cuts an object down to the span of the pointers into it, and `size` bytes more.
fn crop(input: &mut Input, index: usize, size: u64) {
    let offsets: Vec<u64> = offsets_into(input, index).map(|offset| *offset).collect();
    let (Some(first), Some(last)) = (offsets.iter().min(), offsets.iter().max()) else { return };
    let old = &input.objects[index];
    if *last > old.size {
        return;
    }
    let mut object = Object::zeroed(old.address + first, last.saturating_add(size).min(old.size) - first);
    for (offset, byte) in old.runs().flat_map(|(start, bytes)| (start..).zip(bytes)) {
        offset.checked_sub(*first).filter(|offset| *offset < object.size).inspect(|offset| object.set(*offset, *byte));
    }
    input.objects[index] = object;
    offsets_into(input, index).for_each(|offset| *offset -= first);
}

/// Moves a small object to a round address, if that is free.
fn relocate(input: &mut Input, index: usize) {
    let (address, size) = (0x1000 * (index as u64 + 1), input.objects[index].size);
    let is_clear = |other: &Object| other.address >= address + size || other.address + other.size <= address;
    if size <= 0x1000 && input.objects.iter().enumerate().all(|(other, object)| other == index || is_clear(object)) {
        input.objects[index].address = address;
    }
}

impl Counterexample {
    /// Simplifies an input that is known to fail with `mismatch`, until `deadline` at most.
    #[doc(hidden)]
    pub fn new(
        before: &Function,
        after: &Function,
        input: Input,
        mismatch: Mismatch,
        options: &Options,
        stance: Stance,
        deadline: Instant,
    ) -> Result<Self> {
        let functions = [before, after];
        let work: usize = functions
            .iter()
            .flat_map(|function| function.operands().map(|operand| function.type_of(operand).lane_count()))
            .sum();
        let tries = (EFFORT / work.max(1)).clamp(2, 200);
        let mut simplifier = Simplifier { functions, options, stance, input, mismatch, tries, deadline };
        simplifier.simplify();
        simplifier.tries = tries;
        let irrelevant = simplifier.irrelevant();
        let Simplifier { input, mismatch, .. } = simplifier;
        let runs = [
            run_side(before, &functions, Side::Before, &input, options)?,
            run_side(after, &functions, Side::After, &input, options)?,
        ];
        Ok(Counterexample { input, mismatch, irrelevant, functions: functions.map(Function::clone), runs })
    }

    /// Where the sides differ, such as `lane 2 of the result`.
    pub fn place(&self) -> String {
        match self.mismatch.place {
            Place::Line(line) => format!("line {line}"),
            Place::Byte { object, offset } => format!("byte {offset} of @{}", self.input.object_name(object)),
            Place::Lane { output, lane } => {
                let result = &self.functions[0].results[output];
                let name = if result.name.is_empty() { "the result".into() } else { sigil(&result.name) };
                if self.runs[0].results[output].len() > 1 { format!("lane {lane} of {name}") } else { name }
            }
        }
    }

    fn rows(&self) -> Vec<(String, Vec<String>)> {
        let texts = |lanes: &[Shown]| lanes.iter().map(|lane| lane.text.clone()).collect::<Vec<_>>();
        let mut rows = vec![("input".to_owned(), Vec::new())];
        for ((param, lanes), irrelevant) in
            self.functions[0].params.iter().zip(&self.runs[0].params).zip(&self.irrelevant)
        {
            let cells = lanes
                .iter()
                .zip(irrelevant)
                .map(|(lane, irrelevant)| format!("{}{}", lane.text, if *irrelevant { " (any)" } else { "" }));
            rows.push((format!("  {}", sigil(&param.name)), cells.collect()));
        }
        for (title, (function, run)) in ["before", "after"].into_iter().zip(self.functions.iter().zip(&self.runs)) {
            rows.push((title.into(), Vec::new()));
            let end = run.undefined.as_ref().filter(|it| it.is_certain).map_or(u32::MAX, |it| it.line);
            let names = ll::value_names(function);
            for ((inst, name), lanes) in function
                .body
                .iter()
                .zip(names)
                .zip(&run.values)
                .filter(|((inst, _), lanes)| inst.line < end && !lanes.is_empty())
            {
                rows.push((format!("  %{name} = {}", inst.op.name()), texts(lanes)));
            }
            if let Some(undefined) = &run.undefined {
                rows.push((
                    format!("  undefined behaviour at line {}: {}", undefined.line, undefined.reason),
                    Vec::new(),
                ));
                continue;
            }
            for (output, lanes) in function.results.iter().zip(&run.results) {
                rows.push((
                    format!("  result {}", if output.name.is_empty() { String::new() } else { sigil(&output.name) }),
                    texts(lanes),
                ));
            }
            let changes = run.memory.iter().take(32).map(|(object, offset, byte)| {
                (format!("  @{}+{offset}", self.input.object_name(*object)), vec![byte.text.clone()])
            });
            rows.extend(changes);
        }
        rows
    }
}

fn sigil(name: &str) -> String {
    if name.starts_with('$') { name.into() } else { format!("%{name}") }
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
