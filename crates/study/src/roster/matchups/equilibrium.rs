//! What perfect players field: the equilibrium of a zero-sum game, by linear programming.
//!
//! The matrix is known only within bounds. A mix is *plausible* if, at the upper bounds, it gets
//! against everything what the game is worth at the lower ones. Every truly perfect mix is plausible,
//! so the least and the most share among those bound the true ones.

use microlp::{ComparisonOp, OptimizationDirection, Problem, Variable};
use oddsmith_model::Cancellation;
use oddsmith_model::studies::Fielded;

use crate::roster::share::Share;

/// Above the solver's own tolerance, and below any share that matters.
const SLIGHT: f64 = 1e-6;
/// Keeps a mix that is just good enough from being refused for rounding.
const SLACK: f64 = 1e-10;
/// Each time that some choices are ruled out, the others are looked at again.
const ROUNDS: usize = 3;

/// What each of a player's choices gets against each of the other's.
type Payoffs = Vec<Vec<f64>>;

/// The mixes that get at least `worth` against every choice of the other player.
struct Mixes<'a> {
    payoffs: Payoffs,
    worth: f64,
    /// The choices that have not been ruled out.
    is_open: Vec<bool>,
    cancellation: &'a Cancellation,
}

/// For each side's choices, unless the solver fails. `pairings` are the first side's.
pub fn fielded(
    pairings: &[Vec<Share>],
    is_symmetric: bool,
    cancellation: &Cancellation,
) -> Option<Vec<Vec<Fielded>>> {
    let reversed = |column: usize| pairings.iter().map(|row| row[column].rest()).collect();
    let of_second: Vec<Vec<Share>> = (0..pairings[0].len()).map(reversed).collect();
    let sides = &[pairings, &of_second][..if is_symmetric { 1 } else { 2 }];
    let mixes = |side: &[Vec<Share>], hoped: fn(Share) -> f64, feared: fn(Share) -> f64| {
        let payoffs = |of: fn(Share) -> f64| -> Payoffs {
            side.iter().map(|row| row.iter().copied().map(of).collect()).collect()
        };
        let worth = if is_symmetric { 0.5 } else { worth(&payoffs(feared))? };
        Some(Mixes {
            payoffs: payoffs(hoped),
            worth,
            is_open: vec![true; side.len()],
            cancellation,
        })
    };
    let plausible = sides.iter().map(|side| mixes(side, |it| it.bounds().1, |it| it.bounds().0));
    let mut plausible: Vec<Mixes<'_>> = plausible.collect::<Option<_>>()?;
    for _ in 0..ROUNDS {
        let open = (0..sides.len())
            .map(|side| plausible[side].still_open(&plausible[(side + 1) % sides.len()]));
        let open: Vec<Vec<bool>> = open.collect::<Option<_>>()?;
        if plausible.iter().zip(&open).all(|(mixes, open)| mixes.is_open == *open) {
            break;
        }
        plausible.iter_mut().zip(open).for_each(|(mixes, open)| mixes.is_open = open);
    }
    let of_side = |(side, plausible): (&&[Vec<Share>], &Mixes<'_>)| {
        let mut likeliest = mixes(side, |it| it.value, |it| it.value)?;
        likeliest.is_open.clone_from(&plausible.is_open);
        let fielded = |(choice, share): (usize, f64)| {
            let [least, most] = plausible.extremes(choice)?.map(|mix| tidied(mix[choice]));
            let share = tidied(share);
            let is_settled = most - least < 10.0 * SLIGHT;
            let range =
                if is_settled { (share, share) } else { (least.min(share), most.max(share)) };
            Some(Fielded { share, range })
        };
        likeliest.central()?.into_iter().enumerate().map(fielded).collect()
    };
    sides.iter().zip(&plausible).map(of_side).collect()
}

fn tidied(share: f64) -> f64 {
    if share < SLIGHT { 0.0 } else { (share.min(1.0) * 1e7).round() / 1e7 }
}

/// What a player can be sure of with the best mix.
fn worth(payoffs: &Payoffs) -> Option<f64> {
    let mut problem = Problem::new(OptimizationDirection::Maximize);
    let shares = add_mix(&mut problem, payoffs.iter().map(|_| (0.0, true)));
    let worth = problem.add_var(1.0, (0.0, 1.0));
    for other in 0..payoffs[0].len() {
        let terms = takings(&shares, payoffs, other).chain([(worth, -1.0)]);
        problem.add_constraint(terms.collect::<Vec<_>>(), ComparisonOp::Ge, -0.5);
    }
    Some(problem.solve().ok()?.into_solution().ok()?.objective())
}

/// Each choice has a gain, and whether it may be made at all.
fn add_mix(problem: &mut Problem, choices: impl Iterator<Item = (f64, bool)>) -> Vec<Variable> {
    let shares: Vec<Variable> =
        choices.map(|(gain, is_open)| problem.add_var(gain, (0.0, f64::from(is_open)))).collect();
    let all: Vec<_> = shares.iter().map(|share| (*share, 1.0)).collect();
    problem.add_constraint(all, ComparisonOp::Eq, 1.0);
    shares
}

/// What a mix gets against one choice, beyond an even share. The solver wants no coefficient far
/// smaller than the others, so the crumbs of rounding are left out.
fn takings(
    shares: &[Variable],
    payoffs: &Payoffs,
    other: usize,
) -> impl Iterator<Item = (Variable, f64)> {
    let terms = shares.iter().zip(payoffs).map(move |(share, row)| (*share, row[other] - 0.5));
    terms.filter(|(_, lead)| lead.abs() > SLACK / 2.0)
}

impl Mixes<'_> {
    /// The one that gains most.
    fn best(&self, gain: impl Fn(usize) -> f64) -> Option<Vec<f64>> {
        self.cancellation.check().ok()?;
        let mut problem = Problem::new(OptimizationDirection::Maximize);
        let choices = self.is_open.iter().enumerate().map(|(choice, open)| (gain(choice), *open));
        let shares = add_mix(&mut problem, choices);
        for other in 0..self.payoffs[0].len() {
            let terms: Vec<_> = takings(&shares, &self.payoffs, other).collect();
            problem.add_constraint(terms, ComparisonOp::Ge, self.worth - 0.5 - SLACK);
        }
        let solution = problem.solve().ok()?.into_solution().ok()?;
        Some(shares.iter().map(|share| solution.var_value(*share)).collect())
    }

    /// Those with the least and the most of a choice.
    fn extremes(&self, choice: usize) -> Option<[Vec<f64>; 2]> {
        let with = |sign: f64| match self.is_open[choice] {
            true => self.best(|other| if other == choice { sign } else { 0.0 }),
            false => Some(vec![0.0; self.is_open.len()]),
        };
        Some([with(-1.0)?, with(1.0)?])
    }

    /// Where several mixes are perfect, one in their midst, so that twins get equal shares.
    fn central(&self) -> Option<Vec<f64>> {
        let mut corners = Vec::new();
        for choice in 0..self.is_open.len() {
            let [least, most] = self.extremes(choice)?;
            corners.extend((most[choice] - least[choice] > 100.0 * SLIGHT).then_some(most));
        }
        if corners.is_empty() {
            return self.best(|_| 0.0);
        }
        let mean = |choice: usize| {
            corners.iter().map(|mix| mix[choice]).sum::<f64>() / corners.len() as f64
        };
        Some((0..self.is_open.len()).map(mean).collect())
    }

    /// A perfect player makes only choices that get the game's worth against a perfect opponent.
    fn still_open(&self, opponent: &Self) -> Option<Vec<bool>> {
        let is_open = |(payoffs, is_open): (&Vec<f64>, &bool)| {
            let kindest =
                if *is_open { opponent.best(|other| payoffs[other])? } else { Vec::new() };
            let most: f64 = kindest.iter().zip(payoffs).map(|(share, payoff)| share * payoff).sum();
            Some(*is_open && most >= self.worth - SLIGHT)
        };
        self.payoffs.iter().zip(&self.is_open).map(is_open).collect()
    }
}
