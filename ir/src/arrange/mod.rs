//! Brings blocks in any order into the form that [`Block`] describes, and takes that form apart for editing.

mod graph;

use crate::{Block, Constant, Error, Exit, Function, Inst, Lane, Op, Operand, Position, Result, limits};
use graph::Graph;
use rustc_hash::FxHashMap;

/// A function whose blocks stand in any order after the entry, and may be unreachable or return.
#[derive(Clone, Debug)]
pub struct Draft {
    /// Its body is a pool of instructions in any order; one that no block lists is dropped. It has no blocks, and its
    /// results give only names and types.
    pub function: Function,
    /// Exits and phis refer to a block by its index here.
    pub blocks: Vec<DraftBlock>,
}

#[derive(Clone, Debug)]
pub struct DraftBlock {
    pub name: String,
    /// Of its exit.
    pub line: u32,
    /// Indices in the pool, in the order in which they run.
    pub insts: Vec<usize>,
    pub exit: Exit,
    /// With [`Exit::Return`], a value for each result.
    pub returned: Vec<Operand>,
    pub loop_options: Vec<String>,
}

impl DraftBlock {
    pub fn new(name: impl Into<String>, exit: Exit) -> DraftBlock {
        DraftBlock {
            name: name.into(),
            line: 0,
            insts: Vec::new(),
            exit,
            returned: Vec::new(),
            loop_options: Vec::new(),
        }
    }
}

fn start_of(line: u32) -> Position {
    Position { line, column: 1 }
}

impl Draft {
    /// The inverse of [`Draft::arrange`]. Instructions and blocks keep their indices, but a nameless returning block
    /// gives way to a return in each block that led to it.
    pub fn of(mut function: Function) -> Draft {
        let draft = |(index, block): (usize, &Block)| DraftBlock {
            line: block.line,
            insts: function.instructions_of(index).collect(),
            loop_options: block.loop_options.clone(),
            ..DraftBlock::new(&block.name, block.exit.clone())
        };
        let mut blocks: Vec<DraftBlock> = function.blocks.iter().enumerate().map(draft).collect();
        if blocks.is_empty() {
            let insts = (0..function.body.len()).collect();
            blocks.push(DraftBlock { line: function.return_line, insts, ..DraftBlock::new("entry", Exit::Return) });
        }
        let (last, results) = (blocks.len() - 1, function.results.iter().map(|output| output.value.clone()));
        blocks[last].returned = results.collect();
        let only_joins = blocks[last].insts.iter().all(|index| function.body[*index].op == Op::Phi)
            && blocks.iter().all(|block| block.exit == Exit::Jump(last) || !block.exit.targets().contains(&last));
        if let Some(join) = blocks.pop_if(|block| last > 0 && block.name.is_empty() && only_joins) {
            for block in blocks.iter_mut().filter(|block| block.exit == Exit::Jump(last)) {
                (block.exit, block.returned) = (Exit::Return, join.returned.clone());
            }
            for (result, value) in join.returned.iter().enumerate() {
                let is_own = matches!(value, Operand::Inst(index) if join.insts.contains(index));
                for phi in function.definition(value).filter(|_| is_own).iter() {
                    phi.incoming
                        .iter()
                        .zip(&phi.args)
                        .for_each(|(from, arg)| blocks[*from].returned[result] = arg.clone());
                }
            }
        }
        for index in 0..function.results.len() {
            let ty = function.type_of(&function.results[index].value).clone();
            function.results[index].value = Constant::splat(ty, Lane::Poison).into();
        }
        function.blocks.clear();
        Draft { function, blocks }
    }

    /// Every operand in the pool, the exits and the returns.
    pub fn operands_mut(&mut self) -> impl Iterator<Item = &mut Operand> {
        let outer =
            self.blocks.iter_mut().flat_map(|block| block.exit.operand_mut().into_iter().chain(&mut block.returned));
        self.function.body.iter_mut().flat_map(|inst| &mut inst.args).chain(outer)
    }

    /// Gives a block another exit, and drops the entries of phis for the edges that go.
    pub fn set_exit(&mut self, block: usize, exit: Exit) {
        let kept = exit.targets();
        let old = std::mem::replace(&mut self.blocks[block].exit, exit).targets();
        for target in old.into_iter().filter(|target| !kept.contains(target)) {
            for index in &self.blocks[target].insts {
                let inst = &mut self.function.body[*index];
                while let Some(entry) = inst.incoming.iter().position(|from| *from == block) {
                    inst.incoming.remove(entry);
                    inst.args.remove(entry);
                }
            }
        }
    }

    /// Blocks keep their order as far as they can. A use that its definition does not dominate, or a phi that does not
    /// fit its block's edges, is invalid. An irreducible loop is unsupported.
    pub fn arrange(mut self) -> Result<Function> {
        if self.blocks.len() > limits::BLOCKS {
            let construct = format!("a function with more than the limit of {} blocks", limits::BLOCKS);
            return Err(Error::unsupported(self.function.at, construct));
        }
        let targets: Vec<Vec<usize>> = self.blocks.iter().map(|block| block.exit.targets()).collect();
        if let Some(block) = targets.iter().position(|targets| targets.contains(&0)) {
            return Err(Error::invalid(start_of(self.blocks[block].line), "no branch may lead to the entry block"));
        }
        if self.blocks.is_empty() {
            return Err(Error::invalid(self.function.at, "a function has at least one block"));
        }
        let graph = Graph::new(&targets)
            .map_err(|block| Error::unsupported(start_of(self.blocks[block].line), "an irreducible loop"))?;
        let mut order = graph.order();
        order.iter().try_for_each(|block| self.fit_phis(*block, &graph))?;
        self.check_uses(&order, &graph)?;
        let returning: Vec<usize> = order.iter().copied().filter(|it| self.blocks[*it].exit == Exit::Return).collect();
        let last = if let [only] = returning[..] { only } else { self.join(&returning) };
        order.retain(|block| *block != last);
        order.push(last);
        Ok(self.lay_out(&order))
    }

    /// Leaves each phi with one entry for each reachable block that leads to its own.
    fn fit_phis(&mut self, block: usize, graph: &Graph) -> Result<()> {
        let mut is_at_start = true;
        for index in &self.blocks[block].insts {
            let inst = &mut self.function.body[*index];
            is_at_start &= inst.op == Op::Phi;
            if inst.op != Op::Phi {
                continue;
            }
            let invalid = |message: String| Err(Error::invalid(start_of(inst.line), message));
            if !is_at_start || block == 0 {
                return invalid("a phi stands at the start of a block other than the entry".into());
            }
            let (mut values, mut entries) = (FxHashMap::default(), Vec::new());
            for (from, value) in inst.incoming.iter().zip(&inst.args) {
                let name = &self.blocks[*from].name;
                if graph.sources(block).binary_search(from).is_err() {
                    return invalid(format!("%{name} does not lead to the block of this phi"));
                }
                match values.insert(*from, value) {
                    Some(other) if other != value => return invalid(format!("this phi has two values for %{name}")),
                    None if graph.is_reachable(*from) => entries.push((*from, value.clone())),
                    _ => {}
                }
            }
            if let Some(from) =
                graph.sources(block).iter().find(|it| graph.is_reachable(**it) && !values.contains_key(it))
            {
                return invalid(format!("this phi has no value for %{}", self.blocks[*from].name));
            }
            (inst.incoming, inst.args) = entries.into_iter().unzip();
        }
        Ok(())
    }

    fn check_uses(&self, order: &[usize], graph: &Graph) -> Result<()> {
        let body = &self.function.body;
        let mut places = vec![None; body.len()];
        for block in order {
            self.blocks[*block].insts.iter().enumerate().for_each(|(at, index)| places[*index] = Some((*block, at)));
        }
        let check = |operand: &Operand, block: usize, at: usize, line: u32| {
            let Operand::Inst(index) = operand else { return Ok(()) };
            let comes_first = |(home, place)| if home == block { place < at } else { graph.dominates(home, block) };
            let message = || format!("%{} is not defined on every path to this use", body[*index].name);
            if places[*index].is_some_and(comes_first) {
                Ok(())
            } else {
                Err(Error::invalid(start_of(line), message()))
            }
        };
        for (index, block) in order.iter().map(|index| (*index, &self.blocks[*index])) {
            for (at, inst) in block.insts.iter().map(|index| &body[*index]).enumerate() {
                for (entry, arg) in inst.args.iter().enumerate() {
                    let (user, at) = inst.incoming.get(entry).map_or((index, at), |from| (*from, usize::MAX));
                    check(arg, user, at, inst.line)?;
                }
            }
            let mut outer = block.exit.operand().into_iter().chain(&block.returned);
            outer.try_for_each(|operand| check(operand, index, usize::MAX, block.line))?;
        }
        Ok(())
    }

    /// Adds the nameless block that returns in place of all `returning` ones.
    fn join(&mut self, returning: &[usize]) -> usize {
        let line = returning.last().map_or(self.function.at.line, |block| self.blocks[*block].line);
        let mut join = DraftBlock { line, ..DraftBlock::new("", Exit::Return) };
        for result in 0..self.function.results.len() {
            let ty = self.function.type_of(&self.function.results[result].value).clone();
            if returning.is_empty() {
                join.returned.push(Constant::splat(ty, Lane::Poison).into());
                continue;
            }
            let args = returning.iter().map(|block| self.blocks[*block].returned[result].clone()).collect();
            join.insts.push(self.function.body.len());
            join.returned.push(Operand::Inst(self.function.body.len()));
            self.function.body.push(Inst { line, incoming: returning.to_vec(), ..Inst::new(Op::Phi, ty, args) });
        }
        let index = self.blocks.len();
        returning.iter().for_each(|block| self.blocks[*block].exit = Exit::Jump(index));
        self.blocks.push(join);
        index
    }

    fn lay_out(self, order: &[usize]) -> Function {
        let Draft { mut function, blocks } = self;
        let mut pool: Vec<Option<Inst>> = std::mem::take(&mut function.body).into_iter().map(Some).collect();
        let (mut new_index, mut new_block) = (vec![0; pool.len()], vec![0; blocks.len()]);
        order.iter().enumerate().for_each(|(new, old)| new_block[*old] = new);
        for block in order.iter().map(|index| &blocks[*index]) {
            for index in &block.insts {
                let mut inst = pool[*index].take().expect("an instruction stands in one place");
                inst.incoming.iter_mut().for_each(|from| *from = new_block[*from]);
                new_index[*index] = function.body.len();
                function.body.push(inst);
            }
            let (name, loop_options, mut exit) = (block.name.clone(), block.loop_options.clone(), block.exit.clone());
            exit.targets_mut().into_iter().for_each(|target| *target = new_block[*target]);
            if exit == Exit::Return {
                function.return_line = block.line;
                function
                    .results
                    .iter_mut()
                    .zip(&block.returned)
                    .for_each(|(output, value)| output.value = value.clone());
            }
            function.blocks.push(Block { name, line: block.line, end: function.body.len(), exit, loop_options });
        }
        if function.blocks.len() == 1 {
            function.blocks.clear();
        }
        for operand in function.operands_mut() {
            if let Operand::Inst(index) = operand {
                *index = new_index[*index];
            }
        }
        function
    }
}
