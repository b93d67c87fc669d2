//! Tells which failures have one cause.

use crate::compiled::Compilation;
use crate::reduce::Case;
use crate::shape::{Essence, essence, shape};
use crate::{Failing, Maker, Triage};
use laneproof_campaign::{LATENT, Result, Symptom, Tool, classes};
use std::collections::{BTreeMap, BTreeSet};

const ANY_TARGET: &str = "any target";

/// A failure with its cause.
pub struct Traced {
    failing: Failing,
    cause: String,
    former_causes: Vec<String>,
    /// How many instructions it came with.
    instructions: Option<usize>,
}

/// The failures of one cause.
#[derive(Default)]
pub struct Group {
    pub(crate) cause: String,
    /// What release 0.1.0 called it, which did not tell targets apart. Known lists hold the ids of those.
    pub(crate) former_causes: BTreeSet<String>,
    pub(crate) origins: Vec<String>,
    /// The shortest and then gravest first, each with the instructions that it came with.
    pub(crate) members: Vec<(Failing, Option<usize>)>,
}

impl Triage {
    /// Finds the cause. For a real compiler that takes reducing the function.
    pub fn trace(&self, failing: &Failing) -> Result<Traced> {
        let instructions = failing.instructions();
        let failing = match (&failing.maker, &failing.symptom) {
            (Maker::Combines(_), _) if failing.culprit.is_some() => self.narrow(failing)?,
            (Maker::Compiler(_), Symptom::Crash(_)) => failing.clone(),
            (Maker::Compiler(_), _) => at_its_worst(self.reduce(failing)?)?,
            (Maker::Combines(_) | Maker::Absent, _) => self.reduce(failing)?,
        };
        let Failing { finding, witness, .. } = &failing;
        let (cause, former_causes) = match (&failing.maker, &failing.symptom) {
            (Maker::Compiler(compilation), _) => self.causes(&failing, compilation)?,
            (_, Symptom::Crash(accused)) => (format!("combining fails: {accused}"), Vec::new()),
            _ if failing.culprit.is_some() => (format!("rule: {}", finding.stage), Vec::new()),
            (Maker::Absent, _) if finding.look.is_empty() => {
                let shapes = witness.iter().flat_map(|it| [&it.before].into_iter().chain(&it.after)).map(shape);
                let on = if finding.target.is_empty() { ANY_TARGET } else { &finding.target };
                (format!("pair on {on}: {}: {}", finding.class, shapes.collect::<Vec<_>>().join(" to ")), Vec::new())
            }
            _ => {
                let rules = Vec::from_iter(finding.look.split(", ").collect::<BTreeSet<_>>());
                (format!("rules together: {}", rules.join(", ")), Vec::new())
            }
        };
        Ok(Traced { failing, cause, former_causes, instructions })
    }

    /// The cause of a compiler's failure, and its former causes. Ids are made of these words, so they must stay.
    fn causes(&self, failing: &Failing, compilation: &Compilation) -> Result<(String, Vec<String>)> {
        let (compiler, target) = (compilation.checker.compiler(), failing.finding.target.as_str());
        let (tool, former_tool) = match compiler.tool() {
            Tool::Opt => ("opt", "opt".into()),
            Tool::Llc => ("llc", format!("llc {}", target.split(':').next().unwrap_or_default())),
        };
        // A back end that laneproof cannot check still has crashes of its own.
        let triple = compiler.triple(compilation.triple.as_deref());
        let arch = triple.as_deref().and_then(|triple| triple.split('-').next());
        let on = Some(target).filter(|target| !target.is_empty()).or(arch).unwrap_or(ANY_TARGET);
        let maker = format!("{tool}{} on {on}", if compilation.uses_global_isel() { " -global-isel" } else { "" });
        if let Symptom::Crash(look) = &failing.symptom {
            return Ok((format!("{maker}: crash: {look}"), vec![format!("{former_tool}: crash: {look}")]));
        }
        let root = self.root(failing)?;
        let (class, Essence { shape, instruction }) = (&root.finding.class, essence(&root)?);
        let culprit = failing.culprit.as_deref().unwrap_or("the pipeline");
        let at = instruction.map(|family| format!(" at {family}")).unwrap_or_default();
        let latent = if failing.finding.latent { format!("{LATENT} ") } else { String::new() };
        let former_culprits = [culprit].into_iter().chain(failing.pass_class.as_deref());
        let former = former_culprits.map(|culprit| format!("{former_tool}: {culprit}: {class}: {shape}"));
        Ok((format!("{maker}: {culprit}{at}: {latent}{class}: {shape}"), former.collect()))
    }

    /// A reduced function may keep instructions only to keep its class, as a division that turns the wrong sign of a
    /// zero into a wrong infinity. This is the part of it that is wrong first.
    pub(crate) fn root(&self, reduced: &Failing) -> Result<Failing> {
        let (Some(case), Symptom::Wrong { stage, .. }) = (&reduced.case, &reduced.symptom) else {
            return Ok(reduced.clone());
        };
        let earlier = self.reducer(reduced).earlier_failure(case, stage)?;
        match earlier.map_or(Ok(None), |case| reduced.maker.confirm(&case))? {
            Some(earlier) if earlier.witness.is_some() && earlier.instructions() < reduced.instructions() => {
                self.root(&self.shrink(&reduced.becomes(earlier))?)
            }
            _ => Ok(reduced.clone()),
        }
    }
}

/// Reducing keeps the class of the first input, and the same wrong code may do worse on another.
fn at_its_worst(reduced: Failing) -> Result<Failing> {
    let Some(Case { function, .. }) = reduced.case.clone() else { return Ok(reduced) };
    let found = reduced.maker.confirm(&Case { input: crate::compiled::defined_input(&function), function })?;
    let found = found.filter(|found| found.finding.latent == reduced.finding.latent);
    let worse = found.filter(|found| found.witness.is_some() && gravity(found) < gravity(&reduced));
    Ok(worse.map(|worse| reduced.becomes(worse)).unwrap_or(reduced))
}

pub(crate) fn gravity(failing: &Failing) -> usize {
    classes().iter().position(|class| *class == failing.finding.class).unwrap_or(usize::MAX)
}

impl Group {
    /// The groups of these failures.
    pub fn collect(failures: impl IntoIterator<Item = Traced>) -> Vec<Group> {
        let mut by_cause = BTreeMap::<String, Group>::new();
        for Traced { failing, cause, former_causes, instructions } in failures {
            let empty = || Group { cause: cause.clone(), ..Group::default() };
            let group = by_cause.entry(cause.clone()).or_insert_with(empty);
            group.former_causes.extend(former_causes);
            group.origins.push(failing.origin.clone());
            group.members.push((failing, instructions));
        }
        for group in by_cause.values_mut() {
            group.members.sort_by_cached_key(|(failing, _)| {
                let size = failing.case.as_ref().map(|case| case.size());
                (failing.case.is_none(), failing.instructions(), gravity(failing), size)
            });
        }
        by_cause.into_values().collect()
    }
}
