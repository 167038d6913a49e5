//! How far loops are followed: far enough to prove each figure, while the budget lasts.

use super::budget::Budget;
use super::prepare::Task;
use super::schedule::schedule;
use super::solution::Solution;
use super::solver::{self, Depth};
use super::stop::Stop;
use crate::plan::{Plan, Record, Step};

/// The most that may stay unsolved of the probability that an output has recorded.
const UNSOLVED_SHARE: f64 = 1e-15;
/// The share of a loop's probability that may be left in it: usually, at worst, and at best.
const USUAL_TOLERANCE: f64 = 1e-23;
const SHALLOWEST_TOLERANCE: f64 = 2e-16;
const DEEPEST_TOLERANCE: f64 = 1e-200;
/// Of an output with so few values, each that was met is worth its digits, however rare it is.
const FEW_VALUES: u64 = 64;
/// Rarer conditions than this leave floats too little room for the chances within them.
const UNDERFLOW_FLOOR: f64 = 1e-80;

/// One solution for each of the task's records.
pub fn solve(task: &Task<'_>, budget: &mut Budget) -> Result<Vec<Solution>, Stop> {
    let (plan, schedule) = (&*task.plan, schedule(&task.plan, false));
    let solve_to = |depth: &mut Depth, budget: &mut Budget| {
        solver::solve_in_range(task, &schedule, budget, depth)
    };
    let mut depth = Depth { tolerance: likely_tolerance(plan), is_extended: false };
    let is_endless = plan.steps.iter().any(Step::has_endless_loop);
    let reserved = if is_endless { budget.reserve(0.3) } else { 0 };
    let first = solve_to(&mut depth, budget);
    budget.refund(reserved);
    let mut solutions = match first {
        // With fewer passes followed, the same may fit, and a number that doubles may not overflow.
        Err(stop @ (Stop::OverBudget(_) | Stop::Fault(_)))
            if is_endless && !stop.is_at_any_depth() =>
        {
            depth.tolerance = SHALLOWEST_TOLERANCE;
            solve_to(&mut depth, budget)
                .map_err(|again| if matches!(again, Stop::OverBudget(_)) { stop } else { again })?
        }
        first => first?,
    };
    while let Some(mut deeper) = deeper(depth, &solutions, plan) {
        let is_good_enough = |solution: &Solution| {
            solution.recorded == 0.0 || solution.unsolved <= UNSOLVED_SHARE * solution.recorded
        };
        match solve_to(&mut deeper, budget) {
            Ok(better) => (solutions, depth) = (better, deeper),
            // Each figure then says how well it is known.
            Err(failure @ (Stop::OverBudget(_) | Stop::Fault(_)))
                if solutions.iter().all(is_good_enough) =>
            {
                let is_cut_short = matches!(failure, Stop::OverBudget(_));
                solutions.iter_mut().for_each(|solution| solution.is_cut_short = is_cut_short);
                break;
            }
            Err(failure) => return Err(failure),
        }
    }
    Ok(solutions)
}

/// What proves a deviation of about 1, which saves solving twice.
fn likely_tolerance(plan: &Plan) -> f64 {
    let needed = plan.records.iter().map(|record| 1e-9 / (record.range.size() as f64).powi(2));
    needed.fold(USUAL_TOLERANCE, f64::min)
}

/// The next depth to try, unless these solutions leave nothing to be desired.
fn deeper(depth: Depth, solutions: &[Solution], plan: &Plan) -> Option<Depth> {
    if !depth.is_extended && solutions.iter().any(|solution| solution.floor > UNDERFLOW_FLOOR) {
        return Some(Depth { is_extended: true, ..depth });
    }
    let unfinished = solutions.iter().zip(&plan.records).filter(|(it, _)| it.unsolved > 0.0);
    let shortfalls = unfinished.map(|(solution, record)| {
        wanted_share(solution, record) * solution.recorded / solution.unsolved
    });
    let shortfall = shortfalls.fold(1.0, f64::min);
    // Going no further than the square at once keeps what was gained if the budget runs out.
    let tolerance = (depth.tolerance * shortfall / 4.0).max(depth.tolerance.powi(2));
    (shortfall < 1.0 && depth.tolerance > DEEPEST_TOLERANCE)
        .then_some(Depth { tolerance: tolerance.max(DEEPEST_TOLERANCE), ..depth })
}

/// What may stay unsolved of a record's trials, if the budget allows: too little to show in a rare
/// chance, or in the mean and the deviation even if all of it had the furthest value.
fn wanted_share(solution: &Solution, record: &Record) -> f64 {
    let chances = || solution.chances.iter().map(|(value, chance)| (*value as f64, *chance));
    let mean: f64 = chances().map(|(value, chance)| value * chance).sum();
    let variance: f64 = chances().map(|(value, chance)| (value - mean).powi(2) * chance).sum();
    let for_chances = match record.range.size() {
        2 if record.is_chance_term => 1e-12 * mean,
        ..=FEW_VALUES => 1e-12 * chances().map(|(_, chance)| chance).fold(1.0, f64::min),
        _ => 1.0,
    };
    let for_moments = 1e-7 * variance.max(1e-4) / (record.range.size() as f64).powi(2);
    for_chances.min(for_moments).min(1_000.0 * USUAL_TOLERANCE)
}
