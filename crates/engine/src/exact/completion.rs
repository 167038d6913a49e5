//! Fractions for a record whose loops could not be followed to the end.
//!
//! Its mean follows from the means of the loops' counters. The chances of its values follow if all
//! past some cap count as one, as the loops then have only so many states.

use std::borrow::Cow;

use oddsmith_model::Tail;
use oddsmith_model::estimate::EXACT_WITHIN;

use super::budget::Budget;
use super::prepare::{Task, capped, with_records};
use super::schedule::schedule;
use super::solution::{Moments, Solution};
use super::solver::{self, Depth};
use super::stop::Stop;
use crate::plan::{Plan, Record};

/// How far the values go that are listed of a counter with too many.
const LISTED_VALUES: i64 = 10_000;

pub struct Completion<'c> {
    /// Of the one record.
    plan: Plan,
    record: Record,
    budget: &'c mut Budget,
}

/// With every loop solved to its end. There is none if that cannot be done.
fn solved(task: &Task<'_>, budget: &mut Budget) -> Result<Option<Solution>, Stop> {
    let mut depth = Depth { tolerance: 0.0, is_extended: false };
    match solver::solve_in_range(task, &schedule(&task.plan, false), budget, &mut depth) {
        Ok(mut solutions) => Ok(solutions.pop().filter(|solution| solution.unsolved == 0.0)),
        Err(stop @ Stop::OverBudget(_)) => Err(stop),
        Err(_) => budget.check_cancellation().map(|()| None),
    }
}

impl<'c> Completion<'c> {
    pub fn new(plan: &Plan, record: usize, budget: &'c mut Budget) -> Self {
        Self { plan: with_records(plan, &[record], false), record: plan.records[record], budget }
    }

    fn in_fractions(task: &Task<'_>, budget: &mut Budget) -> Result<Option<Solution>, Stop> {
        match budget.for_fractions(|budget| solved(task, budget)) {
            Err(Stop::OverBudget(_)) => Ok(None),
            solved => Ok(solved?.filter(|solution| solution.ways.is_some())),
        }
    }

    /// Alone it may have so few states that all of it can be solved.
    pub fn add_mean(self, solution: &mut Solution) -> Result<(), Stop> {
        let task = Task::new(Cow::Borrowed(&self.plan));
        match Self::in_fractions(&task, self.budget)? {
            Some(whole) => *solution = whole,
            None if self.record.list.is_none() => {
                solution.moments = Self::moments(task, self.budget)?
            }
            None => {}
        }
        Ok(())
    }

    fn moments(task: Task<'_>, budget: &mut Budget) -> Result<Option<Box<Moments>>, Stop> {
        let Some(task) = task.averaging() else { return Ok(None) };
        Ok(Self::in_fractions(&task, budget)?.and_then(|stand_ins| {
            let [mean, square] =
                [1, 2].map(|power| stand_ins.moment(power, task.plan.records[0].scale));
            let variance = square.zip(mean.as_ref()).map(|(square, mean)| square - mean.sqr());
            Some(
                Moments {
                    mean: mean?,
                    variance: variance.filter(|_| stand_ins.has_true_deviation),
                }
                .into(),
            )
        }))
    }

    /// Whether its values go on upwards, and not downwards.
    fn is_open_above(&self, typical: i64) -> bool {
        self.record.range.high.abs_diff(typical) >= self.record.range.low.abs_diff(typical)
    }

    fn capped_task(&self, cap: i64, is_high: bool) -> Task<'static> {
        Task::new(Cow::Owned(capped(self.plan.clone(), cap, is_high)))
    }

    /// For all the values that are likely enough to be listed.
    pub fn add_finals(self, solution: &mut Solution) -> Result<(), Stop> {
        if self.record.list.is_some() {
            return Ok(());
        }
        let least = solution.missing() / EXACT_WITHIN;
        let listed = || {
            solution.chances.iter().filter(|(_, chance)| *chance >= least).map(|(value, _)| *value)
        };
        let (Some(low), Some(high)) = (listed().next(), listed().next_back()) else {
            return Ok(());
        };
        let is_high = self.is_open_above(low.midpoint(high));
        let cap = if is_high { high.saturating_add(1) } else { low.saturating_sub(1) };
        let Some(mut whole) = Self::in_fractions(&self.capped_task(cap, is_high), self.budget)?
        else {
            return Ok(());
        };
        let (tail, finals) = (whole.take_tail(cap, is_high), whole.chances.len());
        solution.chances.retain(|(value, _)| if is_high { *value >= cap } else { *value <= cap });
        let start = if is_high { 0 } else { solution.chances.len() };
        solution.chances.splice(start..start, whole.chances);
        (solution.ways, solution.finals) = (whole.ways, Some((start..start + finals, tail)));
        Ok(())
    }

    /// For a counter with too many values: its mean, and the chances of the first of them.
    pub fn cut_off(self) -> Result<Option<Solution>, Stop> {
        let long_work = self.budget.swap_long_work(self.budget.left() / 8);
        let moments = Self::moments(Task::new(Cow::Borrowed(&self.plan)), self.budget);
        self.budget.swap_long_work(0);
        let is_high = self.is_open_above(0);
        let (range, span) = (self.record.range, LISTED_VALUES.saturating_mul(self.record.scale));
        let cap =
            if is_high { range.low.saturating_add(span) } else { range.high.saturating_sub(span) };
        let first = solved(&self.capped_task(cap, is_high), self.budget);
        self.budget.swap_long_work(long_work);
        let (moments, Some(mut solution)) =
            (moments?, first?.filter(|_| self.record.list.is_none()))
        else {
            return Ok(None);
        };
        let tail = Tail { is_cut_off: true, ..solution.take_tail(cap, is_high) };
        solution.unsolved = tail.chance * solution.recorded;
        let finals = Some((0..solution.chances.len(), tail));
        Ok(Some(Solution { moments, finals, ways: None, ..solution }))
    }
}

impl Solution {
    /// Takes out the row of the cap, which stands for all values from there on.
    fn take_tail(&mut self, cap: i64, is_high: bool) -> Tail {
        let row = self.chances.iter().position(|(value, _)| *value == cap);
        let ways =
            self.ways.as_mut().map(|ways| row.map(|row| ways.rows.remove(row)).unwrap_or_default());
        Tail {
            is_high,
            chance: row.map_or(0.0, |row| self.chances.remove(row).1),
            ways,
            is_cut_off: false,
        }
    }
}
