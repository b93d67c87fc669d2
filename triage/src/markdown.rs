//! A group as an issue for LLVM's tracker.

use crate::Report;

/// More backticks than any run of them in `text`, so that it stays text.
fn backticks(text: &str, least: usize) -> String {
    "`".repeat(text.split(|c| c != '`').map(str::len).max().map_or(least, |longest| least.max(longest + 1)))
}

fn block(language: &str, text: &str) -> String {
    let fence = backticks(text, 3);
    format!("{fence}{language}\n{}\n{fence}", text.trim_end())
}

fn code(text: &str) -> String {
    let (fence, space) = (backticks(text, 1), if text.contains('`') { " " } else { "" });
    format!("{fence}{space}{}{space}{fence}", text.replace(['\n', '\r'], " "))
}

fn plain(text: &str) -> String {
    text.chars()
        .flat_map(|c| "\\`*<>&".contains(c).then_some('\\').into_iter().chain([if c.is_control() { ' ' } else { c }]))
        .collect()
}

impl Report {
    pub(crate) fn markdown(&self) -> String {
        let finding = &self.failing.finding;
        let mut parts =
            vec![format!("# {}", plain(&self.title)), block("llvm", &self.function), block("sh", &self.command_line())];
        if !finding.rules.is_empty() {
            parts.extend(["The rule:".into(), block("", &finding.rules)]);
        }
        let maker = if self.compiler.is_empty() { "Combining".into() } else { plain(&self.compiler) };
        if finding.is_crash() {
            parts.extend([format!("{maker} fails with:"), block("", &self.output)]);
        } else {
            let language = if finding.stage == laneproof_campaign::MACHINE_CODE { "asm" } else { "llvm" };
            let mut captions = vec![format!("{maker} makes:")];
            if !self.assembly.is_empty() {
                captions.extend([block("asm", &self.assembly), format!("At the stage {}:", code(&finding.stage))]);
            }
            parts.extend(captions.into_iter().chain([block(language, &self.output)]));
            let place = self.failing.witness.as_ref().map(|witness| witness.place_text()).unwrap_or_default();
            let outcome = format!(
                "{}\n\n{place}\n  expected  {}\n  obtained  {}",
                self.input_lines(),
                self.expected,
                self.obtained
            );
            parts.extend(["That is wrong for this input:".into(), block("", outcome.trim_start())]);
        }
        if let Some(combine) = &self.combine {
            let captions = [
                format!("Without {}, the code is right for it:", code(&combine.name)),
                "With that, it is wrong:".into(),
            ];
            for (caption, side) in captions.into_iter().zip([&combine.before, &combine.after]) {
                parts.extend([caption, block("sh", &self.line_of(&side.command)), block("llvm", &side.code)]);
            }
            if !combine.debug.is_empty() {
                parts.extend(["`-debug-only` says of it:".into(), block("", &combine.debug)]);
            }
        }
        let facts = [
            ("At fault", (!self.blame.is_empty()).then(|| code(&self.at_fault()))),
            ("A regression since", self.regression.as_deref().map(plain)),
            ("Looks like the listed bug", self.listed.as_deref().map(plain)),
            ("The wrong value arises at", self.instruction.as_deref().map(code)),
            ("Target", Some(&self.target).filter(|target| !target.is_empty()).map(|target| code(target))),
            ("Releases", (!self.releases.is_empty()).then(|| plain(&self.releases_line()))),
            (
                "Read with the other reading of",
                (!finding.readings.is_empty()).then(|| plain(&finding.readings.join(", "))),
            ),
        ];
        let facts = facts.into_iter().filter_map(|(name, value)| Some(format!("- {name}: {}", value?)));
        let way = self.failing.witness.iter().flat_map(|witness| witness.way());
        let facts = facts.chain(way.map(|(name, text)| format!("- {name}: {}", code(&text.replace('\n', "; ")))));
        let judged =
            finding.details.lines().filter_map(|line| line.strip_prefix("note: ")).filter(|_| !finding.is_crash());
        let notes = self.notes.iter().map(ToString::to_string).chain(judged.map(String::from));
        let notes = notes.map(|note| format!("- Note: {}", plain(&note)));
        parts.push(facts.chain(notes).collect::<Vec<_>>().join("\n"));
        parts.push(format!("Found and reduced by laneproof {}.", env!("CARGO_PKG_VERSION")));
        parts.retain(|part| !part.is_empty());
        parts.join("\n\n") + "\n"
    }
}
