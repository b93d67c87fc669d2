//! The calls that are running, each with what its function and its call site promise together.

use super::Memory;
use super::scopes::Scopes;
use crate::eval::{Binding, Sym};
use crate::world::{Kind, NOWHERE, Root, origin_of};
use laneproof_ir::{Access, Attrs, Contract, Effects, Function, Inst, MemoryClaim, Op};
use rustc_hash::FxHashSet;

/// One call of a function whose body is run.
#[derive(Clone, Default)]
pub(super) struct Frame {
    pub name: String,
    pub effects: Effects,
    /// What it and the other calls around it promise, apart from the outermost.
    bound: Effects,
    /// The number of each pointer parameter, the root of one of its lanes, and its attributes.
    pub params: Vec<(usize, usize, Attrs)>,
    /// Some argument has no one root, so it is not known which accesses are based on it.
    pub has_lost_track: bool,
    pub first_access: usize,
    pub first_passing: usize,
    pub first_site: usize,
    /// The stack objects that were there before it.
    pub stack: FxHashSet<usize>,
    /// The roots of its `byval` parameters.
    copies: Vec<usize>,
    /// The objects of its callers that `tail` says it does not touch.
    pub out_of_reach: Vec<usize>,
    pub scopes: Scopes,
    returns_dereferenceable: bool,
    /// Its call is in a parallel access group.
    pub is_parallel: bool,
}

fn has_promises(attrs: &Attrs) -> bool {
    attrs.noalias || attrs.access != Access::default() || attrs.dead_on_return || attrs.dead_on_unwind
}

impl Memory<'_> {
    /// Starts a call of `function`, which is the outermost if it has no `site`. Each pointer argument of a callee that
    /// promises something gets a root of its own.
    pub fn enter(&self, function: &Function, params: &mut [Binding], site: Option<&Inst>) {
        let (g, roots, own) = (self.g, &self.world.roots, Contract::of_definition(function));
        let mut frame = Frame {
            name: function.name.clone(),
            returns_dereferenceable: function.result_attrs.dereferenceable > 0,
            first_access: self.past.borrow().len(),
            first_passing: self.passings.borrow().len(),
            first_site: self.sites.borrow().len(),
            ..Frame::default()
        };
        let contract = match site {
            Some(site) => self.enter_from(site, function, own, &mut frame),
            None => own,
        };
        frame.effects = contract.effects;
        for (index, (attrs, binding)) in contract.params.iter().zip(params).enumerate() {
            let is_tracked = site.is_none() || has_promises(attrs) || frame.effects.arguments != frame.effects.other;
            let lanes = binding.lanes.iter_mut().zip(function.params[index].ty.lane_types());
            for (lane, _) in lanes.filter(|(_, ty)| ty.is_pointer()) {
                let known = g.as_word(lane.origin).map(|root| root as usize);
                frame.copies.extend(known.filter(|_| function.params[index].attrs.byval.is_some()));
                match known.filter(|root| roots.get(*root).has_bounds()) {
                    _ if !is_tracked => {}
                    Some(root) if site.is_none() => {
                        self.expect_initializing(index, root, &attrs.initializes);
                        frame.params.push((index, root, attrs.clone()));
                    }
                    Some(root) => {
                        let own = roots.add(Root { parent: Some(root), ..roots.get(root) });
                        lane.origin = origin_of(g, own);
                        frame.params.push((index, own, attrs.clone()));
                    }
                    None if known == Some(NOWHERE) => {}
                    None => {
                        frame.has_lost_track = true;
                        if let Some(promises) = site_promises(site, index) {
                            self.breach(LOST_TRACK, &promises, self.state.is_reached());
                        }
                    }
                }
            }
        }
        self.frames.borrow_mut().push(frame);
    }

    /// Binds `frame` to what its call site and its callers promise. Returns the promises of site and function together.
    fn enter_from(&self, site: &Inst, function: &Function, own: Contract, frame: &mut Frame) -> Contract {
        let (said, is_reached) = (Contract::of_call(site), self.state.is_reached());
        let mut unchecked = said.clone();
        for attrs in &mut unchecked.params {
            (attrs.access, attrs.noalias, attrs.dead_on_return, attrs.dead_on_unwind) = Default::default();
            attrs.inert.retain(|word| word != "nofree" || function.body.iter().any(|inst| inst.op == Op::Call));
        }
        if let Some(promise) = unchecked.promise_beyond(&own) {
            let whose = format!("{promise} @{}", function.name);
            self.breach("what a call promises beyond the definition of its callee", &whose, is_reached);
        }
        let mut contract = own.and(&said);
        let copied = contract.params.iter_mut().zip(&function.params);
        copied.for_each(|(attrs, param)| attrs.byval.clone_from(&param.attrs.byval));
        self.note_typed_call(site);
        frame.stack = self.open_stack_objects();
        frame.out_of_reach = self.out_of_reach(site);
        frame.scopes = self.scopes_of_call(site);
        frame.is_parallel = self.is_parallel(site);
        frame.bound = self.bound().and(contract.effects);
        // A cycle through unknown callees is a matter for the check of the function itself.
        frame.bound.never_recurses = false;
        let frames = self.frames.borrow();
        let cycle = frames.iter().skip_while(|outer| outer.name != function.name);
        let promised = cycle.clone().any(|outer| outer.effects.never_recurses) || contract.effects.never_recurses;
        if promised && cycle.count() > 0 {
            self.breach("what follows from a broken `norecurse`", "", is_reached);
        }
        contract
    }

    /// Ends the innermost call, and holds it to its promises. An error says that there are too many accesses for that.
    pub fn leave(&self, results: &[Sym], returns: bool) -> Result<(), ()> {
        let is_outermost = self.frames.borrow().len() == 1;
        // What the outermost function promises still counts when the two sides are compared.
        let frame = if is_outermost { self.frames.borrow().first().cloned() } else { self.frames.borrow_mut().pop() };
        let frame = frame.expect("a call was entered");
        self.forbid_accesses(&frame);
        for lane in results.iter().filter(|_| frame.returns_dereferenceable) {
            let (g, roots) = (self.g, &self.world.roots);
            let is_own = |root| roots.kind(root) == Kind::Stack && !frame.stack.contains(&roots.eldest(root));
            let dangles = g.and(self.state.is_reached(), roots.ask(g, lane.origin, |root| g.truth(is_own(root))));
            self.breach("whether a returned stack object is dereferenceable", "", dangles);
        }
        let restricted: Vec<usize> =
            frame.params.iter().filter(|it| it.2.noalias || it.2.byval.is_some()).map(|it| it.1).collect();
        self.keep_apart(frame.first_access, &restricted, is_outermost).ok_or(())?;
        if is_outermost {
            self.check_passings(&frame);
            frame.params.iter().for_each(|(index, root, attrs)| self.check_captures(*index, *root, attrs, results));
            self.check_initialized(returns);
            self.keep_types_from_errno();
        } else {
            self.world.distrust(self.g.and(self.state.is_reached(), self.g.truth(frame.has_lost_track)), LOST_TRACK);
            self.note_restrictions(&frame, &restricted);
            self.check_callee(&frame);
        }
        Ok(())
    }

    /// What the calls that are running promise, apart from the outermost.
    pub fn bound(&self) -> Effects {
        self.frames.borrow().last().map(|frame| frame.bound).unwrap_or_default()
    }

    pub fn is_parallel(&self, inst: &Inst) -> bool {
        inst.claims.iter().any(|claim| matches!(claim, MemoryClaim::Parallel(_)))
            || self.frames.borrow().last().is_some_and(|frame| frame.is_parallel)
    }

    /// The objects that `call` is promised not to touch, by its `tail` or by that of a call around it.
    pub fn out_of_reach(&self, call: &Inst) -> Vec<usize> {
        let frames = self.frames.borrow();
        let Some(frame) = frames.last() else { return Vec::new() };
        let mut roots = frame.out_of_reach.clone();
        if call.call.as_ref().is_some_and(|site| site.is_tail) {
            roots.extend(self.open_stack_objects().difference(&frame.stack).chain(&frame.copies));
            roots.sort_unstable();
        }
        roots
    }

    pub(super) fn outermost_has(&self, root: usize, test: impl Fn(usize, &Attrs) -> bool) -> bool {
        let frames = self.frames.borrow();
        let mut params = frames.first().into_iter().flat_map(|frame| &frame.params);
        params.any(|(index, own, attrs)| *own == root && test(*index, attrs))
    }
}

const LOST_TRACK: &str = "what a callee promises of a pointer that may be based on several";

/// What a call says of one argument. The definition's own promises are checked with the definition.
fn site_promises(site: Option<&Inst>, index: usize) -> Option<String> {
    let (site, attrs) = site.and_then(|site| Some((site, site.arg_attrs.get(index).filter(|it| has_promises(it))?)))?;
    Some(format!("{:?} {index} {:?}", site.symbol, (attrs.noalias, attrs.access, attrs.dead_on_return)))
}
