//! Unknown sets that stand in for the lanes which both sides compute, so that a proof falls into small lemmas.
//!
//! The stand-in for a lane of the after side is any set of values, so it is also the set that this lane really has. A
//! lemma says that a lane of the before side contains that set. As every operation keeps refinement, the before side
//! can then do all that it can do with the stand-in in that lane's place.

use super::{Others, Source, World};
use crate::eval::{Binding, Choices, Sharing, Side, Sym};
use laneproof_term::{Graph, Role, Term};
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::collections::BTreeMap;

/// An instruction or parameter, and one of its lanes.
pub type Site = (usize, usize);

/// What seems to refine a lane of the before side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Partner {
    Lane { site: Site, may_vary: bool, may_be_poison: bool },
    Argument(Site),
    Constant(u64),
}

/// A lane of the before side that was replaced, and what it was.
pub struct Replaced {
    pub site: Site,
    pub partner: Partner,
    pub lane: Sym,
    pub stand_in: Source,
}

pub struct StandIns {
    partners: BTreeMap<Site, Partner>,
    sets: RefCell<BTreeMap<Site, Source>>,
    pub replaced: RefCell<Vec<Replaced>>,
    /// What each lane of the after side was that has a stand-in.
    pub definitions: RefCell<FxHashMap<Site, Sym>>,
    /// Variables that are false. Each goes with the poison of one stand-in, and so shows which terms use it.
    pub markers: RefCell<FxHashMap<Term, (Side, Site)>>,
}

impl StandIns {
    pub fn new(partners: BTreeMap<Site, Partner>) -> StandIns {
        let (sets, replaced, definitions, markers) = Default::default();
        StandIns { partners, sets, replaced, definitions, markers }
    }

    pub fn sets(&self) -> Vec<Source> {
        self.sets.borrow().values().cloned().collect()
    }

    /// Puts stand-ins into the result of an instruction. Lanes that share choices are no sets of their own.
    pub fn replace(&self, g: &Graph, world: &World, choices: &Choices, inst: usize, value: &mut Binding) {
        for (lane, site) in value.lanes.iter_mut().zip((0..).map(|index| (inst, index))) {
            let stand_in = match (choices.side, self.partners.get(&site)) {
                (Side::Before, Some(&partner)) if value.sharing == Sharing::None && lane.origin == Term::FALSE => {
                    let stand_in = self.source(g, world, partner, g.width(lane.bits));
                    self.replaced.borrow_mut().push(Replaced {
                        site,
                        partner,
                        lane: *lane,
                        stand_in: stand_in.clone(),
                    });
                    stand_in
                }
                (Side::Before, _) => continue,
                (Side::After, _) => {
                    let Some(stand_in) = self.sets.borrow().get(&site).cloned() else { continue };
                    self.definitions.borrow_mut().insert(site, *lane);
                    stand_in
                }
            };
            let marker = g.fresh(Role::Input, 1);
            self.markers.borrow_mut().insert(marker, (choices.side, site));
            *lane = choices.input(&stand_in).poisoned(g, marker);
        }
    }

    fn source(&self, g: &Graph, world: &World, partner: Partner, width: u32) -> Source {
        match partner {
            Partner::Constant(word) => Source::plain(g.word(width, word)),
            Partner::Argument((param, lane)) => world.args[param][lane].clone(),
            Partner::Lane { site, may_vary, may_be_poison } => {
                let new = || {
                    let flag = |is_open: bool| if is_open { g.fresh(Role::Input, 1) } else { Term::FALSE };
                    let (bits, undef, poison) = (g.fresh(Role::Input, width), flag(may_vary), flag(may_be_poison));
                    let others = Others::unknown(g, bits, bits, g.fresh(Role::Input, width));
                    Source { bits, undef, poison, others, root: None }
                };
                self.sets.borrow_mut().entry(site).or_insert_with(new).clone()
            }
        }
    }
}
