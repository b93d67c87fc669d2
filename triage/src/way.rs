//! The way that a whole function takes on the failing input.

use crate::Witness;
use laneproof_interp::{Input, Oracle, Outcome, Run, run};
use laneproof_ir::{Dialect, Function};

/// How many objects or events are named.
const MOST_LINES: usize = 32;

/// Captions and texts: the path and the events of each side, the iteration that goes wrong, and the objects. Nothing
/// for straight-line code, whose input says it all.
pub(crate) fn facts(sides: &[(&Function, &Run)], input: &Input, iteration: Option<u32>) -> Vec<(&'static str, String)> {
    if sides.iter().all(|(function, _)| function.is_straight_line()) {
        return Vec::new();
    }
    let lines = |lines: &mut dyn Iterator<Item = String>| lines.take(MOST_LINES).collect::<Vec<_>>().join("\n");
    let mut facts = Vec::new();
    for ((function, run), [path, events]) in sides.iter().zip([["Path", "Events"], ["Path after", "Events after"]]) {
        facts.extend((!function.blocks.is_empty()).then(|| (path, run.path_text(function))));
        let mut happened = run.events.iter().map(|event| {
            let operands: Vec<&str> = event.operands.iter().map(|lane| lane.text.as_str()).collect();
            format!("{} ({})", event.what, operands.join(", "))
        });
        facts.push((events, lines(&mut happened)));
    }
    facts.extend(iteration.map(|iteration| ("Iteration", iteration.to_string())));
    let mut objects = input.objects.iter().enumerate().map(|(index, object)| {
        format!("@{}: {} bytes at {:#x}", input.object_name(index), object.size, object.address)
    });
    facts.push(("Objects", lines(&mut objects)));
    facts.retain(|(_, text)| !text.is_empty());
    facts
}

impl Witness {
    pub(crate) fn way(&self) -> Vec<(&'static str, String)> {
        let Some(before) = self.run_before() else { return Vec::new() };
        let after = self.after.as_ref().filter(|after| after.dialect != Dialect::Machine || !after.blocks.is_empty());
        let after = after.and_then(|after| Some((after, run(after, &self.input, &self.options).ok()?)));
        let sides = [(&self.before, &before)].into_iter().chain(after.as_ref().map(|(after, run)| (*after, run)));
        facts(&Vec::from_iter(sides), &self.input, self.iteration())
    }

    fn iteration(&self) -> Option<u32> {
        let after = self.after.as_ref().filter(|_| !self.before.blocks.is_empty())?;
        match Oracle::new(&self.before, after, &self.options).ok()?.check(std::slice::from_ref(&self.input)).pop()? {
            Outcome::Fails(mismatch) => mismatch.iteration,
            Outcome::Holds | Outcome::Vacuous | Outcome::Undecided => None,
        }
    }
}
