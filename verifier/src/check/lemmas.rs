//! Proves a pair step by step, through the lanes that both sides compute.

use super::Check;
use crate::prepare::{Key, canonical};
use crate::prover::{Decision, Prover};
use crate::smt::Solver;
use laneproof_interp::Input;
use laneproof_interp::engine::{Goal, Matches, Problem, Settled};
use laneproof_term::limit;
use rustc_hash::FxHashSet;
use std::time::{Duration, Instant};

/// How often the matches are thinned out, at most.
const MOST_ROUNDS: usize = 24;
/// A goal counts as failing once it has had this part of the time that is left.
const GOAL_SHARE: u32 = 2;

/// A goal that takes longer than this waits for samples to have a turn, and then gets several times as long.
const FIRST_PATIENCE: Duration = Duration::from_millis(60);

pub struct Lemmas<'a> {
    patience: Duration,
    check: Check<'a>,
    /// `None` once there is no hope.
    matches: Option<Matches>,
    rounds: usize,
    /// Lemmas get most of the time, since a goal that is too hard for them is rarely easier without them.
    solver: Solver<'a>,
    failed: FxHashSet<Key>,
    settled: Option<Settled>,
    /// Inputs on which a lemma failed. The pair may fail on them too.
    pub suspects: Vec<Input>,
}

impl<'a> Lemmas<'a> {
    pub fn new(check: Check<'a>) -> Self {
        let matches = check.options.shortcuts.then(|| Matches::find(check.before, check.after, check.options));
        Lemmas {
            check,
            matches: matches.flatten(),
            rounds: 0,
            patience: FIRST_PATIENCE,
            solver: check.solver.without_share(4),
            failed: FxHashSet::default(),
            settled: None,
            suspects: Vec::new(),
        }
    }

    /// Those of the `goals` of the real problem that the lemmas so far leave in doubt.
    pub fn unsettled(&self, problem: &Problem, goals: &[Goal]) -> Vec<Goal> {
        goals.iter().filter(|goal| !self.settled.as_ref().is_some_and(|it| it.cover(problem, goal))).cloned().collect()
    }

    pub fn has_hope(&self) -> bool {
        self.matches.is_some() && self.rounds < MOST_ROUNDS && Instant::now() < self.solver.deadline
    }

    /// A problem with lemmas of which every goal holds, if one is found in that many more `rounds`.
    pub fn proof(&mut self, rounds: usize) -> Option<Problem> {
        let solver = Solver { ..self.solver };
        let each = (0..rounds).map_while(|_| self.has_hope().then(|| self.round(&solver)));
        limit::until(solver.deadline, || each.flatten().next()).ok()?
    }

    fn round(&mut self, solver: &Solver) -> Option<Problem> {
        self.rounds += 1;
        let (mut matches, Check { before, options, .. }) = (self.matches.take()?, self.check);
        let mut problem = matches.problem(before, options).ok()?;
        if matches.drop_unused(&problem) {
            problem = Some(&matches).filter(|it| !it.is_empty())?.problem(before, options).ok()?;
        }
        let Some(failing) = self.failing_goals(&mut problem, solver) else {
            (self.matches, self.patience) = (Some(matches), self.patience * 8);
            return None;
        };
        if failing.is_empty() {
            return Some(problem);
        }
        self.settled = Some(Settled::of(&problem, &failing));
        self.matches = (matches.drop_suspects(&problem, &failing) && !matches.is_empty()).then_some(matches);
        None
    }

    /// `None` if one ran out of patience.
    fn failing_goals(&mut self, problem: &mut Problem, solver: &Solver) -> Option<Vec<Goal>> {
        let mut failing = Vec::new();
        let (lemmas, others) = problem.goals().into_iter().partition::<Vec<_>, _>(|goal| problem.has_lemma(goal));
        for goals in [others, lemmas] {
            for goal in Prover::new(problem, solver, true).still_open(goals) {
                let (key, solver) = (canonical(&problem.graph, goal.holds), solver.with_share(GOAL_SHARE));
                let (pause, end) = (Instant::now() + self.patience, solver.deadline);
                let may_pause = pause + 2 * self.patience < end;
                let solver = Solver { deadline: if may_pause { pause } else { end }, ..solver };
                let decide = || Prover::new(problem, &solver, true).decide(vec![goal.clone()]);
                match (!self.failed.contains(&key)).then(|| limit::until(solver.deadline, decide)) {
                    Some(Ok(Decision::Holds)) => continue,
                    Some(Ok(Decision::Fails(goal, model))) if problem.has_only_real_inputs(&goal) => {
                        let value = |term| model.value(&problem.graph, term);
                        self.suspects.push(problem.input(&value, &model.entries, Some(goal.holds)));
                    }
                    Some(Ok(Decision::Unknown(_)) | Err(_)) if may_pause && Instant::now() >= pause => return None,
                    _ => {}
                }
                self.failed.insert(key);
                failing.push(goal);
            }
            // Nothing excuses a lemma.
            (problem.excuses, problem.hazard_count) = Default::default();
        }
        Some(failing)
    }
}

/// Lemmas are asked directly, since samples would refute these pairs before any lemma is tried.
#[cfg(test)]
mod tests {
    use super::{Check, Lemmas, Solver};
    use laneproof_interp::Options;
    use laneproof_ir::ll;
    use std::time::{Duration, Instant};

    fn holds(header: &str, bodies: [&str; 2]) -> bool {
        let [before, after] = &bodies.map(|body| {
            let text = format!("define {header} {{\n{}\n}}", body.replace("; ", "\n"));
            ll::read(&text).unwrap().definitions.remove(0).function.unwrap()
        });
        let solver = &Solver { deadline: Instant::now() + Duration::from_secs(600), dump: None };
        let check = Check { before, after, options: &Options::default(), solver, is_side_search: false };
        Lemmas::new(check).proof(usize::MAX).is_some()
    }

    #[test]
    fn an_excuse_cannot_choose_otherwise_than_a_lemma() {
        let before = "%f = freeze i1 poison; %v = select i1 %f, i8 %x, i8 %y; %is = icmp eq i8 %v, %x; \
                      %c = select i1 %f, i1 %is, i1 true; %u = udiv i1 true, %c; ret i8 %v";
        let holds = |after| holds("i8 @f(i8 noundef %x, i8 noundef %y)", [before, after]);
        assert!(holds("ret i8 %y"));
        assert!(!holds("%same = icmp eq i8 %x, %y; %r = select i1 %same, i8 %y, i8 0; ret i8 %r"));
    }

    #[test]
    fn a_lemma_cannot_excuse_itself() {
        let before = "%m = mul i16 %x, 77; %is = icmp eq i16 %m, 12345; %v = zext i1 %is to i16; \
                      %t = trunc i16 %v to i1; %c = icmp eq i1 %t, %is; %u = udiv i1 true, %c; ret i16 %v";
        assert!(!holds("i16 @f(i16 noundef %x)", [before, "ret i16 0"]));
    }

    #[test]
    fn only_an_nsz_that_nothing_shows_is_left_out() {
        let holds = |user: &str| {
            let [before, after] = ["", "nsz"].map(|flag| format!("%t = fadd {flag} half %x, %y; {user}; ret half %r"));
            holds("half @f(half noundef %x, half noundef %y)", [&before, &after])
        };
        assert!(holds("%r = fadd nsz half %t, %t"));
        assert!(!holds("%r = fadd half %t, %t"));
        assert!(!holds("%c = fcmp oeq half %t, 0.0; %r = select i1 %c, half %t, half 1.0"));
        assert!(!holds("%r = call nsz half @llvm.fma.f16(half nofpclass(nzero) %t, half %y, half %y)"));
    }

    #[test]
    fn lanes_that_share_a_choice_are_not_set_apart() {
        let tied = "%z = zext i8 %x to i16; %m = mul i16 %z, 257; %b = bitcast i16 %m to <2 x i8>";
        let apart = "%i = insertelement <2 x i8> poison, i8 %x, i32 0; %b = insertelement <2 x i8> %i, i8 %x, i32 1";
        let [tied, apart] =
            [tied, apart].map(|it| format!("{it}; %r = add <2 x i8> %b, splat (i8 1); ret <2 x i8> %r"));
        assert!(holds("<2 x i8> @f(i8 %x)", [&apart, &apart]));
        assert!(!holds("<2 x i8> @f(i8 %x)", [&tied, &apart]));
    }
}
