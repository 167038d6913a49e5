//! The attempts at one cell: the cheapest plan first, and its records together if they fit.

use std::borrow::Cow;

use oddsmith_model::{Error, Result, limits};

use super::blame::too_large;
use super::budget::Budget;
use super::completion::Completion;
use super::deepening;
use super::prepare::{Task, slices, with_records};
use super::schedule::schedule;
use super::solution::{Failure, FractionsGiven, Solution};
use super::solver::{self, Depth};
use super::stop::Stop;
use crate::plan::{Guesses, Plan, Pools};

/// The plan that was solved, and a solution for each of its records.
pub fn solve(
    planning: &dyn Fn(Pools) -> Result<Plan>,
    mut budget: Budget,
) -> Result<(Plan, Vec<Solution>), Failure> {
    let mut guesses = Guesses::default();
    loop {
        let plan = planning(Pools::Whole(guesses)).map_err(Failure::Fault)?;
        let mut attempt = Attempt {
            plan: &plan,
            has_long_loops: guesses.has_long_loops,
            budget: &mut budget,
            refusal: None,
        };
        match attempt.solve() {
            Ok(solutions) => return Ok((plan, solutions)),
            Err(Stop::OutOfTurn) => guesses.shuffles = guesses.shuffles.looser(),
            Err(Stop::LongLoop) => guesses.has_long_loops = true,
            Err(Stop::Fault(error)) => return Err(Failure::Fault(error)),
            Err(stop) => {
                return Err(Failure::OverBudget(
                    attempt.refusal.unwrap_or_else(|| too_large(&plan, &stop)),
                ));
            }
        }
    }
}

struct Attempt<'a> {
    plan: &'a Plan,
    has_long_loops: bool,
    budget: &'a mut Budget,
    /// Why the latest part was too large, in the terms of its own steps.
    refusal: Option<Error>,
}

impl Attempt<'_> {
    fn solve(&mut self) -> Result<Vec<Solution>, Stop> {
        let mut solutions = vec![Solution::default(); self.plan.records.len()];
        for records in slices(self.plan) {
            let solved = self.together_or_apart(&records)?;
            records.iter().zip(solved).for_each(|(record, solved)| solutions[*record] = solved);
        }
        if solutions.iter().any(|solution| solution.chances.len() > limits::DISTINCT_VALUES) {
            self.refusal = None;
            return Err(Stop::because("an output has too many different values".into()));
        }
        for (record, solution) in solutions.iter_mut().enumerate() {
            let lacks_ways = solution.ways.is_none()
                && !(self.plan.records[record].is_term && solution.moments.is_some());
            if !self.budget.wants_fractions() {
                solution.fractions = FractionsGiven::None;
            } else if solution.unsolved > 0.0
                && solution.finals.is_none()
                && !solution.may_leave_range
            {
                self.completion(record).complete(solution)?;
            } else if lacks_ways && !solution.chances.is_empty() && !solution.may_leave_range {
                solution.fractions = FractionsGiven::Affordable;
            }
        }
        Ok(solutions)
    }

    fn completion(&mut self, record: usize) -> Completion<'_> {
        Completion::new(self.plan, record, self.has_long_loops, self.budget)
    }

    fn together_or_apart(&mut self, records: &[usize]) -> Result<Vec<Solution>, Stop> {
        let may_be_parted = records.len() > 1 && self.budget.is_last_resort();
        let reserved = if may_be_parted { self.budget.reserve(0.5) } else { 0 };
        let together = self.together(records);
        self.budget.refund(reserved);
        match (together, records) {
            (Err(Stop::OverBudget(_)), _) if may_be_parted => {
                let apart = records.iter().map(|record| self.together_or_apart(&[*record]));
                Ok(apart.collect::<Result<Vec<_>, _>>()?.concat())
            }
            (Err(Stop::OverBudget(overrun)), [record])
                if overrun.has_long_tail && self.budget.is_last_resort() =>
            {
                match self.has_long_loops {
                    true => Ok(vec![
                        self.completion(*record).cut_off()?.ok_or(Stop::OverBudget(overrun))?,
                    ]),
                    false => Err(Stop::LongLoop),
                }
            }
            (together, _) => together,
        }
    }

    fn together(&mut self, records: &[usize]) -> Result<Vec<Solution>, Stop> {
        let plan = match records.len() == self.plan.records.len() {
            true => Cow::Borrowed(self.plan),
            false => Cow::Owned(with_records(self.plan, records, true)),
        };
        let task = Task::new(plan, self.has_long_loops);
        deepening::solve(&task, self.budget).map_err(|stop| match stop {
            Stop::Fault(error) => Stop::Fault(self.first_fault(&task).unwrap_or(error)),
            stop => {
                self.refusal = Some(too_large(&task.plan, &stop));
                stop
            }
        })
    }

    /// A trial stops at its first fault, and what it would have done after that is junk.
    fn first_fault(&mut self, task: &Task<'_>) -> Option<Error> {
        let reserved = self.budget.reserve(0.9);
        let depth = Depth { tolerance: 1e-16, is_extended: false };
        let solved = solver::solve(task, &schedule(&task.plan, true), self.budget, depth);
        self.budget.refund(reserved);
        if let Err(Stop::Fault(error)) = solved { Some(error) } else { None }
    }
}
