//! Whether a loop ends, and how soon.

use oddsmith_model::{Error, Span, limits};

use super::Setback;
use super::circuit::Circuit;
use super::elimination::Elimination;
use super::exploring::Explorer;
use super::graph::Graph;
use super::scalar::Scalar;
use crate::exact::budget::Budget;
use crate::exact::solver::Solver;
use crate::exact::stop::{Overrun, Stop};
use crate::exact::weights::{Extended, Weights};
use crate::plan::{Guesses, Reg};

/// Where a loop's states may have no end, it is first solved with so many, and then twice as many.
const FIRST_STATES: usize = 128;
/// For the sake of a fraction or of a message, no more of such states are tried.
const MOST_DOUBTFUL_STATES: usize = 20_000;
/// Trials that are nearly as many as ever after so many steps into new states will not end in time.
const LONGEST_DRIFT: u64 = 30_000;
/// Under 1e-16 of the trials make so many times the passes that are expected of the slowest state.
const SAFE_WAITS: f64 = 100.0;

/// The trials that enter a loop: the node of each row, and its weight.
pub type Starts<'s> = (&'s [u32], &'s Weights);

/// Whether more of the trials than its `share` may be caught.
pub fn never_ends(span: &Span, share: Option<f64>, may_be_more: bool) -> Error {
    let least = if may_be_more { "at least " } else { "" };
    let spelt = |share: f64| match share {
        0.9999.. => "all".into(),
        1e-4.. => format!("{least}{:.2}%", 100.0 * share),
        _ => format!("{least}{share:.3e}"),
    };
    let note = share
        .map(|share| format!("the share of its trials that stay in it for good: {}", spelt(share)));
    note.into_iter()
        .fold(Error::at(span, "this loop may never end"), Error::note)
        .help("make sure that it can always end, or cap it with a counter")
}

fn drifts_away(explorer: &Explorer<'_>, share: f64) -> Stop {
    let span = &explorer.passes.step.span;
    let remark = format!(
        "the loop at {span:?} may never end: {:.3}% of its trials drift further than can be followed",
        100.0 * share
    );
    explorer
        .blamed(Stop::because(remark))
        .noting(|overrun| (overrun.may_never_end, overrun.is_hopeless) = (true, true))
}

impl Solver<'_> {
    /// Finds the states, or all but those that next to no trial gets to.
    pub(super) fn explore(
        &mut self,
        explorer: &mut Explorer<'_>,
        starts: Starts<'_>,
    ) -> Result<(), Setback> {
        let mut most =
            if explorer.may_have_no_end { FIRST_STATES + starts.0.len() } else { usize::MAX };
        let (mut beyond, tolerance) = (1.0, self.depth.tolerance);
        loop {
            let is_whole = explorer.explore(most, self)?;
            if !explorer.graph.closed_nodes().is_empty() {
                return Err(Setback::Final(Stop::Fault(self.trap(explorer, starts))));
            }
            if is_whole {
                return Ok(());
            }
            if tolerance == 0.0 && most > MOST_DOUBTFUL_STATES {
                return Err(Stop::NoFraction.into());
            }
            if tolerance > 0.0 {
                let share = self.share_ending_at(&explorer.frontier(), &explorer.graph, starts)?;
                if share <= tolerance / 2.0 {
                    return Ok(());
                }
                if explorer.runs() > LONGEST_DRIFT
                    && self.has_no_bound(explorer)
                    && share < 0.999
                    && share > beyond / 4.0
                {
                    return Err(Setback::Final(drifts_away(explorer, share)));
                }
                beyond = share;
            }
            most *= 2;
        }
    }

    fn has_no_bound(&self, explorer: &Explorer<'_>) -> bool {
        let is_open = |reg: &Reg| {
            self.task.counter(*reg).is_none()
                && self.task.plan.ranges[reg.index()].size() > limits::PASSES
        };
        explorer.passes.step.carried.iter().map(|it| &it.reg).any(is_open)
    }

    /// The error for a loop with closed components. Within another step, its trials are only cases.
    fn trap(&mut self, explorer: &mut Explorer<'_>, starts: Starts<'_>) -> Error {
        let span = &explorer.passes.step.span;
        if self.is_nested() || explorer.explore(MOST_DOUBTFUL_STATES, self).is_err() {
            return never_ends(span, None, true);
        }
        let closed = explorer.graph.closed_nodes();
        explorer.graph.end_at(&closed);
        let [caught, unknown] = [closed, explorer.frontier()]
            .map(|ends| self.share_ending_at(&ends, &explorer.graph, starts).ok());
        never_ends(span, caught, unknown > caught.map(|caught| 1e-5 * caught))
    }

    fn share_ending_at(
        &mut self,
        ends: &[u32],
        graph: &Graph,
        (nodes, weights): Starts<'_>,
    ) -> Result<f64, Stop> {
        let (edges, starts) = (Extended::of_edges(graph), Extended::of_weights(weights));
        self.budget.spend(8 * edges.len())?;
        let mut circuit = Circuit::new(graph, &edges, vec![true; graph.shifts.len()]);
        let reached =
            circuit.spread(nodes.iter().copied().zip(starts.iter().copied()), self.budget)?;
        let ended = reached.into_iter().filter(|(node, _)| ends.binary_search(node).is_ok());
        Ok(Extended::sum(&ended.map(|(_, chance)| chance).collect::<Vec<_>>())
            .over(Extended::sum(&starts)))
    }

    /// A counter's range rests on a number of passes, which trials must all but never get to.
    /// `strides` has the most that each moves on a cycle. Gives the longest wait.
    pub(super) fn check_passes(
        &mut self,
        explorer: &Explorer<'_>,
        strides: &[u64],
    ) -> Result<f64, Stop> {
        let (has_counter, sure) =
            (strides.iter().any(|stride| *stride > 0), explorer.passes.step.sure_passes);
        if !has_counter && sure == u64::MAX {
            return Ok(0.0);
        }
        let wait = longest_wait(&explorer.graph, self.budget)?;
        let fits = |(reg, stride): (Reg, &u64)| {
            *stride == 0
                || wait * SAFE_WAITS * *stride as f64
                    <= self.task.plan.ranges[reg.index()].size() as f64 / 2.0
        };
        if explorer.counters().zip(strides).all(fits) && wait * SAFE_WAITS <= sure as f64 {
            return Ok(if has_counter { wait } else { 0.0 });
        }
        let span = &explorer.passes.step.span;
        let remark = Some(format!(
            "the loop at {span:?} can take some {:.0e} passes, too many to count",
            wait.min(f64::MAX)
        ));
        Err(Stop::LongLoop {
            mark: Guesses::mark(span),
            overrun: Overrun { remark, may_never_end: true, ..Overrun::default() }.into(),
        })
    }
}

/// The most passes that a trial in any state may yet expect to make.
fn longest_wait(graph: &Graph, budget: &mut Budget) -> Result<f64, Stop> {
    let (weights, components, mut waits) =
        (f64::of_edges(graph), graph.components(|_| true), vec![0.0; graph.nodes()]);
    budget.spend(4 * weights.len())?;
    for component in (0..components.count() as u32)
        .filter(|it| !graph.edges(components.nodes(*it)[0]).is_empty())
    {
        let nodes = components.nodes(component);
        let edge =
            |edge: usize| (components.position(graph.targets[edge], component), &weights[edge]);
        let eliminated =
            Elimination::new(nodes.iter().map(|node| graph.edges(*node).map(edge)), budget)?;
        // The component's own waits are still 0.
        let cost = |node: &u32| {
            graph
                .edges(*node)
                .map(|edge| weights[edge] * (1.0 + waits[graph.targets[edge] as usize]))
                .sum()
        };
        let mut costs: Vec<f64> = nodes.iter().map(cost).collect();
        eliminated.expect(&mut costs);
        nodes
            .iter()
            .zip(costs)
            .for_each(|(node, wait)| waits[*node as usize] = wait.min(f64::INFINITY));
    }
    Ok(waits.into_iter().fold(0.0, f64::max))
}
