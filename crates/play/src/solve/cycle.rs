//! A component with cycles: policy iteration, for two sides in the form of Hoffman and Karp.
//!
//! Every policy that is tried ends the game, so its values are those of a Markov chain. The last
//! one cannot be bettered by either side at any choice.

use oddsmith_model::Chooser;

use super::ending::Ways;
use super::linear::{Chain, Effort, Rows};
use super::{Goal, Graph, Solution, Trouble, View};

pub const OUTSIDE: u32 = u32::MAX;
/// Sweeps of value iteration, which find most of the best options at little cost.
const SWEEPS: usize = 6;
/// How often one side may be made to break up a cycle that the other has closed.
const MOST_ESCAPES: usize = 200;
/// A gain of this share of the largest value is real, however wide the bounds of a poor policy are.
const SURE_GAIN: f64 = 1e-9;

pub struct Part<'a> {
    pub graph: &'a Graph,
    pub nodes: &'a [u32],
    /// For each node of the graph, its place among these.
    places: &'a mut [u32],
}

impl Drop for Part<'_> {
    fn drop(&mut self) {
        self.nodes.iter().for_each(|node| self.places[*node as usize] = OUTSIDE);
    }
}

impl<'a> Part<'a> {
    pub fn new(graph: &'a Graph, nodes: &'a [u32], places: &'a mut [u32]) -> Self {
        nodes.iter().zip(0..).for_each(|(node, place)| places[*node as usize] = place);
        Self { graph, nodes, places }
    }

    /// Where an edge leads, unless it leads out.
    pub fn inside(&self, edge: usize) -> Option<usize> {
        Some(self.places[self.graph.targets[edge] as usize])
            .filter(|it| *it != OUTSIDE)
            .map(|it| it as usize)
    }

    pub fn choices(&self) -> impl Iterator<Item = u32> {
        self.nodes.iter().copied().filter(|node| self.graph.mover(*node).is_some())
    }

    /// The edges that a policy takes from a node, with their chances.
    pub fn taken(&self, node: u32, picks: &[u32]) -> impl Iterator<Item = (usize, f64)> + use<'a> {
        let (graph, pick) = (self.graph, picks[node as usize] as usize);
        let is_roll = graph.mover(node).is_none();
        let edges = if is_roll { graph.edges(node) } else { pick..pick + 1 };
        edges.map(move |edge| (edge, if is_roll { graph.weights[edge] } else { 1.0 }))
    }

    pub fn chain(&self, picks: &[u32], effort: &mut Effort<'_>) -> Result<Chain, Trouble> {
        let (mut rows, mut leaks) = (Rows::default(), vec![0.0; self.nodes.len()]);
        for (node, leak) in self.nodes.iter().zip(&mut leaks) {
            for (edge, chance) in self.taken(*node, picks) {
                match self.inside(edge) {
                    Some(place) => rows.add(place as u32, chance),
                    None => *leak += chance,
                }
            }
            rows.end_row();
        }
        Chain::new(rows, leaks, effort)
    }

    pub fn solve(
        &self,
        goal: Goal,
        solution: &mut Solution,
        effort: &mut Effort<'_>,
    ) -> Result<(), Trouble> {
        let ways = Ways::of(self);
        (0..SWEEPS).for_each(|_| self.sweep(goal, solution));
        if let Some(node) = ways.lead_out(&mut solution.picks, |_, _| true).first() {
            return Err(Trouble::NoWayOut(*node));
        }
        let mut escapes = 0;
        loop {
            effort.spend(10 * ways.count())?;
            self.evaluate(goal, solution, effort)?;
            let mut sides = [-1.0, 1.0].into_iter();
            let Some(switched) = sides.find_map(|sign| self.improve(goal, sign, solution)) else {
                break;
            };
            let trapped = ways.lead_out(&mut solution.picks, |_, _| false);
            let Some(stuck) = trapped.first() else { continue };
            // A switch that closes a cycle gains on every round. The other side must then get out.
            let mover = self.graph.mover(switched);
            let is_other = |node, _| goal == Goal::Aim && self.graph.mover(node) != mover;
            let trapped = ways.lead_out(&mut solution.picks, is_other);
            if !trapped.is_empty() {
                let own = trapped.into_iter().find(|node| self.graph.mover(*node) == mover);
                return Err(Trouble::Unbounded(own.unwrap_or(switched)));
            }
            escapes += 1;
            if escapes > MOST_ESCAPES {
                return Err(Trouble::Standoff(*stuck));
            }
        }
        if goal == Goal::Frontier {
            return Ok(());
        }
        let best: Vec<f64> = self.nodes.iter().map(|it| solution.values[*it as usize]).collect();
        self.break_ties(&ways, solution, effort)?;
        let own =
            self.nodes.iter().zip(best).map(|(it, best)| solution.values[*it as usize] - best);
        let edges = self.nodes.iter().flat_map(|node| self.graph.edges(*node));
        let later = edges.map(|edge| solution.losses[self.graph.targets[edge] as usize]);
        let loss = own.map(f64::abs).fold(0.0, f64::max) + later.fold(0.0, f64::max);
        self.nodes.iter().for_each(|node| solution.losses[*node as usize] = loss);
        Ok(())
    }

    fn sweep(&self, goal: Goal, solution: &mut Solution) {
        for &node in self.nodes {
            let view = solution.view(self.graph, goal);
            let pick = if self.graph.mover(node).is_some() { view.best(node) } else { 0 };
            solution.values[node as usize] = self.worth(view, node, pick).value;
            solution.picks[node as usize] = pick as u32;
        }
    }

    fn worth(&self, view: View<'_>, node: u32, pick: usize) -> super::Worth {
        if self.graph.mover(node).is_some() { view.option(node, pick) } else { view.roll(node) }
    }

    /// The values of the present policy. Their errors obey the same equations, with each node's
    /// residual in place of its gain.
    fn evaluate(
        &self,
        goal: Goal,
        solution: &mut Solution,
        effort: &mut Effort<'_>,
    ) -> Result<(), Trouble> {
        let chain = self.chain(&solution.picks, effort)?;
        let mut values = Vec::with_capacity(self.nodes.len());
        for node in self.nodes.iter().map(|node| *node as usize) {
            values.push(std::mem::take(&mut solution.values[node]));
            solution.errors[node] = 0.0;
        }
        // With 0 at every node inside, a node's worth is what it gains by itself and by leaving.
        let worths = |solution: &Solution| -> Vec<_> {
            let view = solution.view(self.graph, goal);
            self.nodes
                .iter()
                .map(|it| self.worth(view, *it, solution.picks[*it as usize] as usize))
                .collect()
        };
        let gains: Vec<f64> = worths(solution).iter().map(|worth| worth.value).collect();
        chain.solve(&gains, &mut values, 1e-14, effort)?;
        self.nodes
            .iter()
            .zip(&values)
            .for_each(|(node, value)| solution.values[*node as usize] = *value);
        let residuals = worths(solution).into_iter().zip(&values);
        let residuals: Vec<f64> =
            residuals.map(|(it, value)| it.error + (it.value - value).abs()).collect();
        let mut errors = vec![0.0; self.nodes.len()];
        chain.solve(&residuals, &mut errors, 1e-7, effort)?;
        self.nodes
            .iter()
            .zip(errors)
            .for_each(|(node, error)| solution.errors[*node as usize] = error);
        Ok(())
    }

    /// Switches one side to every option that is surely better, and gives a node that it switched.
    fn improve(&self, goal: Goal, sign: f64, solution: &mut Solution) -> Option<u32> {
        let size = |node: &u32| solution.values[*node as usize].abs() + self.graph.gain(*node).size;
        let sure_gain = SURE_GAIN * self.nodes.iter().map(size).fold(0.0, f64::max);
        let mut switched = None;
        for node in self.choices() {
            let view = solution.view(self.graph, goal);
            let best = view.best(node);
            let lead = view.lead(node, best, solution.picks[node as usize] as usize);
            if view.sign(node) == sign && lead.value > lead.error.min(sure_gain.max(1e-12)) {
                (solution.picks[node as usize], switched) = (best as u32, Some(node));
            }
        }
        switched
    }

    /// Ties go to the first option, unless the game would then never end.
    fn break_ties(
        &self,
        ways: &Ways<'_>,
        solution: &mut Solution,
        effort: &mut Effort<'_>,
    ) -> Result<(), Trouble> {
        let Solution { values, errors, picks, .. } = solution;
        let found = Solution {
            values: std::mem::take(values),
            errors: std::mem::take(errors),
            losses: Vec::new(),
            picks: Vec::new(),
        };
        let view = found.view(self.graph, Goal::Aim);
        let settled: Vec<u32> = self.nodes.iter().map(|node| picks[*node as usize]).collect();
        let is_tied = |node: u32, edge: usize| {
            view.is_as_good(node, edge, settled[self.places[node as usize] as usize] as usize)
        };
        for node in self.choices() {
            picks[node as usize] =
                self.graph.edges(node).find(|edge| is_tied(node, *edge)).unwrap_or_default() as u32;
        }
        ways.lead_out(picks, is_tied);
        let standoff = Chooser::BOTH.into_iter().find_map(|waiter| ways.standoff(waiter, is_tied));
        let has_moved =
            self.nodes.iter().zip(&settled).any(|(node, pick)| picks[*node as usize] != *pick);
        (*values, *errors) = (found.values, found.errors);
        match standoff {
            Some(node) => Err(Trouble::Standoff(node)),
            None if has_moved => self.evaluate(Goal::Aim, solution, effort),
            None => Ok(()),
        }
    }
}
