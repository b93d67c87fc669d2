//! A pair of `@src` and `@tgt` whose maker is not at hand. It can be checked and reported, but not reduced.

use crate::failing::combines::fired;
use crate::{Failing, Maker, Note, Triage, Witness};
use laneproof_campaign::{Finding, Symptom};
use laneproof_interp::{Input, explain};
use laneproof_ir::{Function, Target, ll};
use laneproof_search::pair_text;
use laneproof_verifier::{self as verifier, Verdict};

impl Triage {
    /// How `after` fails to refine `before`, or why that stays open. `stated` is what the file says of the pair.
    pub(crate) fn check_pair(
        &self,
        [before, after]: [&Function; 2],
        target: Option<&'static Target>,
        stated: &Finding,
    ) -> Result<Option<Failing>, String> {
        let mut options = self.settings.options.clone();
        options.target = target;
        let hint = Input::from_arguments(before, &stated.input).ok();
        let found = match hint.and_then(|hint| explain(before, after, &hint, &options).ok()?) {
            Some(found) => found,
            None => match verifier::verify(before, after, &options, &self.settings.budget).verdict {
                Verdict::Proved | Verdict::Tested(_) => return Ok(None),
                Verdict::Refuted(found) => *found,
                Verdict::Unknown(reason) => return Err(format!("unknown: {reason}")),
                Verdict::Unsupported(error) => return Err(format!("unsupported: {}", error.message)),
            },
        };
        let (fired, mismatch) = (fired(stated), &found.mismatch);
        let stage = match fired[..] {
            [only] => only.into(),
            _ => stated.stage.clone(),
        };
        let comments: String = fired.iter().map(|name| format!("; fired: {name}\n")).collect();
        let mut finding = Finding::of(comments + &pair_text(before, after, target));
        finding.set_counterexample(&found, before);
        finding.target = target.map(|target| target.name).unwrap_or_default().into();
        finding.look = if stage.is_empty() { fired.join(", ") } else { stage.clone() };
        (finding.stage, finding.details) = (stage, found.to_string());
        let witness = Witness {
            before: before.clone(),
            after: Some(after.clone()),
            output: ll::print(&[after], ll::NEWEST_RELEASE),
            input: found.input.clone(),
            place: Some(mismatch.place.clone()),
            options,
        };
        Ok(Some(Failing {
            name: before.name.clone(),
            origin: String::new(),
            notes: vec![Note::MakerAbsent],
            culprit: Some(finding.stage.clone()).filter(|rule| !rule.is_empty()),
            pass_class: None,
            maker: Maker::Absent,
            symptom: Symptom::Wrong { stage: String::new(), class: Some(mismatch.class) },
            case: None,
            witness: Some(witness),
            finding,
        }))
    }
}
