//! The calls whose bodies are not run, each with all that is promised of it.

use super::frames::Frame;
use super::{Memory, Past, Sight};
use crate::eval::Side;
use crate::world::{Kind, origin_of};
use laneproof_ir::{Aliasing, Contract, Effects, Inst, Type};
use laneproof_term::Term;
use std::cell::Ref;
use std::ops::Range;
use std::sync::Arc;

pub struct Site {
    /// The same for each run of one instruction.
    pub instruction: *const Inst,
    pub callee: Option<Arc<str>>,
    pub is_event: bool,
    /// Its callee's body is run after all, and it stands only for its `!tbaa`.
    pub is_run: bool,
    pub guard: Term,
    pub contract: Contract,
    /// What holds of any call of its callee, whatever the after side says.
    pub of_any_call: Contract,
    /// Its result type, and the number of its fixed parameters if more may follow.
    pub form: (Type, Option<usize>),
    /// What the calls around it promise, apart from the outermost.
    pub bound: Effects,
    /// LLVM knows more of its callee than the declaration says, and may act on that here.
    pub is_builtin: bool,
    pub is_recognised: bool,
    /// When `tail` is all that keeps it from a stack object.
    pub hides_stack: Term,
    pub aliasing: Option<Arc<Aliasing>>,
    pub is_parallel: bool,
    /// What it may touch.
    pub sight: Option<Sight>,
    /// How many accesses came before it.
    pub accesses: usize,
}

/// A callee's `noalias` parameter, with the accesses and the sites of that call.
pub(super) struct Restriction {
    root: usize,
    has_escaped: bool,
    accesses: Range<usize>,
    sites: Range<usize>,
}

impl Memory<'_> {
    /// A site for `call`, which is made now, that promises only what its metadata does.
    pub fn site(&self, call: &Inst) -> Site {
        Site {
            instruction: call,
            callee: call.symbol.clone(),
            is_event: false,
            is_run: false,
            guard: self.state.is_reached(),
            contract: Contract::default(),
            of_any_call: Contract::default(),
            form: (call.ty.clone(), call.call.as_ref().and_then(|site| site.fixed_params)),
            bound: self.bound(),
            is_builtin: false,
            is_recognised: false,
            hides_stack: Term::FALSE,
            aliasing: self.in_current_scopes(call.aliasing.as_ref()),
            is_parallel: self.is_parallel(call),
            sight: None,
            accesses: self.past.borrow().len(),
        }
    }

    /// Returns its number.
    pub fn note_site(&self, site: Site) -> usize {
        self.sites.borrow_mut().push(site);
        self.sites.borrow().len() - 1
    }

    /// The accesses of a callee that is run have the scopes of its call, but keep their own types.
    pub(super) fn note_typed_call(&self, call: &Inst) {
        if let Some(tag) = call.aliasing.as_ref().and_then(|it| it.tag.clone()) {
            let aliasing = Some(Arc::new(Aliasing { tag: Some(tag), ..Aliasing::default() }));
            self.note_site(Site {
                aliasing,
                is_run: true,
                bound: Effects::default(),
                is_parallel: false,
                ..self.site(call)
            });
        }
    }

    pub fn sites(&self) -> Ref<'_, Vec<Site>> {
        self.sites.borrow()
    }

    pub(super) fn may_unwind_since(&self, first: usize) -> Term {
        let sites = self.sites.borrow();
        self.g.any(
            sites[first..].iter().filter(|it| it.is_event && !it.contract.effects.never_unwinds).map(|it| it.guard),
        )
    }

    pub(super) fn note_restrictions(&self, frame: &Frame, restricted: &[usize]) {
        let (accesses, sites) = (frame.first_access..self.past.borrow().len(), frame.first_site..self.sites().len());
        for root in restricted.iter().copied().filter(|_| !sites.is_empty()) {
            let (has_escaped, accesses, sites) = (self.has_escaped(root), accesses.clone(), sites.clone());
            // Only the outermost function's `noalias` limits what a callee sees.
            for site in self.sites()[sites.clone()].iter().filter(|_| self.choices.side == Side::Before) {
                let sees = site.sight.iter().map(|sight| self.sees(sight, origin_of(self.g, root)));
                self.hedge("what a callee's `noalias` keeps from its calls", self.g.and(site.guard, self.g.any(sees)));
            }
            self.restrictions.borrow_mut().push(Restriction { root, has_escaped, accesses, sites });
        }
    }

    /// Whether all pointers of these origins are based on the parameter, or none. `None` if that is not known.
    fn are_based(&self, origins: &[Term], on: &Restriction) -> Option<bool> {
        let roots = &self.world.roots;
        let is_based = |root: usize| match roots.kind(root) {
            _ if roots.lineage(root).any(|it| it == on.root) => Some(true),
            Kind::Anywhere | Kind::Later if on.has_escaped => None,
            _ => Some(false),
        };
        let mut answers = origins.iter().flat_map(|origin| roots.candidates(self.g, *origin)).map(is_based);
        let first = answers.next().unwrap_or(Some(false));
        first.filter(|_| answers.all(|other| other == first))
    }

    /// As [`Memory::are_based`], for all the pointers through which a call touches memory.
    fn touches_through(&self, site: usize, on: &Restriction) -> Option<bool> {
        let sites = self.sites();
        let sight = sites[site].sight.as_ref().filter(|_| on.sites.contains(&site))?;
        self.are_based(&sight.arguments, on).filter(|is_based| !sight.sees_public || !is_based && !on.has_escaped)
    }

    /// The accesses that a call is promised to keep away from by metadata, and with `by_parameters` by `noalias` too.
    pub(super) fn apart_from_site<'p>(&self, past: &'p [Past], site: usize, by_parameters: bool) -> Vec<&'p Past> {
        let (sites, restrictions) = (self.sites(), self.restrictions.borrow());
        let around = restrictions.iter().filter(|_| by_parameters);
        let around: Vec<_> = around.filter_map(|it| Some((it, self.touches_through(site, it)?))).collect();
        let is_apart = |(index, access): &(usize, &Past)| {
            let is_other = |(it, is_based): &(&Restriction, bool)| {
                it.accesses.contains(index) && self.are_based(&[access.touch.place.origin], it) == Some(!is_based)
            };
            excludes(&sites[site].aliasing, &access.touch.aliasing) || around.iter().any(is_other)
        };
        past.iter().enumerate().filter(is_apart).map(|(_, access)| access).collect()
    }

    /// Whether metadata, or with `by_parameters` a `noalias`, promises that two calls touch different memory.
    pub fn are_sites_apart(&self, [ours, theirs]: [usize; 2], by_parameters: bool) -> bool {
        let (sites, restrictions) = (self.sites(), self.restrictions.borrow());
        let differ = |it: &Restriction| {
            self.touches_through(ours, it).zip(self.touches_through(theirs, it)).is_some_and(|(a, b)| a != b)
        };
        excludes(&sites[ours].aliasing, &sites[theirs].aliasing) || by_parameters && restrictions.iter().any(differ)
    }

    /// Whether a call writes only stack objects that nothing looks at afterwards.
    pub fn writes_in_vain(&self, site: usize, written: &Sight) -> bool {
        let (g, roots, sites, past) = (self.g, &self.world.roots, self.sites(), self.past.borrow());
        let objects = |origin: &Term| roots.candidates(g, *origin).into_iter().map(|root| roots.eldest(root));
        let read = past[sites[site].accesses..].iter().filter(|it| !it.touch.writes).map(|it| &it.touch.place.origin);
        let lent = sites[site + 1..].iter().flat_map(|later| &later.sight).flat_map(|sight| &sight.arguments);
        let mut later = read.chain(lent).flat_map(objects);
        let own: Vec<usize> = written.arguments.iter().flat_map(objects).collect();
        let is_private = |root: &usize| roots.kind(*root) == Kind::Stack && !self.is_stored_away(*root);
        !written.sees_public && own.iter().all(is_private) && !later.any(|root| own.contains(&root))
    }
}

fn excludes(ours: &Option<Arc<Aliasing>>, theirs: &Option<Arc<Aliasing>>) -> bool {
    ours.as_ref().zip(theirs.as_ref()).is_some_and(|(ours, theirs)| ours.excludes(theirs))
}
