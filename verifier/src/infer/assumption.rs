//! The amendments that have a name.

use crate::{Budget, Case, RuleOutcome, RuleReport, RuleVerifier, Verdict};
use laneproof_interp::Options;
use laneproof_ir::rule::{Amendment, Instance, Rule};
use laneproof_ir::{Flags, Target};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Assumption {
    /// The flag is on every floating-point instruction of the before side.
    Nsz,
    Nnan,
    /// No input is a signaling NaN, or an undef that could be read as one.
    NoSignalingNans,
    NoPoison,
    NoUndef,
    LittleEndian,
    DenormalsOn,
}

impl Assumption {
    pub const ALL: &[Assumption] = {
        use Assumption::*;
        &[Nsz, Nnan, NoSignalingNans, NoPoison, NoUndef, LittleEndian, DenormalsOn]
    };

    pub fn name(self) -> &'static str {
        ["nsz", "nnan", "no signaling NaNs", "no poison", "no undef", "little-endian", "denormals on"][self as usize]
    }

    /// For a refutation that was found with these options, each assumption under which alone every case is proved.
    pub fn that_rescue(rule: &Rule, report: &RuleReport, options: &Options, budget: &Budget) -> Vec<Assumption> {
        let (Verdict::Refuted(_), Some(failed)) = (&report.verdict, report.case) else { return Vec::new() };
        let rescues = |assumption: &Assumption| {
            let Some((amendment, options)) = assumption.stated(failed.instance, options) else { return false };
            let Ok(amended) = rule.amended(&amendment) else { return false };
            // An instance of other types than the amendment's must hold without it.
            let with_it = |case: &Case<'_>| amended.instances().iter().find(|it| it.label() == case.instance.label());
            // The case that failed is the likeliest to fail again.
            let cases = [&failed].into_iter().chain(&report.cases);
            let cases = Vec::from_iter(cases.map(|it| Case { instance: with_it(it).unwrap_or(it.instance), ..*it }));
            let outcome = RuleVerifier::new(&amended).prove(&cases, &options, budget);
            matches!(outcome, RuleOutcome::Checked(RuleReport { verdict: Verdict::Proved, .. }))
        };
        Assumption::ALL.iter().copied().filter(rescues).collect()
    }

    /// What it changes in the rule and in the options; `None` if that is nothing.
    fn stated(self, instance: &Instance, options: &Options) -> Option<(Amendment, Options)> {
        let (mut amendment, mut options) = (Amendment::default(), options.clone());
        let ask = |predicate: &str, count: usize| {
            let floats = instance.types().take(count).filter(|(_, ty)| ty.format().is_some());
            floats.map(|(name, _)| format!("{predicate}({name})")).collect()
        };
        let mut is_new = false;
        match self {
            Assumption::Nsz | Assumption::Nnan => {
                let flag = if self == Assumption::Nsz { Flags::NSZ } else { Flags::NNAN };
                let takers = instance.missing_flags().filter(|(_, missing)| missing.contains(flag));
                amendment.flags = takers.map(|(name, _)| (name.into(), flag)).collect();
            }
            Assumption::NoSignalingNans => amendment.conditions = ask("isKnownNeverSNaN", instance.inputs().count()),
            Assumption::DenormalsOn if options.target.is_none() => {}
            Assumption::DenormalsOn => amendment.conditions = ask("denormalsKept", usize::MAX),
            Assumption::NoPoison => is_new = std::mem::take(&mut options.poison_input),
            Assumption::NoUndef => is_new = std::mem::take(&mut options.undef_input),
            Assumption::LittleEndian => {
                options.target = Some(Target::parse(options.target?.name.strip_suffix("_be")?).ok()?);
                is_new = true;
            }
        }
        (is_new || amendment != Amendment::default()).then_some((amendment, options))
    }
}
