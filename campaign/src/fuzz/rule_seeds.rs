//! Rules as seeds: what is compiled is their left sides, so that the compiler's own version of each is checked.

use laneproof_generator::{Random, Settings, for_compiler};
use laneproof_ir::rule::{Instance, Rule};
use laneproof_ir::{FpMode, Function, Target, Type};

/// A rule, with the instances and modes in which it applies on the compiler's target.
pub(super) struct RuleSeed {
    pub text: String,
    target: Option<&'static Target>,
    /// For each instance the default mode comes first, if the rule applies in it.
    cases: Vec<(Instance, Vec<FpMode>)>,
}

/// Whether back ends have registers for its lanes, so that it is still the same operation when the combine runs.
fn is_usual(instance: &Instance) -> bool {
    instance.inputs().any(|(_, ty)| ty.width() >= 32) && instance.inputs().all(|(_, ty): (_, Type)| ty.width() != 4)
}

impl RuleSeed {
    /// `None` if the rule does not apply there.
    pub fn new(rule: &Rule, target: Option<&'static Target>) -> Option<RuleSeed> {
        let case = |instance: &Instance| {
            let mut modes = target.map_or(vec![FpMode::default()], |target| target.modes_for(instance.formats()));
            // No attribute of LLVM's asks for the default NaN.
            modes.retain(|mode| !mode.default_nan && instance.build(target, *mode).is_some());
            (!modes.is_empty() && (target.is_some() || !instance.needs_target())).then(|| (instance.clone(), modes))
        };
        let cases: Vec<_> = rule.instances().iter().filter_map(case).collect();
        (!cases.is_empty()).then(|| RuleSeed { text: rule.to_string(), target, cases })
    }

    pub fn draw(&self, settings: &Settings, random: &mut Random) -> Option<Function> {
        let usual = random.choose(self.cases.iter().filter(|(instance, _)| is_usual(instance)));
        let (instance, modes) = usual.filter(|_| !random.one_in(8)).unwrap_or_else(|| random.pick(&self.cases));
        let mode = if random.one_in(4) { *random.pick(modes) } else { modes[0] };
        for_compiler(&instance.build(self.target, mode)?, settings, random)
    }
}
