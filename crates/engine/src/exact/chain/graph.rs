//! A loop's states and its ways out as nodes, and what one pass may do as edges.
//!
//! It is plain data, and says nothing of how it is solved.

use std::ops::Range;

use crate::components::Components;
use crate::exact::weights::Weights;

/// Where the trials go that a loop within a pass was not followed to the end of.
pub const LOST: u32 = 0;

pub struct Graph {
    /// For each node. A way out has none, and neither has a state that is yet to be run.
    edges: Vec<Range<u32>>,
    pub is_exit: Vec<bool>,
    /// For each edge, its node and its place among the `shifts`.
    pub targets: Vec<u32>,
    pub moves: Vec<u32>,
    /// What an edge adds to each counter. The first adds nothing.
    pub shifts: Vec<Vec<i64>>,
    /// The edges' weights, in parts. Only their ratios within one node matter.
    pub weights: Vec<Weights>,
}

impl Graph {
    pub fn new(counters: usize) -> Self {
        let (edges, shifts) = (std::iter::once(0..0).collect(), vec![vec![0; counters]]);
        Self {
            edges,
            is_exit: vec![false],
            targets: Vec::new(),
            moves: Vec::new(),
            shifts,
            weights: Vec::new(),
        }
    }

    pub fn nodes(&self) -> usize {
        self.edges.len()
    }

    pub fn edges(&self, node: u32) -> Range<usize> {
        let edges = &self.edges[node as usize];
        edges.start as usize..edges.end as usize
    }

    pub fn add_node(&mut self, is_exit: bool) -> u32 {
        self.edges.push(0..0);
        self.is_exit.push(is_exit);
        self.edges.len() as u32 - 1
    }

    /// All the edges of a node are added in a row.
    pub fn add_edge(&mut self, from: u32, to: u32, shift: u32) {
        let (edges, edge) = (&mut self.edges[from as usize], self.targets.len() as u32);
        *edges = if edges.end == 0 { edge } else { edges.start }..edge + 1;
        self.targets.push(to);
        self.moves.push(shift);
    }

    /// Makes the trials that get to these nodes stay there.
    pub fn end_at(&mut self, nodes: &[u32]) {
        nodes.iter().for_each(|node| self.edges[*node as usize] = 0..0);
    }

    /// Of the edges whose moves are `followed`.
    pub fn components(&self, followed: impl Fn(u32) -> bool) -> Components {
        let target = |edge: usize| followed(self.moves[edge]).then(|| self.targets[edge]);
        Components::find(self.nodes(), |node| self.edges(node), target)
    }

    /// The states that no trial ever gets away from, in order.
    pub fn closed_nodes(&self) -> Vec<u32> {
        let components = self.components(|_| true);
        let is_closed = |component: &u32| {
            let stays = |edge: usize| components.of_node[self.targets[edge] as usize] == *component;
            components
                .nodes(*component)
                .iter()
                .all(|node| !self.edges(*node).is_empty() && self.edges(*node).all(stays))
        };
        let closed = (0..components.count() as u32).filter(is_closed);
        let mut nodes: Vec<u32> =
            closed.flat_map(|component| components.nodes(component)).copied().collect();
        nodes.sort_unstable();
        nodes
    }
}
