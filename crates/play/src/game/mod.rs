//! The graph of a game: every state that any play can lead to, at each roll and each choice.

mod cups;
mod explore;
mod rolls;
mod slots;
mod states;

use oddsmith_language::rule::Rule;
use oddsmith_language::trace::{SeededDice, Trial};
use oddsmith_model::{Cancellation, Result, Value};

use crate::flow::Flow;
use crate::refusal;
use crate::solve::{self, Goal, Graph, ROOT, Solution, Trouble};
use explore::Explorer;
pub use states::{Code, States};

/// After so many states, it is tried whether the rest can matter.
const CHECKPOINTS: [usize; 3] = [1 << 13, 1 << 16, 1 << 19];
/// No number passes 2^63, so no two results of a trial are further apart than this.
const WIDEST_STAKE: f64 = 3.7e19;
/// The most that the states beyond those explored may change the game's value.
const NEGLIGIBLE: f64 = 1e-14;
/// As a share of the game's value. Only `policy` states the bound, so it must be too small to show.
const WIDEST_BOUND: f64 = 1e-6;

pub struct Game {
    pub graph: Graph,
    pub states: States,
    /// For each node that is a choice, its list of options.
    pub options: Vec<Code>,
    pub solution: Solution,
    /// If some states are unexplored: for each node, the highest chance that any play gets to one.
    reach: Option<Vec<f64>>,
}

impl Game {
    /// How much the unexplored states could change a node's value.
    pub fn doubt(&self, node: u32) -> f64 {
        self.reach.as_ref().map_or(0.0, |reach| reach[node as usize] * WIDEST_STAKE)
    }

    pub fn is_cut_off(&self) -> bool {
        self.reach.is_some()
    }
}

pub fn solved(rule: &Rule, flow: &Flow, cell: &[Value], stop: &Cancellation) -> Result<Game> {
    let mut dice = SeededDice::new(0, 0);
    let mut explorer = Explorer::new(rule, flow, cell, Trial::new(rule, cell, &mut dice), stop);
    match explore_and_solve(&mut explorer, stop) {
        Ok((solution, reach)) => {
            let Explorer { graph, states, options, .. } = explorer;
            Ok(Game { graph, states, options, solution, reach })
        }
        Err(trouble) => Err(refusal::error(trouble, rule, flow, &explorer.states)),
    }
}

fn explore_and_solve(
    explorer: &mut Explorer<'_>,
    stop: &Cancellation,
) -> Result<(Solution, Option<Vec<f64>>), Trouble> {
    let mut reach = None;
    for most in CHECKPOINTS.into_iter().chain([usize::MAX]) {
        if explorer.explore(most)? {
            break;
        }
        // A player who may roll on for ever has endless situations, but is all but sure to go bust.
        match solve::solve(&explorer.graph, Goal::Frontier, stop) {
            Ok(found) if found.values[ROOT as usize] * WIDEST_STAKE <= NEGLIGIBLE => {
                reach = Some(found.values);
                break;
            }
            Ok(_) | Err(Trouble::TooLarge | Trouble::Unbounded(_)) => {}
            Err(trouble) => return Err(trouble),
        }
    }
    let solution = solve::solve(&explorer.graph, Goal::Aim, stop)?;
    match solution.bound() <= WIDEST_BOUND * solution.values[ROOT as usize].abs().max(1.0) {
        true => Ok((solution, reach)),
        false => Err(Trouble::Imprecise(solution.bound())),
    }
}
