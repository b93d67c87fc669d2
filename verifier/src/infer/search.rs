//! Picks the atoms that admit no failing example, and as many holding ones as can be.

use super::atoms::Atom;
use super::examples::Examples;
use super::set::Set;
use laneproof_ir::rule::Amendment;
use rustc_hash::FxHashSet;

/// How many conjunctions of each length are extended, and the longest.
const BEAM: usize = 24;
const MOST_CONJUNCTS: usize = 5;
const MOST_IN_AN_ALTERNATIVE: usize = 2;
/// How much more an alternative must admit, to be worth reading.
const LEAST_GAIN: f64 = 0.03;
const FAR_MORE: f64 = 3.0;

/// Conjuncts, each of which is alternatives, each of which is atoms that must all hold.
#[derive(Clone, Debug)]
pub struct Candidate(pub Vec<Vec<Vec<usize>>>);

impl Candidate {
    fn of(atoms: &[usize]) -> Candidate {
        let mut atoms = atoms.to_vec();
        atoms.sort_unstable();
        Candidate(atoms.into_iter().map(|atom| vec![vec![atom]]).collect())
    }

    /// The text of a conjunct whose atoms are all decidable.
    pub fn decidable(conjunct: &[Vec<usize>], atoms: &[Atom]) -> Option<String> {
        let all = |own: &Vec<usize>| {
            Some(own.iter().map(|it| atoms[*it].decidable()).collect::<Option<Vec<_>>>()?.join(" && "))
        };
        Some(conjunct.iter().map(all).collect::<Option<Vec<_>>>()?.join(" || "))
    }

    pub fn amendment(&self, atoms: &[Atom]) -> Amendment {
        let mut amendment = Amendment::default();
        for conjunct in &self.0 {
            match Candidate::decidable(conjunct, atoms) {
                Some(text) => amendment.conditions.push(text),
                None => atoms[conjunct[0][0]].add_to(&mut amendment),
            }
        }
        amendment
    }

    /// Those of `among` that all conjuncts admit, but the one at `except`.
    pub fn admitted(&self, examples: &Examples, among: &Set, except: Option<usize>) -> Set {
        let conjuncts = self.0.iter().enumerate().filter(|(index, _)| Some(*index) != except);
        conjuncts.fold(among.clone(), |left, (_, alternatives)| {
            let admitted =
                |atoms: &Vec<usize>| atoms.iter().fold(left.clone(), |set, it| set.and(&examples.admitted[*it]));
            left.without(&alternatives.iter().fold(left.clone(), |excluded, atoms| excluded.without(&admitted(atoms))))
        })
    }
}

pub struct Search<'s> {
    examples: &'s Examples<'s>,
    tried: &'s FxHashSet<Amendment>,
    /// Each atom that excludes a failing example, with its worth.
    useful: Vec<(usize, f64)>,
}

/// A conjunction, and the examples that it admits.
struct State {
    atoms: Vec<usize>,
    failing: Set,
    holding: Set,
    worth: f64,
}

impl<'s> Search<'s> {
    pub fn new(examples: &'s Examples, tried: &'s FxHashSet<Amendment>) -> Self {
        let (all, atoms) = (examples.failing.len(), examples.atoms.iter().zip(&examples.admitted).enumerate());
        let useful =
            atoms.filter(|(_, (_, set))| set.common(&examples.failing) < all && set.common(&examples.holding) > 0);
        Search { examples, tried, useful: useful.map(|(index, (atom, _))| (index, atom.worth())).collect() }
    }

    fn is_new(&self, candidate: &Candidate) -> bool {
        !self.tried.contains(&candidate.amendment(&self.examples.atoms))
    }

    pub fn weakest(&self) -> Option<Candidate> {
        let Examples { atoms, failing, holding, .. } = self.examples;
        let best_of = |useful: &[(usize, f64)]| {
            let start = State { atoms: Vec::new(), failing: failing.clone(), holding: holding.clone(), worth: 1.0 };
            let found = self.conjunction(start, useful, MOST_CONJUNCTS, &|atoms| self.is_new(&Candidate::of(atoms)));
            found.map(|(atoms, score)| (Candidate::of(&atoms), score))
        };
        // Some values meet nearly any rule by accident, and a flag excuses much. So what a compiler knows less often
        // must be weaker than what it knows more often, or be true far more often.
        let admitted = |candidate: &Candidate| candidate.admitted(self.examples, holding, None);
        let better = |(old, score): (Candidate, f64), (new, new_score): (Candidate, f64)| {
            let is_weaker = new_score > score && admitted(&old).without(&admitted(&new)).len() == 0;
            if is_weaker || new_score > FAR_MORE * score { (new, new_score) } else { (old, score) }
        };
        let up_to =
            |rank: u8| Vec::from_iter(self.useful.iter().copied().filter(|(atom, _)| atoms[*atom].rank() <= rank));
        (0..=2).filter_map(|rank| best_of(&up_to(rank))).reduce(better).map(|(candidate, _)| candidate)
    }

    /// `candidate` with one more alternative in one conjunct.
    pub fn weaker_than(&self, candidate: &Candidate) -> Option<Candidate> {
        let Examples { atoms, failing, holding, .. } = self.examples;
        let decidable =
            Vec::from_iter(self.useful.iter().copied().filter(|(atom, _)| atoms[*atom].decidable().is_some()));
        let admitted = candidate.admitted(self.examples, holding, None);
        let weaken = |index: usize| {
            Candidate::decidable(&candidate.0[index], atoms)?;
            let with = |alternative: &[usize]| {
                let mut weaker = candidate.clone();
                weaker.0[index].push(alternative.to_vec());
                weaker
            };
            let failing = candidate.admitted(self.examples, failing, Some(index));
            let holding = candidate.admitted(self.examples, holding, Some(index)).without(&admitted);
            let start = State { atoms: Vec::new(), failing, holding, worth: 1.0 };
            let (found, gain) =
                self.conjunction(start, &decidable, MOST_IN_AN_ALTERNATIVE, &|it| self.is_new(&with(it)))?;
            (gain > LEAST_GAIN * found.len() as f64 * f64::from(admitted.len())).then(|| (with(&found), gain))
        };
        (0..candidate.0.len()).filter_map(weaken).max_by(|a, b| a.1.total_cmp(&b.1)).map(|(weaker, _)| weaker)
    }

    /// A beam search. Some atom of the answer must exclude the newest failing example, so only those are tried next.
    fn conjunction(
        &self,
        start: State,
        atoms: &[(usize, f64)],
        most: usize,
        is_wanted: &dyn Fn(&[usize]) -> bool,
    ) -> Option<(Vec<usize>, f64)> {
        let (all, mut beam, mut best) = (f64::from(start.failing.len()), vec![start], (Vec::new(), 0.0));
        for _ in 0..most {
            // For each way to go on: how promising it is, how many examples still fail, its state and its atom.
            let mut ways = Vec::new();
            for state in &beam {
                let Some(newest) = state.failing.last() else { continue };
                for (atom, worth) in atoms.iter().filter(|(atom, _)| !self.examples.admitted[*atom].contains(newest)) {
                    let admitted = &self.examples.admitted[*atom];
                    let score = state.worth * worth * f64::from(state.holding.common(admitted));
                    if score <= best.1 {
                        continue;
                    }
                    match state.failing.common(admitted) {
                        0 if is_wanted(&[&state.atoms[..], &[*atom]].concat()) => {
                            best = ([&state.atoms[..], &[*atom]].concat(), score)
                        }
                        0 => {}
                        left => ways.push((
                            score * (1.1 - f64::from(left) / all).powi(2),
                            score,
                            left,
                            state,
                            *atom,
                            *worth,
                        )),
                    }
                }
            }
            ways.retain(|way| way.1 > best.1);
            ways.sort_by(|a, b| b.0.total_cmp(&a.0));
            // Atoms that admit as many examples most likely mean the same, and would fill the beam.
            let mut seen = FxHashSet::default();
            ways.retain(|(_, _, left, state, atom, _)| {
                seen.insert((*left, state.holding.common(&self.examples.admitted[*atom])))
            });
            let next = ways.into_iter().take(BEAM).map(|(.., state, atom, worth)| State {
                atoms: [&state.atoms[..], &[atom]].concat(),
                failing: state.failing.and(&self.examples.admitted[atom]),
                holding: state.holding.and(&self.examples.admitted[atom]),
                worth: state.worth * worth,
            });
            beam = next.collect();
        }
        (!best.0.is_empty()).then_some(best)
    }
}
