//! What is said of one group.

use crate::cause::gravity;
use crate::failing::compiled::{position, unless_refused};
use crate::id::id_of;
use crate::reduce::Case;
use crate::{Combine, Failing, Group, Maker, Note, Triage, blame, lit};
use laneproof_campaign::{LATENT, Language, Result, Tool, Verdict, VerdictKind, shell_words};
use laneproof_generator::Oddity;
use laneproof_interp::Class;
use laneproof_ir::ll;
use serde::Serialize;

pub(crate) const FORMAT: u32 = 1;
/// How many members of a group are reduced, where grouping did not need it.
const REDUCED_MEMBERS: usize = 4;

/// A line of `findings.jsonl`.
#[derive(Serialize)]
#[non_exhaustive]
pub struct Report {
    format: u32,
    /// Made of the cause alone, so the same from one night to the next.
    pub id: String,
    pub known: bool,
    /// The bug of laneproof's own list that it looks like.
    pub listed: Option<String>,
    /// The newest of `releases` that is older than the compiler and gets the function right.
    pub regression: Option<String>,
    /// It needs a width or a length that users seldom write.
    pub odd_type: bool,
    pub title: String,
    pub cause: String,
    pub class: String,
    /// The stage is wrong, and the final code is right.
    pub latent: bool,
    /// The rule or pass at fault; empty if no single one is.
    pub blame: String,
    /// The step or rule within that pass, if the compiler can leave it out.
    pub combine: Option<Combine>,
    /// The selected instruction at which the wrong lane arises.
    pub instruction: Option<String>,
    pub count: usize,
    pub target: String,
    pub command: Vec<String>,
    pub compiler: String,
    pub releases: Vec<Release>,
    pub instructions: Option<usize>,
    pub instructions_before: Option<usize>,
    pub function: String,
    pub input: Vec<String>,
    pub expected: String,
    pub obtained: String,
    pub notes: Vec<Note>,
    /// Files in the output folder.
    pub reduced: String,
    pub report: String,
    pub test: String,
    pub files: Vec<String>,
    /// The ids that members would have without the others.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub other_ids: Vec<String>,
    #[serde(skip)]
    pub(crate) former_ids: Vec<String>,
    #[serde(skip)]
    pub(crate) failing: Failing,
    /// The wrong code as the compiler wrote it, or its last words.
    #[serde(skip)]
    pub(crate) output: String,
    /// What the command prints, where `output` is from the middle of its work; else empty.
    #[serde(skip)]
    pub(crate) assembly: String,
    #[serde(skip)]
    pub(crate) test_text: String,
}

/// What another compiler makes of the reduced function.
#[derive(Serialize)]
#[non_exhaustive]
pub struct Release {
    pub program: String,
    pub version: String,
    /// A verdict of `validate`.
    pub verdict: &'static str,
    pub class: Option<&'static str>,
    #[serde(skip)]
    number: u32,
}

/// The program of a release that is given by its number, or else by that program.
pub(crate) fn program(release: &str, tool: &str) -> String {
    if release.parse::<u32>().is_ok() { format!("{tool}-{release}") } else { release.into() }
}

impl Triage {
    /// Picks the group's best case, and finds out the rest of what a report needs.
    pub fn report(&self, group: &Group) -> Result<Report> {
        let (mut failing, instructions_before) = self.best(group)?;
        failing.notes.extend(blame::note_on_stages(&failing)?);
        failing.notes.extend(failing.finding.latent.then_some(Note::Latent));
        let (finding, id) = (failing.finding.clone(), id_of(&group.cause));
        let (function, made) = (function_text(&failing), lit::made_of(&failing)?);
        let output = match &failing.witness {
            None => finding.details.clone(),
            Some(witness) if witness.output.is_empty() => made.join("\n"),
            Some(witness) => {
                lit::mir_body(&witness.output).map_or_else(|| witness.output.clone(), |body| body.join("\n"))
            }
        };
        let blame = failing.culprit.clone().or(finding.is_crash().then(|| finding.stage.clone())).unwrap_or_default();
        let is_lowered = finding.language() == Language::Ir
            && failing.witness.as_ref().is_some_and(|it| lit::mir_body(&it.output).is_some());
        let path = |name: &str| format!("groups/{id}/{name}");
        let releases = self.on_releases(&failing)?;
        let extension = finding.language().extension();
        Ok(Report {
            format: FORMAT,
            known: false,
            listed: None,
            regression: last_right(&failing, &releases),
            odd_type: failing.oddity() == Oddity::Odd,
            combine: crate::bisect::combine_at_fault(&failing)?,
            other_ids: group.other_causes.iter().map(|cause| id_of(cause)).collect(),
            former_ids: group.former_causes.iter().map(|cause| id_of(cause)).collect(),
            latent: finding.latent,
            title: title(&failing, &group.cause),
            cause: group.cause.clone(),
            blame,
            instruction: failing.witness.as_ref().and_then(|witness| witness.wrong_instruction()),
            count: group.members.len(),
            releases,
            instructions: failing.instructions(),
            instructions_before,
            notes: failing.notes.clone(),
            reduced: path(&format!("reduced.{extension}")),
            report: path("report.md"),
            test: path(&format!("test.{extension}")),
            files: group.origins.clone(),
            assembly: if is_lowered { made.join("\n") } else { String::new() },
            test_text: lit::test(&failing, &function, &made),
            class: finding.class,
            target: finding.target,
            command: finding.command,
            compiler: finding.compiler,
            input: finding.input,
            expected: finding.expected,
            obtained: finding.obtained,
            id,
            function,
            failing,
            output,
        })
    }

    fn best(&self, group: &Group) -> Result<(Failing, Option<usize>)> {
        let (first, instructions) = &group.members[0];
        if !matches!(first.maker, Maker::Combines(_)) {
            return Ok((if first.finding.is_crash() { self.reduce(first)? } else { first.clone() }, *instructions));
        }
        // What follows a wrong rule only changes how its fault shows, so here the class need not stay.
        let size = |(member, _): &(Failing, _)| member.case.as_ref().map(|case| case.size());
        let mut members: Vec<_> = group.members.iter().filter(|(member, _)| member.case.is_some()).collect();
        members.sort_by_cached_key(|member| size(member));
        let tried = [&group.members[0]].into_iter().chain(members).take(REDUCED_MEMBERS);
        let reduced = tried
            .map(|(member, before)| Ok((self.root(&self.reduce(member)?)?, *before)))
            .collect::<Result<Vec<_>>>()?;
        let best = reduced.into_iter().min_by_key(|member| (member.0.instructions(), gravity(&member.0), size(member)));
        Ok(best.unwrap_or_else(|| group.members[0].clone()))
    }

    fn on_releases(&self, failing: &Failing) -> Result<Vec<Release>> {
        let Maker::Compiler(compilation) = &failing.maker else { return Ok(Vec::new()) };
        let compiler = compilation.checker.compiler();
        let tool = if compiler.tool() == Tool::Opt { "opt" } else { "llc" };
        let mut releases = Vec::new();
        for name in &self.releases {
            let program = program(name, tool);
            if self.checker(std::slice::from_ref(&program), &[])?.compiler().tool() != compiler.tool() {
                continue;
            }
            let flags = compiler.flag_words().into_iter();
            let command: Vec<String> =
                [program.clone()].into_iter().chain(flags.filter(|flag| !flag.ends_with("opaque-pointers"))).collect();
            let mut release =
                Release { program, version: String::new(), verdict: "unsupported", class: None, number: 0 };
            if let Some(other) = unless_refused(self.under(failing, compilation, &command))? {
                release.number = other.checker.compiler().release();
                release.version = other.checker.compiler().version().into();
                let verdict = self.verdict_on(&Failing { maker: Maker::Compiler(other), ..failing.clone() })?;
                verdict.inspect(|verdict| (release.verdict, release.class) = (verdict.name(), verdict.class()));
            }
            releases.push(release);
        }
        Ok(releases)
    }

    /// The function is printed anew, since releases spell intrinsics and flags differently.
    fn verdict_on(&self, failing: &Failing) -> Result<Option<Verdict>> {
        let Maker::Compiler(compilation) = self.able_to_read_pointers(failing)?.maker else { return Ok(None) };
        let checked = match &failing.case {
            Some(case) => compilation.print(&[&case.function]).and_then(|text| Ok(compilation.check(&text, case)?.2)),
            None => {
                let text = &failing.finding.program;
                compilation.checker.compile(text).and_then(|batch| batch.check(position(text, &failing.name), &[]))
            }
        };
        Ok(unless_refused(checked)?.map(|checked| checked.worst().verdict.clone()))
    }
}

fn last_right(failing: &Failing, releases: &[Release]) -> Option<String> {
    let Maker::Compiler(compilation) = &failing.maker else { return None };
    let right = [VerdictKind::Proved, VerdictKind::Tested].map(VerdictKind::name);
    let older = releases.iter().filter(|release| release.number < compilation.checker.compiler().release());
    Some(older.filter(|release| right.contains(&release.verdict)).max_by_key(|release| release.number)?.program.clone())
}

/// The text that the compiler or the combines are given.
fn function_text(failing: &Failing) -> String {
    match (&failing.maker, &failing.case) {
        (Maker::Combines(_), Some(case)) => ll::print(&[&case.function], ll::NEWEST_RELEASE),
        _ => failing.finding.program.clone(),
    }
}

fn title(failing: &Failing, cause: &str) -> String {
    let (finding, culprit) = (&failing.finding, failing.culprit.as_deref());
    let harm = match Class::ALL.into_iter().find(|class| class.name() == finding.class) {
        None => "Crash",
        Some(Class::UndefinedBehaviour) => "New undefined behaviour",
        Some(Class::Memory) => "Wrong memory access",
        Some(Class::WrongValue) => "Wrong value",
        Some(Class::Poison) => "New poison",
        Some(Class::Undef) => "New undef",
        Some(Class::Denormal) => "Wrong denormal flushing",
        Some(Class::ZeroSign) => "Wrong sign of zero",
        Some(Class::NanBits) => "Wrong NaN bits",
    };
    let Maker::Compiler(compilation) = &failing.maker else {
        return culprit
            .map_or_else(|| format!("{harm} from the {cause}"), |rule| format!("{harm} from the rule “{rule}”"));
    };
    let area = match compilation.checker.compiler().tool() {
        Tool::Opt => culprit.unwrap_or("opt"),
        Tool::Llc => compilation.isa().map_or("llc", |isa| isa.facts().back_end),
    };
    let latent = if finding.latent { format!(" ({LATENT})") } else { String::new() };
    match &failing.case {
        _ if finding.is_crash() => format!("[{area}] Crash: {}", finding.look.trim_start_matches("no pass: ")),
        Some(Case { function, .. }) => {
            let place = if function.loops().is_empty() { "" } else { " in a loop" };
            format!("[{area}] {harm} for {}{place}{latent}", crate::shape::shape(function))
        }
        None => format!("[{area}] {harm}{latent}"),
    }
}

impl Report {
    /// The command that shows the wrong code, in the group's folder.
    pub(crate) fn command_line(&self) -> String {
        self.line_of(&self.command)
    }

    pub(crate) fn line_of(&self, command: &[String]) -> String {
        let file = format!("reduced.{}", self.failing.finding.language().extension());
        match &self.failing.maker {
            Maker::Combines(_) => format!("laneproof reduce {file}"),
            Maker::Absent if self.target.is_empty() => format!("laneproof verify {file}"),
            Maker::Absent => format!("laneproof verify {file} --target {}", self.target),
            Maker::Compiler(it) if it.checker.compiler().tool() == Tool::Opt => {
                format!("{} -S {file}", shell_words(command))
            }
            Maker::Compiler(_) => format!("{} {file} -o -", shell_words(command)),
        }
    }

    /// `known` if the user's list has it, else `listed` if laneproof's has, else `new`.
    pub fn status(&self) -> &'static str {
        match (self.known, &self.listed) {
            (true, _) => "known",
            (false, Some(_)) => "listed",
            (false, None) => "new",
        }
    }

    /// The pass, and the step or rule within it.
    pub(crate) fn at_fault(&self) -> String {
        self.combine.as_ref().map_or(self.blame.clone(), |combine| format!("{}, {}", self.blame, combine.name))
    }

    /// Such as `affected: llc-19, llc-22; proved: llc-16`.
    pub(crate) fn releases_line(&self) -> String {
        let word = |release: &Release| match release.class {
            Some(class) if class == self.class => "affected".into(),
            Some(class) => format!("fails otherwise ({class})"),
            None => release.verdict.to_owned(),
        };
        let mut words: Vec<(String, Vec<&str>)> = Vec::new();
        for release in &self.releases {
            match words.iter_mut().find(|(known, _)| *known == word(release)) {
                Some((_, programs)) => programs.push(&release.program),
                None => words.push((word(release), vec![&release.program])),
            }
        }
        words.sort();
        words.iter().map(|(word, programs)| format!("{word}: {}", programs.join(", "))).collect::<Vec<_>>().join("; ")
    }

    /// The arguments, each with its name.
    pub(crate) fn input_lines(&self) -> String {
        let Some(witness) = &self.failing.witness else { return String::new() };
        let lanes = laneproof_interp::run(&witness.before, &witness.input, &witness.options)
            .map(|run| run.params)
            .unwrap_or_default();
        let line = |(param, lanes): (&laneproof_ir::Param, &Vec<laneproof_interp::Shown>)| {
            let lanes = lanes.iter().map(|lane| lane.text.as_str()).collect::<Vec<_>>().join(", ");
            let name = param.label();
            if param.ty.shape().is_some() { format!("{name} = <{lanes}>") } else { format!("{name} = {lanes}") }
        };
        let words = witness.input.to_arguments(&witness.before).into_iter().skip(witness.before.params.len());
        witness.before.params.iter().zip(&lanes).map(line).chain(words).collect::<Vec<_>>().join("\n")
    }
}
