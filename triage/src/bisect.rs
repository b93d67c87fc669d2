//! Finds the one combine within a pass that turns right code into wrong code.
//!
//! LLVM can leave combines out in two ways: a debug counter stops a pass after so many steps, and a combiner of
//! GlobalISel takes the numbers of rules to do without. A compiler that has neither gets no step.

use crate::failing::compiled::{Compilation, unless_refused};
use crate::reduce::{Case, Judge};
use crate::{Change, Failing, Maker, lit};
use laneproof_campaign::{Language, Result, Symptom, Tool, Verdict, bisect};
use serde::Serialize;

/// The counter of each pass of `opt` that has one, and the name that `-debug-only` takes.
const COUNTERS: [[&str; 3]; 5] = [
    ["instcombine", "instcombine-visit", "instcombine"],
    ["slp-vectorizer", "slp-vectorized", "SLP"],
    ["early-cse", "early-cse", "early-cse"],
    ["dse", "dse-memoryssa", "dse"],
    ["constraint-elimination", "conds-eliminated", "constraint-elimination"],
];
const DAG_COMBINE: &str = "dagcombine";
/// A step that no run reaches.
const NEVER: u32 = 1 << 30;
/// More rules than a combiner has.
const RULES: u32 = 1024;
/// A failure that takes more rules than this is blamed on the whole combiner.
const MOST_RULES: usize = 4;
const MOST_DEBUG_LINES: usize = 20;
const STOP_FLAGS: [&str; 2] = ["stop-after", "stop-before"];

/// The step of a counter, or the rules, at fault.
#[derive(Clone, Serialize)]
#[non_exhaustive]
pub struct Combine {
    /// Such as `dagcombine step 12` or `rule 37`. The numbers hold for this build and this function.
    pub name: String,
    pub change: Change,
    pub before: Side,
    pub after: Side,
    /// What `-debug-only` prints with the step and not without it. Only a build with assertions has that flag.
    pub debug: String,
    #[serde(skip)]
    pub(crate) rules: Vec<u32>,
}

#[derive(Clone, Serialize)]
#[non_exhaustive]
pub struct Side {
    pub command: Vec<String>,
    pub code: String,
}

struct Search<'a> {
    failing: &'a Failing,
    compilation: &'a Compilation,
    case: &'a Case,
    stage: &'a str,
    /// Ends the compiler's work at the stage, where that can be checked by itself.
    stop: Option<String>,
    /// The failure shows only to the full check, as one that takes a rare value of undef may.
    is_subtle: bool,
}

/// `None` if the compiler cannot leave combines out, or is wrong without them too.
pub(crate) fn combine_at_fault(failing: &Failing) -> Result<Option<Combine>> {
    let (Maker::Compiler(compilation), Some(case), Symptom::Wrong { stage, .. }) =
        (&failing.maker, &failing.case, &failing.symptom)
    else {
        return Ok(None);
    };
    let is_subtle = compilation.first_failing(std::slice::from_ref(case), &failing.symptom)?.is_none();
    let mut search = Search { failing, compilation, case, stage, stop: None, is_subtle };
    let (compiler, pass) = (compilation.checker.compiler(), failing.culprit.as_deref().unwrap_or_default());
    let is_mir = compilation.checker.language() == Language::Mir;
    if compiler.tool() == Tool::Opt {
        let counter = COUNTERS.iter().find(|[own, ..]| *own == pass);
        counter.map_or(Ok(None), |[_, counter, debug]| search.steps(counter, debug, None))
    } else if pass.ends_with("combiner") || pass.ends_with("legalizer-lowering") {
        search.stop = (!is_mir).then(|| format!("-stop-after={pass}"));
        let helper = if compiler.release() < 17 { "helper" } else { "" };
        search.rules(&format!("{}{helper}-disable-rule", pass.replace('-', "")))
    } else if is_mir || compiler.uses_global_isel() {
        Ok(None)
    } else {
        let stops = compiler.flags().any(|(name, _)| STOP_FLAGS.contains(&name));
        search.steps(DAG_COMBINE, DAG_COMBINE, (!stops).then_some("-stop-after=finalize-isel"))
    }
}

impl Search<'_> {
    fn with(&self, flags: &[&str]) -> Compilation {
        let more: Vec<String> = flags.iter().map(|flag| (*flag).into()).chain(self.stop.clone()).collect();
        let checker = self.compilation.checker.with_flags(if self.stop.is_some() { &STOP_FLAGS } else { &[] }, &more);
        Compilation { checker: checker.into(), triple: self.compilation.triple.clone() }
    }

    /// Later steps may change how the fault shows, so any class counts.
    fn is_wrong(&self, flag: &str) -> Result<bool> {
        if self.is_subtle {
            let found = self.with(&[flag]).confirm(self.case)?.map(|found| found.symptom);
            return Ok(matches!(found, Some(Symptom::Wrong { stage, .. }) if stage == self.stage));
        }
        let symptom = Symptom::Wrong { stage: self.stage.into(), class: None };
        Ok(self.with(&[flag]).first_failing(std::slice::from_ref(self.case), &symptom)?.is_some())
    }

    /// `view` makes the compiler print the code just after the pass.
    fn steps(&self, counter: &str, debug: &str, view: Option<&str>) -> Result<Option<Combine>> {
        let first = |count: u32| match count {
            0 => format!("-debug-counter={counter}={NEVER}"),
            1 => format!("-debug-counter={counter}=0"),
            _ => format!("-debug-counter={counter}=0-{}", count - 1),
        };
        let flags = [&first(NEVER), "-print-debug-counter", "-o", "/dev/null"];
        let printed = self.compilation.checker.compiler().printed(&flags, &self.failing.finding.program)?.diagnostics;
        let value = |line: &str| {
            let (name, value) = line.split_once(": {")?;
            value.split(',').next()?.parse::<u32>().ok().filter(|count| name.trim() == counter && *count > 0)
        };
        let Some(all) = printed.lines().find_map(value) else { return Ok(None) };
        if self.is_wrong(&first(0))? || !self.is_wrong(&first(all))? {
            return Ok(None);
        }
        let count = bisect(0, all, |count| self.is_wrong(&first(count)))?;
        self.combine(format!("{counter} step {}", count - 1), [first(count - 1), first(count)], view, debug)
    }

    /// Finds the last rule that the failure needs, then the last before that, and so on until those alone fail.
    fn rules(&self, flag: &str) -> Result<Option<Combine>> {
        let only = |first: u32, needed: &[u32]| {
            let starts = [first].into_iter().chain(needed.iter().map(|rule| rule + 1));
            let gaps = starts.zip(needed.iter().copied().chain([RULES + 1])).filter(|(start, end)| start < end);
            let range = |(start, end): (u32, u32)| {
                if end - start == 1 { start.to_string() } else { format!("{start}-{}", end - 1) }
            };
            format!("-{flag}={}", gaps.map(range).collect::<Vec<_>>().join(","))
        };
        if !self.is_wrong(&only(RULES, &[]))? {
            return Ok(None);
        }
        let mut needed = Vec::new();
        while !self.is_wrong(&only(0, &needed))? {
            let end = needed.first().copied().unwrap_or(RULES);
            if needed.len() == MOST_RULES || end == 0 {
                return Ok(None);
            }
            needed.insert(0, bisect(0, end, |first| self.is_wrong(&only(first, &needed)))? - 1);
        }
        let name = match &needed[..] {
            [] => return Ok(None),
            [rule] => format!("rule {rule}"),
            rules => format!("rules {} together", rules.iter().map(u32::to_string).collect::<Vec<_>>().join(", ")),
        };
        let combine = self.combine(name, [only(0, &needed[1..]), only(0, &needed)], None, "gi-combiner")?;
        Ok(combine.map(|combine| Combine { rules: needed, ..combine }))
    }

    /// A side that the compiler cannot finish, or that cannot be checked, is not right code.
    fn combine(&self, name: String, flags: [String; 2], view: Option<&str>, debug: &str) -> Result<Option<Combine>> {
        let (program, right) = (&self.failing.finding.program, self.with(&[&flags[0]]));
        let Some((_, _, checked)) = unless_refused(right.check(program, self.case))? else { return Ok(None) };
        let steps = checked.steps.iter().filter(|step| step.stage == self.stage);
        let is_checked =
            |verdict: &Verdict| matches!(verdict, Verdict::Proved | Verdict::Tested(_) | Verdict::Refuted(_));
        if !steps.map(|step| &step.verdict).any(is_checked) {
            return Ok(None);
        }
        let side = |flag: &str| -> Result<(Side, String)> {
            let shown = self.with(&Vec::from_iter([flag].into_iter().chain(view)));
            let compiler = shown.checker.compiler();
            let side = Side { command: compiler.command(), code: lit::code(compiler, program, self.case)?.join("\n") };
            let flags = [&format!("-debug-only={debug}"), "-o", "/dev/null"];
            let input = if Language::of(program) == Language::Mir { &["-x", "mir"][..] } else { &[] };
            Ok((side, compiler.printed(&[&flags, input].concat(), program)?.diagnostics))
        };
        let ((before, said_before), (after, said_after)) = (side(&flags[0])?, side(&flags[1])?);
        let said_before: std::collections::BTreeSet<&str> = said_before.lines().collect();
        let news = said_after.lines().filter(|line| !said_before.contains(line)).take(MOST_DEBUG_LINES);
        let debug = news.collect::<Vec<_>>().join("\n");
        Ok(Some(Combine {
            name,
            change: Change::between(&before.code, &after.code),
            before,
            after,
            debug,
            rules: Vec::new(),
        }))
    }
}
