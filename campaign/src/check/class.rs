//! Sorts failures, so that one frequent bug does not drown the rest.

use super::{Step, Verdict};
use crate::finding::CRASH;
use laneproof_interp::{Class, Place, Value};
use laneproof_ir::{Function, Inst, Lane, Lanes, Op, Operand, class};

/// The classes of findings, the gravest first.
pub fn classes() -> Vec<&'static str> {
    [CRASH].into_iter().chain(Class::ALL.map(Class::name)).collect()
}

/// What a failure has in common with others of the same cause, as far as that shows before it is reduced.
pub(super) fn look(step: &Step, function: Option<&Function>) -> String {
    let failure = match &step.verdict {
        Verdict::Refuted(failure) => failure,
        Verdict::Crashed(crash) => return crash.look(),
        _ => return String::new(),
    };
    let maker =
        function.and_then(|function| maker(function, failure.place.as_ref())).map_or("a move", |inst| inst.op.name());
    let lanes =
        failure.before.params.iter().flat_map(|param| param.ty.lane_types()).zip(failure.input.args.iter().flatten());
    let float_classes = lanes.filter_map(|(ty, value)| match value {
        Value::Lane(Lane::Bits(bits)) => Some(ty.format()?.classify(bits.low_word())),
        _ => None,
    });
    let present = float_classes.fold(0, |all, class| all | class);
    let rare =
        [(class::SIGNALING_NAN, "a signaling NaN"), (class::QUIET_NAN, "a NaN"), (class::DENORMAL, "a denormal")];
    let trigger = rare.iter().find(|(class, _)| present & class != 0).map_or("numbers", |(_, name)| name);
    format!("{}: {maker} on {trigger}", step.stage)
}

/// The last instruction on the way to the wrong place that does more than move bits.
fn maker<'f>(function: &'f Function, place: Option<&Place>) -> Option<&'f Inst> {
    let Some(Place::Lane { output, .. }) = place else {
        return function.body.iter().rev().find(|inst| inst.op.writes_memory() || inst.op.reads_memory());
    };
    let mut reached = vec![false; function.body.len()];
    let reach = |reached: &mut [bool], operand: &Operand| {
        if let Operand::Inst(index) = operand {
            reached[*index] = true;
        }
    };
    reach(&mut reached, &function.results.get(*output)?.value);
    for (index, inst) in function.body.iter().enumerate().rev() {
        match inst.op {
            _ if !reached[index] => {}
            op if op.lanes() == Lanes::Moved || matches!(op, Op::Bitcast | Op::Freeze | Op::Copy) => {
                inst.args.iter().for_each(|arg| reach(&mut reached, arg));
            }
            _ => return Some(inst),
        }
    }
    None
}

impl crate::Crash {
    pub(crate) fn look(&self) -> String {
        format!("{}: {}", self.pass.as_deref().unwrap_or("no pass"), gist(&self.summary))
    }
}

/// A crash's message without its numbers and operands, which differ from one function to the next.
fn gist(summary: &str) -> String {
    let (message, node) = summary.split_once(" = ").unwrap_or((summary, ""));
    let opcode =
        node.split([' ', '<']).find(|word| word.contains('_') || word.len() > 4).filter(|word| !word.starts_with("0x"));
    let words = message
        .split(' ')
        .take_while(|word| !word.starts_with("(in"))
        .filter(|word| !word.contains(|c: char| c.is_ascii_digit()));
    words.take(16).chain(opcode).collect::<Vec<_>>().join(" ")
}
