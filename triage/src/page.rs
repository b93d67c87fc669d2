//! The HTML page of a triage, or of a `verify` run. The template escapes all that it is given.

use crate::lanes::{FloatBits, Picture, float_bits, picture};
use crate::{Report, Side, Skipped, Standing, Witness};
use askama::Template;
use laneproof_campaign::{At, Result};
use laneproof_interp::Counterexample;
use laneproof_ir::ll;
use std::io;
use std::path::Path;

/// How many files of a list the page names. The JSON has them all.
const MOST_FILES: usize = 200;
const NO_TARGET: &str = "language";

#[derive(Template, Default)]
#[template(path = "page.html")]
struct Page<'a> {
    title: &'static str,
    summary: String,
    heads: Vec<String>,
    rows: Vec<Row>,
    cards: Vec<&'a Card>,
    skipped: &'a [Skipped],
    more_skipped: usize,
}

struct Row {
    /// The cards that the filter shows and hides with it.
    cards: String,
    cells: Vec<Cell>,
}

#[derive(Clone, Default)]
struct Cell {
    text: String,
    class: String,
    card: String,
    tooltip: String,
}

/// One failure in full.
#[derive(Default)]
struct Card {
    id: String,
    title: String,
    facts: Vec<(&'static str, String)>,
    /// Captions and texts.
    listings: Vec<(&'static str, String)>,
    pictures: Vec<Picture>,
    bits: Vec<FloatBits>,
    links: Vec<(&'static str, String)>,
    files: Vec<String>,
}

fn cell(text: impl ToString) -> Cell {
    Cell { text: text.to_string(), ..Cell::default() }
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn card_of(report: &Report) -> Card {
    let (witness, finding) = (report.failing.witness.as_ref(), &report.failing.finding);
    let outcome = |witness: &Witness| {
        format!("at {}: expected {}, obtained {}", witness.place_text(), report.expected, report.obtained)
    };
    let mut facts = vec![
        ("Command", report.command_line()),
        ("Compiler", report.compiler.clone()),
        ("At fault", report.at_fault()),
        ("Listed as", report.listed.clone().unwrap_or_default()),
        ("Arises at", report.instruction.clone().unwrap_or_default()),
        ("Input", report.input_lines()),
        ("Wrong", witness.map(outcome).unwrap_or_default()),
        ("Releases", report.releases_line()),
        ("Note", report.notes.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n")),
    ];
    facts.extend(witness.map(Witness::way).unwrap_or_default());
    facts.retain(|(_, text)| !text.is_empty());
    let before = crate::lit::mir_body(&report.function).map_or_else(|| report.function.clone(), |body| body.join("\n"));
    let mut listings =
        vec![("Before", before), (if witness.is_some() { "After" } else { "Output" }, report.output.clone())];
    listings.extend((!finding.rules.is_empty()).then(|| ("Rule", finding.rules.clone())));
    if let Some(combine) = &report.combine {
        let shown = |side: &Side| format!("$ {}\n{}", report.line_of(&side.command), side.code);
        listings
            .extend([("Just before the combine", shown(&combine.before)), ("Just after it", shown(&combine.after))]);
        listings.extend((!combine.debug.is_empty()).then(|| ("-debug-only", combine.debug.clone())));
    }
    Card {
        id: report.id.clone(),
        title: report.title.clone(),
        facts,
        listings,
        pictures: witness.map(Witness::pictures).unwrap_or_default(),
        bits: witness
            .map(|witness| float_bits(&witness.before, witness.place.as_ref(), &report.expected, &report.obtained))
            .unwrap_or_default(),
        links: vec![
            ("Report", report.report.clone()),
            ("Reduced case", report.reduced.clone()),
            ("Regression test", report.test.clone()),
        ],
        files: report.files.iter().take(MOST_FILES).cloned().collect(),
    }
}

pub(crate) fn of_triage(groups: &[Report], skipped: &[Skipped]) -> io::Result<String> {
    let row = |report: &Report| {
        let status = report.status();
        let size =
            report.instructions_before.zip(report.instructions).map(|(before, after)| format!("{before} → {after}"));
        let cells = vec![
            Cell { card: report.id.clone(), ..cell(&report.id) },
            Cell { class: status.into(), ..cell(status) },
            cell(report.regression.as_ref().map(|release| format!("since {release}")).unwrap_or_default()),
            cell(report.failing.finding.kind()),
            cell(&report.title),
            cell(report.at_fault()),
            cell(&report.target),
            cell(report.count),
            cell(size.unwrap_or_default()),
        ];
        Row { cards: report.id.clone(), cells }
    };
    let cards = Vec::from_iter(groups.iter().map(card_of));
    let (failures, new) = (
        groups.iter().map(|report| report.count).sum(),
        groups.iter().filter(|report| report.status() == "new").count(),
    );
    // What went wrong is of more use than a corpus that passes.
    let mut skipped = skipped.to_vec();
    skipped.sort_by_key(|it| it.standing == Standing::Passes);
    let more_skipped = skipped.split_off(skipped.len().min(MOST_FILES)).len();
    let page = Page {
        title: "laneproof triage",
        summary: format!("{} in {}, {new} new.", counted(failures, "failure"), counted(groups.len(), "group")),
        heads: ["Group", "Status", "Regression", "Class", "Title", "At fault", "Target", "Failures", "Instructions"]
            .map(String::from)
            .into(),
        rows: groups.iter().map(row).collect(),
        cards: cards.iter().collect(),
        skipped: &skipped,
        more_skipped,
    };
    page.render().map_err(io::Error::other)
}

/// The page of a `verify` run: a table of rules and pairs by target, and each counterexample.
#[derive(Default)]
pub struct VerifyPage {
    targets: Vec<String>,
    /// The file and name of each rule or pair, and its cell for each target.
    rows: Vec<([String; 2], Vec<Cell>)>,
    cards: Vec<Card>,
}

impl VerifyPage {
    /// Adds the verdict on `subject`, a file and a name in it. Those on one subject must come together.
    pub fn add(
        &mut self,
        subject: [&str; 2],
        target: Option<&str>,
        verdict: &str,
        reason: &str,
        found: Option<&Counterexample>,
    ) {
        let target = target.unwrap_or(NO_TARGET);
        let column = self.targets.iter().position(|known| known == target).unwrap_or(self.targets.len());
        self.targets.extend((column == self.targets.len()).then(|| target.into()));
        let is_open = |(last, cells): &([String; 2], Vec<Cell>)| {
            *last == subject && cells.get(column).is_none_or(|cell| cell.text.is_empty())
        };
        let mut cells = self.rows.pop_if(|row| is_open(row)).map(|(_, cells)| cells).unwrap_or_default();
        let same =
            cells.iter().find(|cell| cell.tooltip == reason && !cell.card.is_empty()).map(|cell| cell.card.clone());
        let card = found
            .map(|found| same.unwrap_or_else(|| self.add_card(subject, target, reason, found)))
            .unwrap_or_default();
        cells.resize(cells.len().max(column + 1), Cell::default());
        cells[column] = Cell { text: verdict.into(), class: verdict.into(), card, tooltip: reason.into() };
        self.rows.push((subject.map(String::from), cells));
    }

    fn add_card(&mut self, [file, name]: [&str; 2], target: &str, reason: &str, found: &Counterexample) -> String {
        let ([before, after], mismatch) = (&found.functions, &found.mismatch);
        let print = |function| ll::print(&[function], ll::NEWEST_RELEASE);
        let sides = ["Before", "After"].into_iter().zip(found.functions.iter().zip(&found.runs));
        let mut facts = vec![("File", file.into()), ("Target", target.into()), ("Wrong", reason.into())];
        let runs = Vec::from_iter(found.functions.iter().zip(&found.runs));
        facts.extend(crate::way::facts(&runs, &found.input, mismatch.iteration));
        self.cards.push(Card {
            id: format!("refuted-{}", self.cards.len() + 1),
            title: name.into(),
            facts,
            listings: vec![("Before", print(before)), ("After", print(after))],
            pictures: sides
                .filter_map(|(caption, (function, run))| {
                    picture(caption, function, run, &found.input, Some(&mismatch.place))
                })
                .collect(),
            bits: float_bits(before, Some(&mismatch.place), &mismatch.expected, &mismatch.obtained),
            ..Card::default()
        });
        format!("refuted-{}", self.cards.len())
    }

    pub fn write(&self, path: &Path) -> Result<()> {
        let row = |([file, name], verdicts): &([String; 2], Vec<Cell>)| {
            let mut cells = [&[Cell { tooltip: file.clone(), ..cell(name) }], &verdicts[..]].concat();
            cells.resize(self.targets.len() + 1, Cell::default());
            Row { cards: verdicts.iter().map(|cell| cell.card.as_str()).collect::<Vec<_>>().join(" "), cells }
        };
        let mut counts = std::collections::BTreeMap::<&str, usize>::new();
        for cell in self.rows.iter().flat_map(|(_, cells)| cells).filter(|cell| !cell.text.is_empty()) {
            *counts.entry(&cell.text).or_default() += 1;
        }
        let page = Page {
            title: "laneproof verify",
            summary: counts.iter().map(|(verdict, count)| format!("{count} {verdict}")).collect::<Vec<_>>().join(", "),
            heads: ["Rule"]
                .into_iter()
                .chain(self.targets.iter().map(|name| name.trim_start_matches("amdgcn:")))
                .map(String::from)
                .collect(),
            rows: self.rows.iter().map(row).collect(),
            cards: self.cards.iter().collect(),
            ..Page::default()
        };
        page.render().map_err(io::Error::other).and_then(|text| std::fs::write(path, text)).at(path)
    }
}
