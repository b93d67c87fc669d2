//! Dominators and loops of a graph of blocks, whose entry is block 0.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

pub(super) struct Graph<'g> {
    targets: &'g [Vec<usize>],
    /// Sorted, with no block twice.
    sources: Vec<Vec<usize>>,
    /// The reachable blocks in reverse postorder.
    reachable: Vec<usize>,
    /// The place of each block in `reachable`.
    ranks: Vec<Option<usize>>,
    tree: Vec<Node>,
}

/// A block in the tree of dominators.
#[derive(Clone, Copy, Default)]
struct Node {
    parent: usize,
    depth: usize,
    /// An ancestor, at distances such that any other is a logarithmic number of steps away.
    far: usize,
}

impl<'g> Graph<'g> {
    /// Fails with a block that closes an irreducible loop.
    pub fn new(targets: &'g [Vec<usize>]) -> Result<Self, usize> {
        let mut sources = vec![Vec::new(); targets.len()];
        for (block, targets) in targets.iter().enumerate() {
            targets.iter().for_each(|target| sources[*target].push(block));
        }
        sources.iter_mut().for_each(Vec::dedup);
        let (reachable, mut ranks) = (reverse_postorder(targets), vec![None; targets.len()]);
        reachable.iter().enumerate().for_each(|(rank, block)| ranks[*block] = Some(rank));
        let mut graph = Graph { targets, sources, reachable, ranks, tree: vec![Node::default(); targets.len()] };
        // An edge back to a dominator changes no dominator, and any other edge back is refused below.
        for rank in 1..graph.reachable.len() {
            let block = graph.reachable[rank];
            let parent = graph.entries(block).reduce(|a, b| graph.common_dominator(a, b)).unwrap_or(0);
            let (near, far) = (graph.tree[parent], graph.tree[graph.tree[parent].far]);
            let doubles = near.depth - far.depth == far.depth - graph.tree[far.far].depth;
            graph.tree[block] = Node { parent, depth: near.depth + 1, far: if doubles { far.far } else { parent } };
        }
        let stray = |header: &usize| graph.latches(*header).find(|latch| !graph.dominates(*header, *latch));
        match graph.reachable.iter().find_map(stray) {
            Some(latch) => Err(latch),
            None => Ok(graph),
        }
    }

    pub fn sources(&self, block: usize) -> &[usize] {
        &self.sources[block]
    }

    pub fn is_reachable(&self, block: usize) -> bool {
        self.ranks[block].is_some()
    }

    /// The reachable blocks that lead forward to `block`.
    fn entries(&self, block: usize) -> impl Iterator<Item = usize> {
        let sources = self.sources[block].iter().copied();
        sources.filter(move |source| self.is_reachable(*source) && self.ranks[*source] < self.ranks[block])
    }

    fn latches(&self, header: usize) -> impl Iterator<Item = usize> {
        self.sources[header].iter().copied().filter(move |source| self.ranks[*source] >= self.ranks[header])
    }

    fn ancestor(&self, mut block: usize, depth: usize) -> usize {
        while self.tree[block].depth > depth {
            let Node { parent, far, .. } = self.tree[block];
            block = if self.tree[far].depth >= depth { far } else { parent };
        }
        block
    }

    fn common_dominator(&self, a: usize, b: usize) -> usize {
        let (mut a, mut b) = (self.ancestor(a, self.tree[b].depth), self.ancestor(b, self.tree[a].depth));
        while a != b {
            let (ours, theirs) = (self.tree[a], self.tree[b]);
            (a, b) = if ours.far == theirs.far { (ours.parent, theirs.parent) } else { (ours.far, theirs.far) };
        }
        a
    }

    /// Both must be reachable.
    pub fn dominates(&self, first: usize, second: usize) -> bool {
        self.ancestor(second, self.tree[first].depth) == first
    }

    /// For each block the header of the innermost loop around it that it does not head, or else 0.
    fn enclosing_headers(&self) -> Vec<usize> {
        let mut headers = vec![0; self.targets.len()];
        // Leads to the header of the outermost loop found so far.
        let mut outer: Vec<usize> = (0..self.targets.len()).collect();
        for header in self.reachable.iter().copied().rev() {
            let mut pending: Vec<usize> = self.latches(header).collect();
            while let Some(mut block) = pending.pop() {
                while outer[block] != block {
                    outer[block] = outer[outer[block]];
                    block = outer[block];
                }
                if block != header {
                    (headers[block], outer[block]) = (header, header);
                    pending.extend(self.entries(block));
                }
            }
        }
        headers
    }

    /// The reachable blocks, each after those that lead forward to it, with loops together and low indices first.
    pub fn order(&self) -> Vec<usize> {
        let headers = self.enclosing_headers();
        let mut waiting: Vec<usize> = (0..self.targets.len()).map(|block| self.entries(block).count()).collect();
        let mut ready = vec![BinaryHeap::new(); self.targets.len()];
        ready[0].push(Reverse(0));
        let (mut order, mut open) = (Vec::new(), vec![0]);
        while let Some(header) = open.last() {
            let Some(Reverse(block)) = ready[*header].pop() else {
                open.pop();
                continue;
            };
            order.push(block);
            open.extend(self.latches(block).next().map(|_| block));
            let mut targets = self.targets[block].clone();
            targets.sort_unstable();
            targets.dedup();
            for target in targets.into_iter().filter(|target| self.ranks[*target] > self.ranks[block]) {
                waiting[target] -= 1;
                ready[headers[target]].extend((waiting[target] == 0).then_some(Reverse(target)));
            }
        }
        order
    }
}

fn reverse_postorder(targets: &[Vec<usize>]) -> Vec<usize> {
    let (mut order, mut is_seen) = (Vec::new(), vec![false; targets.len()]);
    let mut path = vec![(0, targets[0].iter())];
    while let Some((block, rest)) = path.last_mut() {
        match rest.next() {
            Some(next) if std::mem::replace(&mut is_seen[*next], true) => {}
            Some(next) => path.push((*next, targets[*next].iter())),
            None => {
                order.push(*block);
                path.pop();
            }
        }
    }
    order.reverse();
    order
}
