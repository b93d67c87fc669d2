//! Prints the results of rules: once for the targets that agree, and at the end as a rule-by-target table.

use crate::flags::Format;
use crate::report::Record;
use crate::reporter::Reporter;
use crate::rules::Row;
use laneproof_campaign::VerdictKind;

const NO_TARGET: &str = "language";

/// A column and a rule's verdict there; `None` where the rule does not apply.
type Cell = (usize, Option<VerdictKind>);

pub struct Table {
    format: Format,
    columns: Vec<String>,
    rows: Vec<(String, Vec<Cell>)>,
}

impl Table {
    pub fn new(format: Format) -> Table {
        Table { format, columns: Vec::new(), rows: Vec::new() }
    }

    fn column(&mut self, target: Option<&str>) -> usize {
        let name = target.unwrap_or(NO_TARGET);
        self.columns.iter().position(|known| known == name).unwrap_or_else(|| {
            self.columns.push(name.into());
            self.columns.len() - 1
        })
    }

    pub fn add(&mut self, row: Row, reporter: &mut Reporter) {
        row.errors.iter().for_each(|message| reporter.error(message));
        let cell = |(target, record): &(Option<String>, Option<Record>)| {
            (self.column(target.as_deref()), record.as_ref().map(|record| record.verdict))
        };
        let cells: Vec<_> = row.cells.iter().map(cell).collect();
        let mut groups: Vec<Vec<Record>> = Vec::new();
        for record in row.cells.into_iter().filter_map(|(_, record)| record) {
            let agrees = |first: &Record| {
                (first.verdict, &first.reason, &first.notes) == (record.verdict, &record.reason, &record.notes)
            };
            match groups.iter_mut().find(|group| self.format == Format::Text && agrees(&group[0])) {
                Some(group) => group.push(record),
                None => groups.push(vec![record]),
            }
        }
        if groups.is_empty() && row.errors.is_empty() {
            reporter.remark(&format!("{}: {}: not applicable", row.file, row.name));
        }
        // The rule was announced as one record.
        reporter.await_more(groups.len().saturating_sub(1));
        for mut group in groups {
            let targets: Vec<_> = group.iter().filter_map(|record| record.target.as_deref()).collect();
            let is_all = targets.len() == cells.len() && targets.len() > 3;
            let names = if is_all { format!("all {} targets", targets.len()) } else { targets.join(", ") };
            group[0].target = group[0].target.as_ref().map(|_| names);
            reporter.record(&group[0]);
            group[1..].iter().for_each(|record| reporter.count(record.verdict));
        }
        self.rows.extend(row.errors.is_empty().then_some((row.name, cells)));
    }

    /// Prints the table, if it has more than one column.
    pub fn finish(self, reporter: &Reporter) {
        if self.format != Format::Text || self.columns.len() < 2 {
            return;
        }
        let heads: Vec<&str> = self.columns.iter().map(|name| name.trim_start_matches("amdgcn:")).collect();
        let mut lines = vec![[&["rule"], &heads[..]].concat()];
        for (name, cells) in &self.rows {
            let mut line = vec![""; heads.len() + 1];
            line[0] = name;
            cells.iter().for_each(|(column, verdict)| line[column + 1] = verdict.map_or("n/a", VerdictKind::name));
            lines.push(line);
        }
        let width = |column: usize| lines.iter().map(|line| line[column].chars().count()).max().unwrap_or(0).min(80);
        let widths: Vec<usize> = (0..=heads.len()).map(width).collect();
        let text = |line: &Vec<&str>| {
            let cells: String = line.iter().zip(&widths).map(|(cell, width)| format!("{cell:width$}  ")).collect();
            format!("{}\n", cells.trim_end())
        };
        reporter.show(&format!("\n{}", lines.iter().map(text).collect::<String>()));
    }
}
