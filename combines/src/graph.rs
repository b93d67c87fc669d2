//! A function under rewriting. Instructions keep their numbers, so a step costs only what it touches.

use laneproof_ir::{Function, Inst, Operand};

#[derive(Clone, Copy)]
enum User {
    Inst(usize),
    Result(usize),
}

#[derive(Clone, Default)]
struct Uses {
    count: usize,
    /// May still hold instructions that have died.
    users: Vec<User>,
}

pub(crate) struct Graph {
    /// Its body holds every instruction that ever lived, in no order.
    pub function: Function,
    /// Of the parameters, then of the instructions.
    uses: Vec<Uses>,
    alive: Vec<bool>,
    is_visited: Vec<bool>,
    /// The program is `visited`, then `pending` from its end.
    visited: Vec<usize>,
    pending: Vec<usize>,
    /// For each instruction, how many instructions that write memory come before it.
    writes_before: Vec<usize>,
    writes: usize,
}

impl Graph {
    pub fn new(function: Function) -> Graph {
        let mut graph = Graph {
            uses: vec![Uses::default(); function.params.len()],
            function,
            alive: Vec::new(),
            is_visited: Vec::new(),
            visited: Vec::new(),
            pending: Vec::new(),
            writes_before: Vec::new(),
            writes: 0,
        };
        graph.adopt_added();
        for index in 0..graph.function.results.len() {
            graph.record_use(graph.slot(&graph.function.results[index].value), User::Result(index));
        }
        graph
    }

    fn slot(&self, value: &Operand) -> Option<usize> {
        match value {
            Operand::Param(index) => Some(*index),
            Operand::Inst(index) => Some(self.function.params.len() + index),
            Operand::Const(_) => None,
        }
    }

    fn record_use(&mut self, slot: Option<usize>, user: User) {
        if let Some(slot) = slot {
            self.uses[slot].count += 1;
            self.uses[slot].users.push(user);
        }
    }

    /// How many instructions are or were part of the program. Those past it are a combine's proposal.
    pub fn adopted(&self) -> usize {
        self.alive.len()
    }

    /// Makes the proposed instructions the next ones of the program.
    fn adopt_added(&mut self) {
        let added = self.adopted()..self.function.body.len();
        self.alive.resize(added.end, true);
        self.is_visited.resize(added.end, false);
        self.writes_before.resize(added.end, 0);
        self.uses.resize(self.function.params.len() + added.end, Uses::default());
        for index in added.clone() {
            for arg in 0..self.function.body[index].args.len() {
                self.record_use(self.slot(&self.function.body[index].args[arg]), User::Inst(index));
            }
        }
        self.pending.extend(added.rev());
    }

    /// The next instruction in program order.
    pub fn advance(&mut self) -> Option<usize> {
        if let Some(&last) = self.visited.last() {
            self.writes = self.writes_before[last] + usize::from(self.alive[last] && self.writes_memory(last));
        }
        let next = std::iter::from_fn(|| self.pending.pop()).find(|index| self.alive[*index])?;
        self.writes_before[next] = self.writes;
        self.is_visited[next] = true;
        self.visited.push(next);
        Some(next)
    }

    fn writes_memory(&self, index: usize) -> bool {
        self.function.body[index].op.writes_memory()
    }

    /// Starts over at the first instruction.
    pub fn rewind(&mut self) {
        self.pending.extend(self.visited.drain(..).rev());
        self.is_visited.fill(false);
        self.writes = 0;
    }

    /// Whether `value` is computed before `root`, or proposed in its place.
    pub fn is_available(&self, value: &Operand, root: usize) -> bool {
        match *value {
            Operand::Inst(index) if index < self.adopted() => {
                index != root && self.alive[index] && self.is_visited[index]
            }
            _ => true,
        }
    }

    /// Whether nothing writes memory from one visited instruction up to a later one.
    pub fn same_memory(&self, earlier: usize, later: usize) -> bool {
        self.writes_before[earlier] == self.writes_before[later]
    }

    /// The instructions that write memory before the latest visited one.
    pub fn earlier_writes(&self) -> impl Iterator<Item = &Inst> {
        let earlier =
            self.visited.iter().rev().skip(1).filter(|index| self.alive[**index] && self.writes_memory(**index));
        earlier.take(self.writes).map(|index| &self.function.body[*index])
    }

    pub fn use_count(&self, value: &Operand) -> usize {
        self.slot(value).and_then(|slot| self.uses.get(slot)).map_or(0, |uses| uses.count)
    }

    pub fn only_user(&self, value: &Operand) -> Option<&Inst> {
        let uses = self.uses.get(self.slot(value)?).filter(|uses| uses.count == 1)?;
        uses.users.iter().rev().find_map(|user| match user {
            User::Inst(index) if self.alive[*index] => Some(&self.function.body[*index]),
            _ => None,
        })
    }

    /// Puts the proposed instructions in the place of `root`, whose users get `value`.
    pub fn replace(&mut self, root: usize, value: &Operand) {
        let added = self.adopted()..self.function.body.len();
        self.adopt_added();
        let old = Operand::Inst(root);
        for user in std::mem::take(&mut self.uses[self.function.params.len() + root]).users {
            let operand = match user {
                User::Inst(index) if !self.alive[index] => continue,
                User::Inst(index) => self.function.body[index].args.iter_mut().find(|arg| **arg == old),
                User::Result(index) => Some(&mut self.function.results[index].value),
            };
            *operand.expect("there is one entry for each use") = value.clone();
            self.record_use(self.slot(value), user);
        }
        self.remove(root);
        for index in added.rev() {
            if self.is_unneeded(index) {
                self.remove(index);
            }
        }
    }

    fn is_unneeded(&self, index: usize) -> bool {
        self.alive[index] && self.use_count(&Operand::Inst(index)) == 0 && !self.function.body[index].has_effect()
    }

    /// Removes an instruction, and whatever only it needed.
    fn remove(&mut self, first: usize) {
        let mut doomed = vec![first];
        while let Some(index) = doomed.pop() {
            self.alive[index] = false;
            for arg in &self.function.body[index].args {
                let Some(slot) = self.slot(arg) else { continue };
                self.uses[slot].count -= 1;
                if let Operand::Inst(arg) = arg
                    && self.is_unneeded(*arg)
                {
                    doomed.push(*arg);
                }
            }
        }
    }

    /// The program as it stands, without any proposal.
    pub fn snapshot(&mut self) -> Function {
        let all = std::mem::take(&mut self.function.body);
        let mut function = self.function.clone();
        let mut position = vec![0; all.len()];
        for &index in self.visited.iter().chain(self.pending.iter().rev()).filter(|index| self.alive[**index]) {
            position[index] = function.body.len();
            function.body.push(all[index].clone());
        }
        for operand in function.operands_mut() {
            if let Operand::Inst(index) = operand {
                *index = position[*index];
            }
        }
        self.function.body = all;
        function
    }
}
