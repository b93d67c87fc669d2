//! The picture of the lanes: a row for each value, and a line from each lane to where it goes.

use crate::Witness;
use laneproof_interp::{Input, Place, Run, Shown, run};
use laneproof_ir::{Dialect, Function, Op, Operand, Type, ll};
use std::collections::BTreeSet;

const ROW_PITCH: usize = 60;
const CELL_HEIGHT: usize = 24;
const CHARACTER_WIDTH: usize = 7;
const LEAST_PITCH: usize = 48;
const MOST_ROWS: usize = 40;
const MOST_LANES: usize = 64;
/// Longer texts are cut; a cell's tooltip has the whole.
const MOST_CHARACTERS: usize = 26;

pub(crate) struct Picture {
    pub caption: &'static str,
    pub width: usize,
    pub height: usize,
    /// Each value's name, and its upper right corner.
    pub labels: Vec<(String, usize, usize)>,
    pub cells: Vec<Cell>,
    /// An SVG path, and whether it leads to the wrong lane.
    pub edges: Vec<(String, bool)>,
}

pub(crate) struct Cell {
    pub x: usize,
    pub y: usize,
    pub width: usize,
    pub text: String,
    pub tooltip: String,
    pub class: &'static str,
}

/// The bits of a float lane.
pub(crate) struct FloatBits {
    pub label: &'static str,
    pub text: String,
    /// The sign, the exponent and the payload: each bit, and whether the other side's differs.
    pub fields: [Vec<(u64, bool)>; 3],
}

pub(crate) fn moves_lanes(op: Op) -> bool {
    op.lanes() == laneproof_ir::Lanes::Moved
}

fn lanes_of<'r>(run: &'r Run, operand: &Operand) -> &'r [Shown] {
    match operand {
        Operand::Param(index) => &run.params[*index],
        Operand::Inst(index) => &run.values[*index],
        Operand::Const(_) => &[],
    }
}

/// The operands, by position, and their lanes that one lane of an instruction is made from on this run.
fn sources(function: &Function, run: &Run, index: usize, lane: usize) -> Vec<(usize, usize)> {
    use Op::*;
    let inst = &function.body[index];
    if inst.args.is_empty() {
        return Vec::new();
    }
    let count = |arg: usize| function.type_of(&inst.args[arg]).lane_count();
    let number = |arg: usize, lane: usize| {
        let bits = match &inst.args[arg] {
            Operand::Const(constant) => constant.lanes.get(lane)?.bits(),
            operand => lanes_of(run, operand).get(lane)?.bits.as_ref(),
        };
        bits.map(|bits| bits.saturated().min(u32::MAX.into()) as usize)
    };
    let (own, last) = (inst.ty.lane_count().max(1), inst.args.len() - 1);
    let of_both = |place: usize| (place / count(0), place % count(0));
    let member = || function.type_of(&inst.args[0]).member(&inst.path).map(|(_, first)| first);
    let inserted = |start: usize| if (start..start + count(1)).contains(&lane) { (1, lane - start) } else { (0, lane) };
    let one = match inst.op {
        ShuffleVector | VectorShuffle => number(2, lane).filter(|place| *place < 2 * count(0)).map(of_both),
        ExtractElement | ExtractSubvector => number(1, 0).map(|start| (0, start + lane)),
        InsertElement | InsertSubvector => number(2, 0).map(inserted),
        ExtractValue => member().map(|start| (0, start + lane)),
        InsertValue => member().map(inserted),
        Reverse => Some((0, own - 1 - lane)),
        BuildVector | ConcatVectors => Some(of_both(lane)),
        AnyExtendInReg | ZeroExtendInReg | SignExtendInReg => Some((0, lane)),
        Zip1 | Zip2 => Some((lane % 2, lane / 2 + usize::from(inst.op == Zip2) * own / 2)),
        Uzp1 | Uzp2 => Some(of_both(2 * lane + usize::from(inst.op == Uzp2))),
        Trn1 | Trn2 => Some((lane % 2, lane / 2 * 2 + usize::from(inst.op == Trn2))),
        Ext => number(last, 0).map(|bytes| of_both(lane + bytes * 8 * own / inst.ty.width() as usize)),
        Bitcast => {
            return (lane * count(0) / own..((lane + 1) * count(0)).div_ceil(own)).map(|from| (0, from)).collect();
        }
        _ => {
            // Lanes that a table or a pack may take from anywhere are shown as coming from everywhere.
            let is_lanewise = |arg: usize| count(arg) == own && !(matches!(inst.op, PShufB | Tbl | Tbx) && arg != last);
            let lanes = |arg: usize| if is_lanewise(arg) { lane..lane + 1 } else { 0..count(arg) };
            return (0..=last).flat_map(|arg| lanes(arg).map(move |from| (arg, from))).collect();
        }
    };
    one.filter(|(arg, from)| *arg <= last && *from < count(*arg)).into_iter().collect()
}

struct Row<'r> {
    label: String,
    lanes: Vec<&'r str>,
    /// For each lane, the rows and lanes that it is made from.
    sources: Vec<Vec<(usize, usize)>>,
}

/// The parameters, the instructions, the results, and then the bytes that changed or should have.
fn rows<'r>(
    function: &Function,
    run: &'r Run,
    input: &Input,
    wrong: Option<&Place>,
) -> (Vec<Row<'r>>, Option<(usize, usize)>) {
    let texts = |lanes: &'r [Shown]| lanes.iter().map(|lane| lane.text.as_str()).collect::<Vec<_>>();
    let place = |operand: &Operand, lane: usize| match operand {
        Operand::Param(index) => Some((*index, lane)),
        Operand::Inst(index) => Some((function.params.len() + index, lane)),
        Operand::Const(_) => None,
    };
    let (mut rows, mut stores) = (Vec::new(), Vec::new());
    for (param, lanes) in function.params.iter().zip(&run.params) {
        rows.push(Row { label: param.label(), lanes: texts(lanes), sources: vec![Vec::new(); lanes.len()] });
    }
    for (index, (inst, name)) in function.body.iter().zip(ll::value_names(function)).enumerate() {
        let from = |lane| {
            sources(function, run, index, lane)
                .into_iter()
                .filter_map(|(arg, lane)| place(&inst.args[arg], lane))
                .collect()
        };
        let (label, lanes) = match inst.ty {
            Type::Void => (String::new(), vec![inst.op.name()]),
            _ => (format!("%{name} = {}", inst.op.name()), texts(&run.values[index])),
        };
        stores.extend(inst.op.writes_memory().then_some((rows.len(), 0)));
        rows.push(Row { label, sources: (0..lanes.len()).map(from).collect(), lanes });
    }
    let first_result = rows.len();
    for (output, lanes) in function.results.iter().zip(&run.results) {
        let sources = (0..lanes.len()).map(|lane| place(&output.value, lane).into_iter().collect()).collect();
        rows.push(Row { label: format!("result {}", output.name), lanes: texts(lanes), sources });
    }
    let wrong = match wrong {
        Some(&Place::Lane { output, lane }) => Some((first_result + output, lane)),
        Some(&Place::Byte { object, offset }) => {
            let byte = run.memory.iter().find(|(own, at, _)| (*own, *at) == (object, offset));
            let lanes = vec![byte.map_or("unchanged", |(_, _, byte)| &byte.text)];
            rows.push(Row { label: format!("@{}+{offset}", input.object_name(object)), lanes, sources: vec![stores] });
            Some((rows.len() - 1, 0))
        }
        _ => None,
    };
    (rows, wrong)
}

fn cut(text: &str) -> String {
    match text.chars().count() > MOST_CHARACTERS {
        true => text.chars().take(MOST_CHARACTERS - 1).chain(['…']).collect(),
        false => text.into(),
    }
}

/// Where a value's cells are: the first one's corner, and the distance to the next.
#[derive(Clone, Copy)]
struct Spot {
    x: usize,
    y: usize,
    pitch: usize,
}

/// Puts each value just above its first user, beside the others of that level.
fn spots(rows: &[Row]) -> Vec<Spot> {
    let mut heights = vec![0; rows.len()];
    for (index, row) in rows.iter().enumerate().rev() {
        row.sources
            .iter()
            .flatten()
            .for_each(|(source, _)| heights[*source] = heights[*source].max(heights[index] + 1));
    }
    let width_of = |text: &str| cut(text).chars().count() * CHARACTER_WIDTH + 18;
    let is_first = |index: &usize| !heights[..*index].contains(&heights[*index]);
    let margin = (0..rows.len()).filter(is_first).map(|index| width_of(&rows[index].label)).max().unwrap_or(0);
    let top = heights.iter().max().copied().unwrap_or(0);
    let mut ends = vec![None; top + 1];
    let spot = |(row, height): (&Row, &usize)| {
        let pitch = row.lanes.iter().map(|text| width_of(text)).fold(LEAST_PITCH, usize::max);
        let x = ends[*height].map_or(margin, |end| end + width_of(&row.label) + 8);
        ends[*height] = Some(x + row.lanes.len() * pitch);
        Spot { x, y: (top - height) * ROW_PITCH + 2, pitch }
    };
    rows.iter().zip(&heights).map(spot).collect()
}

pub(crate) fn picture(
    caption: &'static str,
    function: &Function,
    run: &Run,
    input: &Input,
    place: Option<&Place>,
) -> Option<Picture> {
    let is_wide = run.params.iter().chain(&run.values).chain(&run.results).any(|lanes| lanes.len() > MOST_LANES);
    // A value in a loop has no one set of lanes.
    if is_wide
        || !function.blocks.is_empty()
        || run.has_stopped
        || function.params.len() + function.body.len() > MOST_ROWS
        || run.undefined.is_some()
    {
        return None;
    }
    let (rows, wrong) = rows(function, run, input, place);
    let (mut feeds, mut pending) = (BTreeSet::new(), Vec::from_iter(wrong));
    while let Some((row, lane)) = pending.pop() {
        pending.extend(rows.get(row)?.sources.get(lane)?.iter().filter(|source| feeds.insert(**source)));
    }
    let spots = spots(&rows);
    let mut picture = Picture {
        caption,
        width: rows.iter().zip(&spots).map(|(row, spot)| spot.x + row.lanes.len() * spot.pitch).max()?,
        height: spots.iter().map(|spot| spot.y + CELL_HEIGHT + 2).max()?,
        labels: rows.iter().zip(&spots).map(|(row, spot)| (cut(&row.label), spot.x - 8, spot.y)).collect(),
        cells: Vec::new(),
        edges: Vec::new(),
    };
    let middle = |spot: Spot, lane: usize| spot.x + lane * spot.pitch + spot.pitch / 2 - 2;
    for (index, (row, &spot)) in rows.iter().zip(&spots).enumerate() {
        for (lane, (text, sources)) in row.lanes.iter().zip(&row.sources).enumerate() {
            let class = match (index, lane) {
                place if wrong == Some(place) => "wrong",
                place if feeds.contains(&place) => "feeds",
                _ => "",
            };
            let (x, tooltip) = (spot.x + lane * spot.pitch, format!("lane {lane}: {text}"));
            picture.cells.push(Cell { x, y: spot.y, width: spot.pitch - 4, text: cut(text), tooltip, class });
            for &(from, from_lane) in sources {
                let (x1, y1, x2, y2) =
                    (middle(spots[from], from_lane), spots[from].y + CELL_HEIGHT, middle(spot, lane), spot.y);
                // A line that passes other levels swings out, so that it does not seem to end in them.
                let (swing, bend) =
                    (if y2 - y1 > ROW_PITCH { spot.pitch * 2 / 3 } else { 0 }, (ROW_PITCH - CELL_HEIGHT) / 2);
                let path = format!("M{x1} {y1}C{} {} {} {} {x2} {y2}", x1 + swing, y1 + bend, x2 + swing, y2 - bend);
                picture.edges.push((path, !class.is_empty()));
            }
        }
    }
    picture.edges.sort_by_key(|(_, leads)| *leads);
    Some(picture)
}

impl Witness {
    /// Selected instructions have no picture: each is many operations on whole registers.
    pub(crate) fn pictures(&self) -> Vec<Picture> {
        let before =
            self.run_before().and_then(|run| picture("Before", &self.before, &run, &self.input, self.place.as_ref()));
        let after = self.after.as_ref().filter(|after| after.dialect != Dialect::Machine);
        let after = after.and_then(|after| {
            picture("After", after, &run(after, &self.input, &self.options).ok()?, &self.input, self.place.as_ref())
        });
        before.into_iter().chain(after).collect()
    }

    pub(crate) fn place_text(&self) -> String {
        match self.place {
            Some(Place::Lane { output, lane }) => {
                let result = &self.before.results[output];
                let name = result.label().unwrap_or_else(|| "the result".into());
                if self.before.type_of(&result.value).lane_count() > 1 {
                    format!("lane {lane} of {name}")
                } else {
                    name
                }
            }
            Some(Place::Byte { object, offset }) => format!("byte {offset} of @{}", self.input.object_name(object)),
            Some(Place::Event { number, .. }) => format!("event {number}"),
            Some(Place::Line(_)) | None => "the run".into(),
        }
    }
}

/// The fields of the wrong lane, if it is a float. A side that is free, such as `any NaN`, has only its text.
pub(crate) fn float_bits(before: &Function, place: Option<&Place>, expected: &str, obtained: &str) -> Vec<FloatBits> {
    let Some(&Place::Lane { output, lane }) = place else { return Vec::new() };
    let Some(format) = before.type_of(&before.results[output].value).lane_types()[lane].format() else {
        return Vec::new();
    };
    let bits = |text: &str| u64::from_str_radix(text.rsplit_once(" 0x").filter(|_| !text.contains(" or "))?.1, 16).ok();
    let side = |label, text: &str, other: Option<u64>| {
        let field = |low: u32, count: u32| {
            let bit = |word: u64, index: u32| word >> index & 1;
            let each = |word| {
                (low..low + count)
                    .rev()
                    .map(|index| (bit(word, index), other.is_some_and(|other| bit(other ^ word, index) == 1)))
                    .collect()
            };
            bits(text).map(each).unwrap_or_default()
        };
        let fraction = format.fraction_bits();
        FloatBits {
            label,
            text: text.into(),
            fields: [field(format.width() - 1, 1), field(fraction, format.exponent_bits()), field(0, fraction)],
        }
    };
    vec![side("expected", expected, bits(obtained)), side("obtained", obtained, bits(expected))]
}
