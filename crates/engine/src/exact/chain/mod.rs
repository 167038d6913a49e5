//! Loops as Markov chains: each state is run once, and the chances of the ways out are solved for.

mod circuit;
mod elimination;
mod ending;
mod exploring;
mod graph;
mod levels;
mod moments;
mod scalar;
mod waiting;

use super::factor::{Factor, classes};
use super::schedule::ScheduledLoop;
use super::solver::Solver;
use super::state::State;
use super::stop::Stop;
use super::weights::{Extended, Weights};
use crate::plan::{Range, Reg};
use exploring::Explorer;
use graph::LOST;
use levels::{Arrivals, Levels};
use scalar::{Ratio, Scalar};

pub use ending::never_ends;

/// With more lost than this, the chain says too little of the loop.
const MOST_LOST: f64 = 1e-6;

pub enum Setback {
    Final(Stop),
    /// The loop may still be followed pass by pass.
    Passing(Stop),
}

impl From<Stop> for Setback {
    fn from(stop: Stop) -> Self {
        match &stop {
            Stop::OverBudget(_) if !stop.is_at_any_depth() => Self::Passing(stop),
            // It may lie further on than a trial will ever get, as an overflow does.
            Stop::Fault(_) => Self::Passing(stop),
            _ => Self::Final(stop),
        }
    }
}

/// A loop with all its states known, and the trials that enter it.
struct Chain<'c> {
    explorer: &'c Explorer<'c>,
    levels: &'c Levels<'c>,
    /// Trials that are solved together. Each has its node, its counters, and its row of `weights`.
    parties: Vec<Vec<u32>>,
    nodes: &'c [u32],
    counters: Vec<&'c [i64]>,
    weights: &'c Weights,
}

impl Solver<'_> {
    /// The trials as they leave the loop, with a column for each of `regs`.
    pub(super) fn solve_chain(
        &mut self,
        passes: &ScheduledLoop<'_>,
        inside: &State,
        regs: &[Reg],
    ) -> Result<Factor, Setback> {
        let mut explorer = Explorer::new(passes, inside, regs, self.task);
        let mut starts = inside.joined(&[regs, &explorer.regs].concat(), self.budget)?;
        let nodes = explorer.start(&mut starts, self.task);
        self.explore(&mut explorer, (&nodes, &starts.weights))?;

        // What the loop does not touch goes along with each trial.
        let columns = |is_own: bool| {
            let regs = &explorer.regs;
            starts.columns.iter().filter(move |(reg, _)| regs.contains(reg) == is_own)
        };
        let [by_state, by_baggage] =
            [true, false].map(|own| classes(columns(own).map(|(_, it)| &it[..]), starts.rows()));
        let mut given = Factor::new(columns(false).cloned().collect(), starts.weights.clone());
        let (parties, case_of_row, weights) = if by_baggage.firsts.len() <= by_state.firsts.len() {
            let mut parties = vec![Vec::new(); by_baggage.firsts.len()];
            by_baggage
                .of_row
                .iter()
                .zip(0..)
                .for_each(|(party, row)| parties[*party as usize].push(row));
            given = Factor::new(
                given.of_rows(&by_baggage.firsts).columns,
                Weights::ones(parties.len()),
            );
            (parties, (0..given.rows() as u32).collect(), &starts.weights)
        } else {
            let parties = by_state.firsts.iter().map(|row| vec![*row]).collect();
            (parties, by_state.of_row, &Weights::ones(starts.rows()))
        };
        let counters: Vec<&[i64]> =
            explorer.counters().filter_map(|reg| starts.column(reg)).collect();
        let caps =
            explorer.counters().map(|reg| self.task.clamp(reg).unwrap_or(Range::ALL)).collect();
        let mut levels = Levels::new(&explorer.graph, caps, &counters, self.depth.tolerance);
        levels.longest_wait = self.check_passes(&explorer, &levels.strides)?;
        let chain = Chain {
            explorer: &explorer,
            levels: &levels,
            parties,
            nodes: &nodes,
            counters,
            weights,
        };
        let outcomes = self.outcomes_of(&chain)?;
        given.unsolved = starts.unsolved;
        let mut trials =
            given.mixed(&case_of_row, &outcomes.iter().collect::<Vec<_>>(), false, self.budget)?;
        trials.merge_anew(self.budget)?;
        trials.weights.reduce();
        Ok(trials)
    }

    /// For each party, in fractions if they can be afforded.
    fn outcomes_of(&mut self, chain: &Chain<'_>) -> Result<Vec<Factor>, Stop> {
        let is_exact =
            chain.explorer.is_exact() && chain.weights.is_exact() && self.budget.has_long_work();
        if self.task.is_averaging && !chain.counters.is_empty() {
            return if is_exact { self.averaged(chain) } else { Err(Stop::NoFraction) };
        }
        if is_exact && chain.levels.have_an_end() {
            match self.outcomes_in::<Ratio>(chain) {
                Err(Stop::NoFraction) => {}
                solved => return solved,
            }
        }
        match self.depth.is_extended {
            _ if self.depth.tolerance == 0.0 && !chain.levels.have_an_end() => {
                Err(Stop::NoFraction)
            }
            true => self.outcomes_in::<Extended>(chain),
            false => self.outcomes_in::<f64>(chain),
        }
    }

    fn outcomes_in<S: Scalar>(&mut self, chain: &Chain<'_>) -> Result<Vec<Factor>, Stop> {
        let graph = &chain.explorer.graph;
        S::afford_edges(graph, self.budget)?;
        let (edges, weights) = (S::of_edges(graph), S::of_weights(chain.weights));
        let mut circuits = chain.levels.circuits(&edges);
        let (mut outcomes, mut rows) = (Vec::new(), 0);
        for party in &chain.parties {
            let arrivals = circuits.follow(chain.entering(party, &weights), self.budget);
            // So many visits would magnify a chance that was only kept from vanishing.
            if circuits.longest_stay() > 1e12 {
                return Err(Stop::Underflow);
            }
            let counters = chain.explorer.counters().map(|reg| (reg, circuits.levels_solved));
            let blame = |stop: Stop| stop.noting(|overrun| overrun.crowd.extend(counters));
            outcomes.push(self.leaving(chain, arrivals.map_err(blame)?)?);
            rows += outcomes[outcomes.len() - 1].rows();
            self.budget.check_table(rows, chain.explorer.regs.len())?;
        }
        Ok(outcomes)
    }

    fn leaving<S: Scalar>(
        &mut self,
        chain: &Chain<'_>,
        arrivals: Arrivals<S>,
    ) -> Result<Factor, Stop> {
        let Arrivals { nodes, counters, weights, unsolved, entering } = arrivals;
        if nodes.is_empty() || unsolved > MOST_LOST * entering + 1e-280 {
            return Err(Stop::over_budget());
        }
        let weights = S::to_weights(weights, self.budget)?;
        let mut leaving = Factor::new(chain.explorer.exit_columns(&nodes, counters), weights);
        leaving.unsolved = unsolved;
        leaving.merge_anew(self.budget)?;
        Ok(leaving)
    }
}

impl Chain<'_> {
    /// Each of a party's rows as a node, its counters, and its weight.
    fn entering<S: Clone>(&self, party: &[u32], weights: &[S]) -> Vec<(u32, Vec<i64>, S)> {
        let entering = |row: usize| {
            debug_assert_ne!(self.nodes[row], LOST);
            (
                self.nodes[row],
                self.counters.iter().map(|column| column[row]).collect(),
                weights[row].clone(),
            )
        };
        party.iter().map(|row| entering(*row as usize)).collect()
    }
}
