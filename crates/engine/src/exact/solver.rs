//! Runs a schedule on a state, one action at a time.

use oddsmith_language::rule::Fault;

use super::budget::Budget;
use super::cases::Memory;
use super::prepare::Task;
use super::schedule::{Action, Block};
use super::solution::Solution;
use super::state::State;
use super::stop::Stop;
use super::weights::Weights;
use crate::plan::{Operand, Record, RuntimeCheck};

/// How closely a plan is solved.
#[derive(Clone, Copy)]
pub struct Depth {
    /// The share of a loop's probability that may be left in it. At 0 every loop is solved to its end.
    pub tolerance: f64,
    /// Whether chances are held in floats with a wider exponent.
    pub is_extended: bool,
}

pub struct Solver<'p> {
    pub task: &'p Task<'p>,
    pub budget: &'p mut Budget,
    pub depth: Depth,
    pub memory: Memory,
    /// Whether the counters that are averaged have all kept their variance too.
    pub keeps_deviation: bool,
    /// The loops that could not be solved as chains.
    pub unchained: Vec<usize>,
    /// How many blocks are being run.
    nesting: usize,
    solutions: Vec<Solution>,
    /// At least the chance of the unsolved trials whose lists may be longer than the plan allows.
    overlong: f64,
}

pub fn solve(
    task: &Task<'_>,
    schedule: &Block<'_>,
    budget: &mut Budget,
    depth: Depth,
) -> Result<Vec<Solution>, Stop> {
    let (memory, solutions) =
        (Memory::default(), vec![Solution::default(); task.plan.records.len()]);
    let mut solver = Solver {
        task,
        budget,
        depth,
        memory,
        keeps_deviation: true,
        unchained: Vec::new(),
        nesting: 0,
        solutions,
        overlong: 0.0,
    };
    solver.run(schedule, &mut State::default())?;
    for solution in &mut solver.solutions {
        solution.has_true_deviation = solver.keeps_deviation;
        if solver.overlong > 0.0 {
            solution.unsolved = solution.unsolved.max(solver.overlong);
            (solution.ways, solution.may_leave_range) = (None, true);
        }
    }
    Ok(solver.solutions)
}

/// The same, and once more with a wider exponent if floats have too little range.
pub fn solve_in_range(
    task: &Task<'_>,
    schedule: &Block<'_>,
    budget: &mut Budget,
    depth: &mut Depth,
) -> Result<Vec<Solution>, Stop> {
    loop {
        match solve(task, schedule, budget, *depth) {
            Err(Stop::Underflow) => depth.is_extended = true,
            solved => return solved,
        }
    }
}

impl Solver<'_> {
    pub fn is_nested(&self) -> bool {
        self.nesting > 1
    }

    pub fn run(&mut self, block: &Block<'_>, state: &mut State) -> Result<(), Stop> {
        self.nesting += 1;
        let ran = self.run_entries(block, state);
        self.nesting -= 1;
        ran
    }

    fn run_entries(&mut self, block: &Block<'_>, state: &mut State) -> Result<(), Stop> {
        for entry in block {
            self.act(&entry.action, state).map_err(|stop| {
                let largest = state.factors.iter().max_by_key(|factor| factor.rows());
                let stop = stop.among(largest.into_iter().flat_map(|factor| &factor.columns));
                stop.noting(|overrun| overrun.at = overrun.at.or(entry.result))
            })?;
            state.forget(&entry.last_needed);
        }
        Ok(())
    }

    fn act(&mut self, action: &Action<'_>, state: &mut State) -> Result<(), Stop> {
        match action {
            Action::Compute(reg, op) => state.compute(*reg, op, self.task.clamp(*reg), self.budget),
            Action::Check(check) => self.check(check, state),
            Action::Source(source) => self.source(source, state),
            Action::Group(group) => self.group(group, state),
            Action::Loop(passes) => self.run_loop(passes, state),
            Action::Observe(record) => {
                let Record { value, when, .. } = self.task.plan.records[*record];
                let (values, weights, unsolved) = self.distribution(state, value, when)?;
                self.solutions[*record] = Solution::of(values, weights, unsolved);
                Ok(())
            }
        }
    }

    fn check(&mut self, check: &RuntimeCheck, state: &mut State) -> Result<(), Stop> {
        if state.fixed(check.ok) == Some(1) || state.fixed(check.live) == Some(0) {
            return Ok(());
        }
        // Most checks pass, which shows without the values that a message would quote.
        let tested = [check.ok, check.live];
        let fails = |joint: &_, row| {
            state.values(joint, check.live).at(row) != 0
                && state.values(joint, check.ok).at(row) == 0
        };
        let joint = state.marginal(&tested, self.budget)?;
        if check.fault.is_about_room() {
            self.overlong += joint.unsolved;
        }
        if !(0..joint.rows()).any(|row| fails(&joint, row)) {
            return Ok(());
        }
        let joint = state.marginal(&check.operands().collect::<Vec<_>>(), self.budget)?;
        let row = (0..joint.rows()).find(|row| fails(&joint, *row)).unwrap_or_default();
        Err(match check.fault {
            Fault::ReadOutOfTurn => Stop::OutOfTurn,
            // Such a list has room for all that a simulation will ever roll, and no more.
            _ if check.fault.is_about_room() && joint.unsolved > 0.0 => {
                Stop::because(format!("the list at {:?} can be of any length", check.span))
                    .noting(|overrun| overrun.at = check.ok.reg())
            }
            _ => Stop::Fault(
                check.error(&self.task.plan.labels, |it| state.values(&joint, it).at(row)),
            ),
        })
    }

    /// Its values in rising order, their weights, and what is unsolved.
    pub(super) fn distribution(
        &mut self,
        state: &State,
        value: Operand,
        when: Operand,
    ) -> Result<(Vec<i64>, Weights, f64), Stop> {
        let joint = state.marginal(&[value, when], self.budget)?;
        let (values, whens) = (state.values(&joint, value), state.values(&joint, when));
        let mut rows: Vec<u32> =
            (0..joint.rows() as u32).filter(|row| whens.at(*row as usize) != 0).collect();
        rows.sort_unstable_by_key(|row| values.at(*row as usize));
        let values = rows.iter().map(|row| values.at(*row as usize)).collect();
        Ok((values, joint.weights.of_rows(&rows), joint.unsolved))
    }
}
