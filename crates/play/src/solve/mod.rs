//! Solves a game graph, one strongly connected component at a time, from the end backwards.
//!
//! A node on no cycle takes one step of backward induction. A component with cycles takes policy
//! iteration. Each value comes with a bound on its error, and options that it cannot tell apart tie.

mod cycle;
mod ending;
mod graph;
mod linear;
mod visits;

use oddsmith_engine::Components;
use oddsmith_model::{Cancellation, Chooser, Error};

pub use graph::{END, Gain, Graph, ROOT};
use linear::Effort;
pub use visits::visits;

/// Why a game has no solution.
pub enum Trouble {
    Fault(Error),
    FaultAt(u32, Error),
    TooLarge,
    /// The roll at this step has too many outcomes.
    LargeRoll(usize),
    /// From this node no play ends the game.
    NoWayOut(u32),
    /// Who chooses at this node gains by going round for ever.
    Unbounded(u32),
    /// Each side would rather wait than be the one to move on.
    Standoff(u32),
    /// The value is known no better than this.
    Imprecise(f64),
}

impl From<Error> for Trouble {
    fn from(error: Error) -> Self {
        Self::Fault(error)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Goal {
    Aim,
    /// Both sides together try to get to a node that is not explored.
    Frontier,
}

/// For each node.
pub struct Solution {
    /// What the player still gains from there on.
    pub values: Vec<f64>,
    /// Bounds on what rounding has done to the values, which are those of the policy.
    pub errors: Vec<f64>,
    /// Bounds on what is given away by taking options that only seem to tie. If these counted as
    /// errors, each would widen the ties before it, and so grow from choice to choice.
    pub losses: Vec<f64>,
    /// The edge that is chosen.
    pub picks: Vec<u32>,
}

/// A value with a bound on its error.
#[derive(Clone, Copy)]
pub struct Worth {
    pub value: f64,
    pub error: f64,
}

/// A graph with the values that are known so far.
#[derive(Clone, Copy)]
pub struct View<'a> {
    graph: &'a Graph,
    goal: Goal,
    solution: &'a Solution,
}

pub fn components(graph: &Graph) -> Components {
    Components::find(graph.nodes, |node| graph.edges(node), |edge| Some(graph.targets[edge]))
}

fn is_cyclic(graph: &Graph, nodes: &[u32]) -> bool {
    nodes.len() > 1 || graph.targets[graph.edges(nodes[0])].contains(&nodes[0])
}

pub fn solve(graph: &Graph, goal: Goal, stop: &Cancellation) -> Result<Solution, Trouble> {
    let [values, errors, losses] = std::array::from_fn(|_| vec![0.0; graph.nodes]);
    let mut solution = Solution { values, errors, losses, picks: vec![0; graph.nodes] };
    solution.values[graph.explored()..].fill(f64::from(goal == Goal::Frontier));
    let (components, mut effort) = (components(graph), Effort::new(stop));
    let mut places = vec![cycle::OUTSIDE; graph.nodes];
    for nodes in (0..components.count() as u32).map(|component| components.nodes(component)) {
        let node = nodes[0];
        if is_cyclic(graph, nodes) {
            let part = cycle::Part::new(graph, nodes, &mut places);
            part.solve(goal, &mut solution, &mut effort)?;
        } else if !graph.edges(node).is_empty() {
            let view = solution.view(graph, goal);
            let (pick, worth) = match graph.mover(node) {
                Some(_) => view.first_of_the_best(node),
                None => (0, view.roll(node)),
            };
            let (loss, node) = (view.loss(node, pick), node as usize);
            solution.losses[node] = loss;
            (solution.values[node], solution.errors[node]) = (worth.value, worth.error);
            solution.picks[node] = pick as u32;
        }
    }
    Ok(solution)
}

impl Solution {
    /// How far the game's value may be from that of best play.
    pub fn bound(&self) -> f64 {
        self.errors[ROOT as usize] + self.losses[ROOT as usize]
    }

    pub fn view<'a>(&'a self, graph: &'a Graph, goal: Goal) -> View<'a> {
        View { graph, goal, solution: self }
    }
}

/// What adding up so many terms of this total size may lose.
fn rounding(terms: usize, size: f64) -> f64 {
    (terms + 8) as f64 * f64::EPSILON * size
}

impl View<'_> {
    /// 1 where the value is to be raised, and -1 where it is to be lowered.
    fn sign(self, node: u32) -> f64 {
        let opposes = self.goal == Goal::Aim && self.graph.mover(node) == Some(Chooser::Opponent);
        if opposes { -1.0 } else { 1.0 }
    }

    fn gain(self, node: u32) -> Gain {
        if self.goal == Goal::Aim { self.graph.gain(node) } else { Gain::default() }
    }

    fn gain_of_option(self, edge: usize) -> f64 {
        if self.goal == Goal::Aim { self.graph.weights[edge] } else { 0.0 }
    }

    fn roll(self, node: u32) -> Worth {
        let (mut total, mut error, edges) = (self.gain(node), 0.0, self.graph.edges(node));
        for edge in edges.clone() {
            let (target, chance) = (self.graph.targets[edge] as usize, self.graph.weights[edge]);
            total.add(chance * self.solution.values[target]);
            error += chance * self.solution.errors[target];
        }
        Worth { value: total.sum, error: error + rounding(edges.len(), total.size) }
    }

    pub fn option(self, node: u32, edge: usize) -> Worth {
        let target = self.graph.targets[edge] as usize;
        let (later, error) = (self.solution.values[target], self.solution.errors[target]);
        let error = error + rounding(2, later.abs() + self.gain(node).size);
        Worth { value: self.gain_of_option(edge) + later, error }
    }

    /// How much better one option is than another, for the side that chooses.
    pub fn lead(self, node: u32, edge: usize, other: usize) -> Worth {
        let (own, other) = (self.option(node, edge), self.option(node, other));
        Worth { value: self.sign(node) * (own.value - other.value), error: own.error + other.error }
    }

    fn best(self, node: u32) -> usize {
        let worth = |edge: usize| {
            self.sign(node)
                * (self.gain_of_option(edge)
                    + self.solution.values[self.graph.targets[edge] as usize])
        };
        let better = |best, edge| if worth(edge) > worth(best) { edge } else { best };
        self.graph.edges(node).reduce(better).expect("a choice has an option")
    }

    fn is_as_good(self, node: u32, edge: usize, best: usize) -> bool {
        let lead = self.lead(node, best, edge);
        lead.value <= lead.error
    }

    fn first_of_the_best(self, node: u32) -> (usize, Worth) {
        let best = self.best(node);
        let first =
            self.graph.edges(node).find(|edge| self.is_as_good(node, *edge, best)).unwrap_or(best);
        (first, self.option(node, first))
    }

    fn loss(self, node: u32, pick: usize) -> f64 {
        let later = |edge: usize| self.solution.losses[self.graph.targets[edge] as usize];
        let edges = self.graph.edges(node);
        match self.graph.mover(node) {
            Some(_) => {
                edges.map(|it| self.lead(node, it, pick).value + later(it)).fold(0.0, f64::max)
            }
            None => edges.map(|edge| self.graph.weights[edge] * later(edge)).sum(),
        }
    }
}
