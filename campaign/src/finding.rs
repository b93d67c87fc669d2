//! A failure, written as text that replays alone: the function, under comment lines that say the rest.

use crate::error::{At, Error, Result};
use crate::{Language, VerdictKind};
use laneproof_interp::Counterexample;
use laneproof_ir::Function;
use std::fmt;
use std::path::Path;

const FORMAT_KEY: &str = "laneproof-finding";
const FORMAT: u32 = 1;
const KEYS: [&str; 15] = [
    "class",
    LATENT,
    "run",
    "compiler",
    "baseline",
    "target",
    "stage",
    "other-reading",
    "origin",
    "look",
    "input",
    "expected",
    "obtained",
    "details",
    "rules",
];
/// The class of a crash or a hang.
pub(crate) const CRASH: &str = "crash";
/// How `obtained` starts for such a finding. It is part of the format.
pub(crate) const NEW_COMPILE_ERROR: &str = "a compile error that the baseline does not have";
/// The stage of the code that was run.
pub const MACHINE_CODE: &str = "machine code";
/// The word for a wrong stage whose final code is right.
pub const LATENT: &str = "latent";

/// Text fields are empty where they do not apply.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// One of [`classes`](crate::classes).
    pub class: String,
    /// The output of `stage` is wrong, and the final code is right all the same.
    pub latent: bool,
    /// The compiler and its flags; empty for laneproof's own combines.
    pub command: Vec<String>,
    /// The compiler's version.
    pub compiler: String,
    /// The program and version that got this function right.
    pub baseline: String,
    pub target: String,
    /// The stage of the compiler whose output is wrong.
    pub stage: String,
    /// The contested points on which the other reading was taken.
    pub readings: Vec<String>,
    /// The seed and index that made the function.
    pub origin: String,
    /// What findings that look alike have in common.
    pub look: String,
    /// The failing input, as the arguments of `laneproof run`.
    pub input: Vec<String>,
    pub expected: String,
    pub obtained: String,
    /// For a reader: the lane table, or the compiler's last words.
    pub details: String,
    /// The rules that fired, as a rule file.
    pub rules: String,
    /// A file of IR or MIR with the one function; for laneproof's own combines, with `@src` and `@tgt`.
    pub program: String,
}

impl Finding {
    /// One that says nothing yet of how `program` fails.
    pub fn of(program: impl Into<String>) -> Finding {
        Finding { program: program.into(), ..Finding::default() }
    }

    /// Says that it fails on `found`.
    pub fn set_counterexample(&mut self, found: &Counterexample, before: &Function) {
        self.class = found.mismatch.class.name().into();
        self.input = found.input.to_arguments(before);
        (self.expected, self.obtained) = (found.mismatch.expected.clone(), found.mismatch.obtained.clone());
    }

    pub fn language(&self) -> Language {
        Language::of(&self.program)
    }

    pub fn is_crash(&self) -> bool {
        self.class == CRASH
    }

    /// Whether it is a compile error, which is a failure only beside a baseline that has none.
    pub fn needs_baseline(&self) -> bool {
        self.is_crash() && self.obtained.starts_with(NEW_COMPILE_ERROR)
    }

    pub fn verdict(&self) -> VerdictKind {
        if self.is_crash() { VerdictKind::Crashed } else { VerdictKind::Refuted }
    }

    /// Its class, as users are shown it.
    pub fn kind(&self) -> String {
        if self.latent { format!("{LATENT} {}", self.class) } else { self.class.clone() }
    }

    /// Whether one of `words`, which are classes or [`LATENT`], says what this is.
    pub fn is_any_of(&self, words: &[String]) -> bool {
        words.iter().any(|word| *word == self.class || self.latent && word == LATENT)
    }

    /// `None` if the text is no finding, as a plain `.ll` file is not. Users' comments may stand above and among the
    /// fields.
    pub fn parse(text: &str) -> Result<Option<Finding>> {
        let text = laneproof_ir::text::decode(text.as_bytes());
        let lines: Vec<&str> = text.lines().collect();
        let mut marks = lines.iter().enumerate().filter_map(|(index, line)| match comment_field(line)? {
            (FORMAT_KEY, format) => Some((index, format)),
            _ => None,
        });
        let Some((first, format)) = marks.next() else { return Ok(None) };
        if format.trim().parse() != Ok(FORMAT) {
            return Err(Error::Usage(format!("this finding has format {format}, and this laneproof reads {FORMAT}")));
        }
        if let Some((second, _)) = marks.next() {
            return Err(Error::Usage(format!("a second finding starts at line {}: give each a file", second + 1)));
        }
        let is_code = |line: &&str| !line.trim().is_empty() && comment(line).is_none();
        let (above, below) = (&lines[..first], &lines[first + 1..]);
        let comments = &below[..below.iter().position(is_code).unwrap_or(below.len())];
        let last = comments.iter().rposition(|line| comment_field(line).is_some_and(|(key, _)| KEYS.contains(&key)));
        let (head, rest) = below.split_at(last.map_or(0, |last| last + 1));
        let fields: Vec<(&str, &str)> = head.iter().copied().filter_map(comment_field).collect();
        let program = above.iter().copied().filter(is_code).chain(rest.iter().copied());
        let values = |key: &str| {
            fields.iter().filter(|field| field.0 == key).map(|field| field.1.to_owned()).collect::<Vec<_>>()
        };
        let value = |key| values(key).join("\n");
        Ok(Some(Finding {
            class: value("class"),
            latent: !value(LATENT).is_empty(),
            command: shlex::split(&value("run"))
                .ok_or(Error::Usage("this finding's command has an open quote".into()))?,
            compiler: value("compiler"),
            baseline: value("baseline"),
            target: value("target"),
            stage: value("stage"),
            readings: values("other-reading"),
            origin: value("origin"),
            look: value("look"),
            input: values("input"),
            expected: value("expected"),
            obtained: value("obtained"),
            details: value("details"),
            rules: value("rules"),
            program: program.skip_while(|line| line.is_empty()).flat_map(|line| [line, "\n"]).collect(),
        }))
    }

    pub fn read(path: &Path) -> Result<Option<Finding>> {
        Finding::parse(&laneproof_ir::text::read(path).at(path)?)
            .map_err(|error| Error::Usage(format!("{}: {error}", path.display())))
    }
}

/// What a line of IR or MIR says, if it is a comment.
pub fn comment(line: &str) -> Option<&str> {
    Some(line.trim_start().strip_prefix([';', '#'])?.trim_start())
}

/// The key and value of a line such as `; class: crash`.
pub fn comment_field(line: &str) -> Option<(&str, &str)> {
    let (key, value) = comment(line)?.split_once(':')?;
    Some((key, value.strip_prefix(' ').unwrap_or(value)))
}

/// `command` as a shell reads it.
pub fn shell_words(command: &[String]) -> String {
    let is_plain =
        |word: &str| !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || "-_=+,./:@".contains(c));
    let quoted =
        |word: &String| if is_plain(word) { word.clone() } else { format!("'{}'", word.replace('\'', r"'\''")) };
    command.iter().map(quoted).collect::<Vec<_>>().join(" ")
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let marker = self.language().comment_marker();
        let fields = [
            (FORMAT_KEY, &FORMAT.to_string()),
            ("class", &self.class),
            (LATENT, &if self.latent { "the final code is right" } else { "" }.into()),
            ("run", &shell_words(&self.command)),
            ("compiler", &self.compiler),
            ("baseline", &self.baseline),
            ("target", &self.target),
            ("stage", &self.stage),
            ("other-reading", &self.readings.join("\n")),
            ("origin", &self.origin),
            ("look", &self.look),
            ("input", &self.input.join("\n")),
            ("expected", &self.expected),
            ("obtained", &self.obtained),
            ("details", &self.details),
            ("rules", &self.rules),
        ];
        // A value of several lines repeats its key. A bare carriage return would end a comment too.
        for (key, value) in fields {
            for line in value.lines().flat_map(|line| line.split('\r')) {
                writeln!(f, "{marker} {key}:{}{line}", if line.is_empty() { "" } else { " " })?;
            }
        }
        write!(f, "\n{}", self.program)
    }
}
