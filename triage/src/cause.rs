//! Tells which failures have one cause.

use crate::bisect::combine_at_fault;
use crate::failing::compiled::Compilation;
use crate::reduce::Case;
use crate::shape::{ARGUMENTS, Essence, WITH_FLAGS, essence, shape};
use crate::{Failing, Maker, Triage};
use laneproof_campaign::{LATENT, Result, Symptom, Tool, classes};
use laneproof_interp::{Class, Value};
use laneproof_ir::{Lane, class};
use std::collections::{BTreeMap, BTreeSet};

const ANY_TARGET: &str = "any target";

/// A failure with its cause.
pub struct Traced {
    failing: Failing,
    cause: String,
    former_causes: Vec<String>,
    kinship: Kinship,
    /// How many instructions it came with.
    instructions: Option<usize>,
}

/// What may put a failure in a group with those of another cause.
#[derive(Default)]
struct Kinship {
    /// The build, the combiner, its rules at fault and the class. That tells causes apart exactly, but only in one build.
    rules: Option<(String, Vec<u32>)>,
    /// The cause that it would have if later code did not dress up what is wrong.
    plainer: Option<String>,
}

/// The failures of one cause.
#[derive(Default)]
pub struct Group {
    pub(crate) cause: String,
    /// What release 0.1.0 called it, which did not tell targets apart. Known lists hold the ids of those.
    pub(crate) former_causes: BTreeSet<String>,
    /// Those that members would have without the others.
    pub(crate) other_causes: BTreeSet<String>,
    pub(crate) origins: Vec<String>,
    /// Those of usual types, then the shortest and then the gravest first, each with the instructions that it came with.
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
        let mut kinship = Kinship::default();
        let (cause, former_causes) = match (&failing.maker, &failing.symptom) {
            (Maker::Compiler(compilation), _) => self.causes(&failing, compilation, &mut kinship)?,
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
        Ok(Traced { failing, cause, former_causes, kinship, instructions })
    }

    /// The cause of a compiler's failure, and its former causes. Ids are made of these words, so they must stay.
    fn causes(
        &self,
        failing: &Failing,
        compilation: &Compilation,
        kinship: &mut Kinship,
    ) -> Result<(String, Vec<String>)> {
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
        let of_stage = format!("{maker}: {culprit}{at}: {latent}{class}: {shape}");
        let Some(combine) = combine_at_fault(&root)? else { return Ok((of_stage, former.collect())) };
        let place = format!("{}: {maker}: {culprit}: {latent}{class}", compiler.version());
        // The opcodes of a CPU name their types, and so would tell one bug from itself.
        let names_types = compilation.isa().is_none_or(|isa| isa.facts().opcodes_name_types);
        let is_typeless = compiler.tool() == Tool::Opt || !combine.rules.is_empty() || !names_types;
        // What a combine makes says more of it than the operations around it. What it only drops does not.
        let what = match &combine.change {
            _ if !is_typeless => shape.clone(),
            change if change.made.is_empty() => format!("{change}: {shape}"),
            change => change.to_string() + if shape.ends_with(WITH_FLAGS) { WITH_FLAGS } else { "" },
        };
        let of_combine = |class: &str| format!("{maker}: a combine of {culprit}: {latent}{class}: {what}");
        kinship.rules = (!combine.rules.is_empty()).then_some((place, combine.rules));
        kinship.plainer = if shape == ARGUMENTS {
            // The step only lays bare an argument that arrives wrong.
            Some(of_stage)
        } else {
            // A minimum makes another number of a NaN that should have been quiet.
            (class == Class::WrongValue.name() && takes_a_signaling_nan(&root))
                .then(|| of_combine(Class::NanBits.name()))
        };
        Ok((of_combine(class), former.collect()))
    }

    /// A reduced function may keep instructions only to keep its class, as a division that turns the wrong sign of a
    /// zero into a wrong infinity. This is the part of it that is wrong first.
    pub(crate) fn root(&self, reduced: &Failing) -> Result<Failing> {
        let (Some(case), Symptom::Wrong { stage, .. }) = (&reduced.case, &reduced.symptom) else {
            return Ok(reduced.clone());
        };
        let earlier = self.reducer(reduced, &reduced.impatient_maker()).earlier_failure(case, stage)?;
        match earlier.map_or(Ok(None), |case| reduced.maker.confirm(&case))? {
            Some(earlier) if earlier.witness.is_some() && earlier.instructions() < reduced.instructions() => {
                self.root(&self.shrink(&reduced.becomes(earlier))?)
            }
            _ => Ok(reduced.clone()),
        }
    }
}

fn takes_a_signaling_nan(failing: &Failing) -> bool {
    let Some(Case { function, input }) = &failing.case else { return false };
    let types = function.params.iter().flat_map(|param| param.ty.lane_types());
    types.zip(input.args.iter().flatten()).any(|(ty, value)| match (ty.format(), value) {
        (Some(format), Value::Lane(Lane::Bits(bits))) => format.classify(bits.low_word()) & class::SIGNALING_NAN != 0,
        _ => false,
    })
}

/// Reducing keeps the class of the first input, and the same wrong code may do worse on another.
fn at_its_worst(reduced: Failing) -> Result<Failing> {
    let Some(Case { function, .. }) = reduced.case.clone() else { return Ok(reduced) };
    // Another search of a loop takes all the time that it is given, and a wrong value is bad enough.
    let is_grave = matches!(reduced.symptom, Symptom::Wrong { class: Some(class), .. } if class <= Class::WrongValue);
    if is_grave && !function.loops().is_empty() {
        return Ok(reduced);
    }
    let found = reduced.maker.confirm(&Case { input: crate::failing::compiled::defined_input(&function), function })?;
    let found = found.filter(|found| found.finding.latent == reduced.finding.latent);
    let worse = found.filter(|found| found.witness.is_some() && gravity(found) < gravity(&reduced));
    Ok(worse.map(|worse| reduced.becomes(worse)).unwrap_or(reduced))
}

pub(crate) fn gravity(failing: &Failing) -> usize {
    classes().iter().position(|class| *class == failing.finding.class).unwrap_or(usize::MAX)
}

/// One cause for all that the same rules made, and another for other rules. The numbers of rules change from build to
/// build, so a cause has them only where two would be the same.
fn names_by_rule(failures: &[Traced]) -> BTreeMap<(String, Vec<u32>), String> {
    let mut names = BTreeMap::<_, String>::new();
    for (rules, cause) in failures.iter().filter_map(|it| Some((it.kinship.rules.clone()?, &it.cause))) {
        let name = names.entry(rules).or_insert(cause.clone());
        *name = cause.min(name).clone();
    }
    let mut taken = BTreeSet::new();
    for ((place, rules), name) in &mut names {
        if !taken.insert((place, name.clone())) {
            *name += &format!(": rules {rules:?}");
        }
    }
    names
}

/// The causes whose failures all have one plainer cause, if another failure has that too. Rules need no such guess.
fn plainer_causes(failures: &[Traced]) -> BTreeMap<String, String> {
    let plainer = |failure: &Traced| {
        let plainer = failure.kinship.plainer.as_ref()?;
        let mut alike = failures.iter().filter(|other| other.cause == failure.cause);
        let is_shared = alike.all(|other| other.kinship.plainer.as_ref() == Some(plainer));
        let is_met = failures.iter().any(|other| other.cause == *plainer && other.kinship.rules.is_none());
        (is_shared && is_met).then(|| (failure.cause.clone(), plainer.clone()))
    };
    failures.iter().filter_map(plainer).collect()
}

impl Group {
    /// The groups of these failures.
    pub fn collect(failures: impl IntoIterator<Item = Traced>) -> Vec<Group> {
        let mut by_cause = BTreeMap::<String, Group>::new();
        let failures = Vec::from_iter(failures);
        let (names, plainer) = (names_by_rule(&failures), plainer_causes(&failures));
        for Traced { failing, cause, former_causes, kinship, instructions } in failures {
            let name = kinship.rules.map_or(plainer.get(&cause).unwrap_or(&cause), |rules| &names[&rules]).clone();
            let empty = || Group { cause: name.clone(), ..Group::default() };
            let group = by_cause.entry(name.clone()).or_insert_with(empty);
            group.other_causes.extend((!name.starts_with(&cause)).then_some(cause));
            group.former_causes.extend(former_causes);
            group.origins.push(failing.origin.clone());
            group.members.push((failing, instructions));
        }
        for group in by_cause.values_mut() {
            group.members.sort_by_cached_key(|(failing, _)| {
                let size = failing.case.as_ref().map(|case| case.size());
                (failing.case.is_none(), failing.oddity(), failing.instructions(), gravity(failing), size)
            });
        }
        by_cause.into_values().collect()
    }
}
