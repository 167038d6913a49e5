//! The attempts at one cell: the cheapest plan first, and its records together if they fit.

use std::borrow::Cow;

use oddsmith_model::{Error, Result, limits};

use super::blame::too_large;
use super::budget::Budget;
use super::completion::Completion;
use super::deepening;
use super::prepare::{Task, may_rest_on_limit, size_without_checks, slices, with_records};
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
        if guesses.long_loops == 0 && may_rest_on_limit(&plan) {
            let long = Guesses { long_loops: u64::MAX, ..guesses };
            if planning(Pools::Whole(long))
                .is_ok_and(|it| size_without_checks(it) != size_without_checks(plan.clone()))
            {
                guesses = long;
                continue;
            }
        }
        let mut attempt = Attempt { plan: &plan, budget: &mut budget, refusal: None };
        match attempt.solve() {
            Ok(solutions) => return Ok((plan, solutions)),
            Err(Stop::OutOfTurn) => guesses.shuffles = guesses.shuffles.looser(),
            Err(Stop::LongLoop { mark, .. }) if guesses.long_loops & mark == 0 => {
                guesses.long_loops |= mark
            }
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
        match self.budget.wants_fractions() {
            true => self.add_fractions(&mut solutions)?,
            false => solutions.iter_mut().for_each(|it| it.fractions = FractionsGiven::None),
        }
        Ok(solutions)
    }

    /// The measures come first, then the means, and last the many values of endless outputs.
    fn add_fractions(&mut self, solutions: &mut [Solution]) -> Result<(), Stop> {
        let is_open =
            |it: &Solution| it.unsolved > 0.0 && it.finals.is_none() && !it.may_leave_range;
        let records = &self.plan.records;
        for (record, solution) in solutions.iter_mut().enumerate().rev() {
            if is_open(solution) && self.budget.has_long_work() {
                self.completion(record).add_mean(solution)?;
            }
        }
        for (record, solution) in solutions.iter_mut().enumerate() {
            if is_open(solution) && !records[record].is_term && self.budget.has_long_work() {
                self.completion(record).add_finals(solution)?;
            }
            let has_fractions =
                solution.ways.is_some() || (records[record].is_term && solution.moments.is_some());
            let could_have = !solution.chances.is_empty() && !solution.may_leave_range;
            if !has_fractions && could_have && solution.unsolved == 0.0 {
                solution.fractions = FractionsGiven::Affordable;
            }
        }
        Ok(())
    }

    fn completion(&mut self, record: usize) -> Completion<'_> {
        Completion::new(self.plan, record, self.budget)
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
                Ok(vec![self.completion(*record).cut_off()?.ok_or(Stop::OverBudget(overrun))?])
            }
            (together, _) => together,
        }
    }

    fn together(&mut self, records: &[usize]) -> Result<Vec<Solution>, Stop> {
        let plan = match records.len() == self.plan.records.len() {
            true => Cow::Borrowed(self.plan),
            false => Cow::Owned(with_records(self.plan, records, true)),
        };
        let task = Task::new(plan);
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
