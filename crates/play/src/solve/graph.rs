//! A stochastic game as plain data. The player maximises the sum of all gains up to the end.

use std::ops::Range;

use oddsmith_model::Chooser;

pub const END: u32 = 0;
pub const ROOT: u32 = 1;

/// Nodes get their edges in order. Those that have none yet are the frontier.
pub struct Graph {
    pub nodes: usize,
    starts: Vec<u32>,
    /// For each explored node: who chooses there, unless chance does.
    movers: Vec<Option<Chooser>>,
    /// The mean gain of a roll. Of a choice, only the largest size of its options' gains.
    gains: Vec<Gain>,
    pub targets: Vec<u32>,
    /// The chance of an outcome, or the gain of an option.
    pub weights: Vec<f64>,
    open: Gain,
}

/// A sum, with the sum of its terms' sizes, from which its rounding error follows.
#[derive(Clone, Copy, Default)]
pub struct Gain {
    pub sum: f64,
    pub size: f64,
}

impl Gain {
    pub fn add(&mut self, term: f64) {
        (self.sum, self.size) = (self.sum + term, self.size + term.abs());
    }
}

impl Graph {
    pub fn new() -> Self {
        let (targets, weights, open) = Default::default();
        Self {
            nodes: 2,
            starts: vec![0, 0],
            movers: vec![None],
            gains: vec![open],
            targets,
            weights,
            open,
        }
    }

    pub fn explored(&self) -> usize {
        self.movers.len()
    }

    pub fn edge_count(&self) -> usize {
        self.targets.len()
    }

    pub fn edges(&self, node: u32) -> Range<usize> {
        match self.starts.get(node as usize..node as usize + 2) {
            Some(&[start, end]) => start as usize..end as usize,
            _ => 0..0,
        }
    }

    pub fn mover(&self, node: u32) -> Option<Chooser> {
        *self.movers.get(node as usize)?
    }

    pub fn gain(&self, node: u32) -> Gain {
        self.gains[node as usize]
    }

    pub fn add_outcome(&mut self, target: u32, chance: f64, gain: Gain) {
        self.open.sum += chance * gain.sum;
        self.open.size += chance * gain.size;
        // Like outcomes tend to follow one another.
        let has_edges = self.starts.last() < Some(&(self.targets.len() as u32));
        match self.weights.last_mut().filter(|_| has_edges && self.targets.last() == Some(&target))
        {
            Some(earlier) => *earlier += chance,
            None => self.add_edge(target, chance),
        }
    }

    pub fn add_option(&mut self, target: u32, gain: Gain) {
        self.open.size = self.open.size.max(gain.size);
        self.add_edge(target, gain.sum);
    }

    fn add_edge(&mut self, target: u32, weight: f64) {
        self.targets.push(target);
        self.weights.push(weight);
    }

    pub fn finish_node(&mut self, mover: Option<Chooser>) {
        self.movers.push(mover);
        self.gains.push(std::mem::take(&mut self.open));
        self.starts.push(self.targets.len() as u32);
    }
}
