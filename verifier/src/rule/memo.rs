//! Remembers answers by their formula. Most of a rule's targets and modes give it the very same one.

use crate::prepare::canonical;
use crate::{Budget, Reason, Report, Verdict, verify};
use laneproof_interp::engine::{Inputs, Problem, Stance};
use laneproof_interp::{Contested, Options};
use laneproof_ir::{Constant, Function, Inst, Op, Type};
use laneproof_term::{Prim, limit};
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// A larger formula is not remembered, which bounds the memory for each case.
const MOST_TERMS: usize = 100_000;

#[derive(PartialEq, Eq, Hash)]
struct Key {
    formula: Vec<(Prim, u32, [u32; 3])>,
    /// With these the notes are the same too.
    contested: Vec<&'static str>,
    undef_input: bool,
}

#[derive(Default)]
pub(crate) struct Memo {
    /// By instance, since its flags and its uses of parameters count as well.
    proofs: RefCell<FxHashMap<(String, Key), Report>>,
    definable: RefCell<FxHashMap<Key, bool>>,
}

fn key(before: &Function, after: &Function, options: &Options, budget: &Budget) -> Option<Key> {
    // A formula is for one length of vectors, and targets allow different ones.
    options.target.filter(|_| options.shortcuts && !before.depends_on_vscale() && !after.depends_on_vscale())?;
    let build = || {
        let problem = Problem::new(before, after, options, Stance::ForProof, Inputs::All).ok()?;
        let g = &problem.graph;
        let formula = canonical(g, problem.claim(&problem.whole(), &problem.excuses));
        // A wide constant has a meaning only in its own graph.
        let is_portable =
            formula.len() <= MOST_TERMS && !formula.iter().any(|(prim, ..)| matches!(prim, Prim::Wide(_)));
        let contested = problem.contested().into_iter().map(Contested::name).collect();
        is_portable.then_some(Key { formula, contested, undef_input: options.undef_input })
    };
    // A fault is for `verify` to report.
    catch_unwind(AssertUnwindSafe(|| limit::until(budget.deadline(), build).ok()?)).ok().flatten()
}

pub(crate) fn assume(truth: bool) -> Inst {
    Inst::new(Op::Assume, Type::Void, vec![Constant::int(Type::BOOL, truth.into()).into()])
}

impl Memo {
    pub fn verify(
        &self,
        label: &str,
        before: &Function,
        after: &Function,
        options: &Options,
        budget: &Budget,
    ) -> Report {
        let key = key(before, after, options, budget).map(|key| (label.to_owned(), key));
        if let Some(known) = key.as_ref().and_then(|key| self.proofs.borrow().get(key).cloned()) {
            return known;
        }
        let report = verify(before, after, options, budget);
        if let (Some(key), Verdict::Proved) = (key, &report.verdict) {
            self.proofs.borrow_mut().insert(key, report.clone());
        }
        report
    }

    /// Whether a function without results has an input on which it has no undefined behaviour.
    pub fn can_be_defined(&self, function: &Function, options: &Options, budget: &Budget) -> Result<bool, Reason> {
        let mut never = function.clone();
        never.body = vec![assume(false)];
        let key = key(function, &never, options, budget);
        if let Some(known) = key.as_ref().and_then(|key| self.definable.borrow().get(key).copied()) {
            return Ok(known);
        }
        let answer = match verify(function, &never, options, budget).verdict {
            Verdict::Proved => false,
            Verdict::Refuted(_) => true,
            Verdict::Tested(coverage) => return Err(Reason::open_question(coverage.to_string())),
            Verdict::Unknown(reason) => return Err(reason),
            Verdict::Unsupported(error) => return Err(Reason::open_question(error.message)),
        };
        self.definable.borrow_mut().extend(key.map(|key| (key, answer)));
        Ok(answer)
    }
}
