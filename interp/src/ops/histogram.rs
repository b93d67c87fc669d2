//! Updates of what each of some pointers leads to.

use super::access::{load, store, touch, usable};
use super::integer;
use crate::Contested;
use crate::eval::{Sharing, Step, Sym};
use crate::memory::Extent;
use laneproof_ir::Result;
use laneproof_ir::family::{Histogram, Integer};
use laneproof_term::Rewrites;

pub(super) fn update(step: &Step, op: Histogram, args: &[Vec<Sym>]) -> Result<()> {
    let (g, machine, ty) = (step.g, step.machine, step.type_of(1));
    if !ty.width().is_multiple_of(8) {
        return Err(machine.unsupported(format!("a histogram of {ty}, which fills no whole bytes")));
    }
    let op = match op {
        Histogram::HistogramAdd => Integer::Add,
        Histogram::HistogramUAddSat => Integer::UAddSat,
        Histogram::HistogramUMin => Integer::UMin,
        Histogram::HistogramUMax => Integer::UMax,
    };
    let (on_lanes, mut pins) = (Step { to: ty.element().expect("it is an integer"), ..*step }, Rewrites::default());
    for (pointer, switch) in args[0].iter().zip(&args[2]) {
        let [on, poison] =
            [switch.bits, switch.poison].map(|term| machine.choices.frozen(Sym::plain(term), &mut pins).bits);
        if poison != laneproof_term::Term::FALSE && machine.reads_otherwise(Contested::PoisonMask) {
            machine.state.hazard(poison, "a mask lane is poison");
        }
        let on = g.or(on, poison);
        if on == laneproof_term::Term::FALSE {
            continue;
        }
        let place = usable(step, *pointer, 0, on, 1);
        let [read, write] =
            [false, true].map(|writes| touch(step, place, Extent::Bytes((ty.width() / 8).into()), on, writes));
        [&read, &write].into_iter().for_each(|touch| machine.memory.touch(touch.clone()));
        let new = integer::lane(&on_lanes, op, &[load(step, &read, ty).0[0], args[1][0]]);
        store(step, &write, ty, &[new.poisoned(g, poison)], Sharing::AmongLanes);
    }
    Ok(())
}
