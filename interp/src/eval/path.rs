//! Path conditions, as a tree of the branches that were taken.

use laneproof_term::{Graph, Term};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Path(u32);

impl Path {
    pub const ALWAYS: Path = Path(0);
}

#[derive(Clone, Copy)]
struct Turn {
    parent: Path,
    /// What this turn adds to its parent.
    step: Term,
    condition: Term,
    depth: u32,
}

pub struct Paths(Vec<Turn>);

impl Default for Paths {
    fn default() -> Self {
        Paths(vec![Turn { parent: Path::ALWAYS, step: Term::TRUE, condition: Term::TRUE, depth: 0 }])
    }
}

impl Paths {
    fn turn(&self, path: Path) -> Turn {
        self.0[path.0 as usize]
    }

    pub fn condition(&self, path: Path) -> Term {
        self.turn(path).condition
    }

    /// `path` where `step` holds; `None` if that is plainly nowhere.
    pub fn taking(&mut self, g: &Graph, path: Path, step: Term) -> Option<Path> {
        let parent = self.turn(path);
        match g.and(parent.condition, step) {
            Term::FALSE => None,
            condition if condition == parent.condition => Some(path),
            condition => {
                self.0.push(Turn { parent: path, step, condition, depth: parent.depth + 1 });
                Some(Path(self.0.len() as u32 - 1))
            }
        }
    }

    /// Whether every run on `path` was on `earlier`.
    pub fn leads_through(&self, mut path: Path, earlier: Path) -> bool {
        let earlier = self.turn(earlier);
        if earlier.depth == 0 {
            return true;
        }
        while self.turn(path).depth > earlier.depth {
            path = self.turn(path).parent;
        }
        self.turn(path).condition == earlier.condition
    }

    /// The path of the runs that come by either, and the condition on it under which they come by the first.
    pub fn joined(&mut self, g: &Graph, mut first: Path, mut second: Path) -> (Path, Term) {
        let mut steps = [Term::TRUE; 2];
        while first != second {
            let (path, steps) = match self.turn(first).depth >= self.turn(second).depth {
                true => (&mut first, &mut steps[0]),
                false => (&mut second, &mut steps[1]),
            };
            let turn = self.turn(*path);
            (*path, *steps) = (turn.parent, g.and(turn.step, *steps));
        }
        (self.taking(g, first, g.or(steps[0], steps[1])).unwrap_or(first), steps[0])
    }
}
