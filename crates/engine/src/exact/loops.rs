//! Loops that are followed pass by pass: the trials that leave are set aside, until none or next to
//! none is left. That is for those that count their passes, and for those that no chain can solve.

use super::budget::Budget;
use super::chain::{Setback, never_ends};
use super::exits::Exited;
use super::factor::Factor;
use super::schedule::ScheduledLoop;
use super::solver::Solver;
use super::state::{STEP_OVERHEAD, State};
use super::stop::Stop;
use crate::plan::Reg;
use oddsmith_language::rule::Fault;
use oddsmith_model::{limits, words};

/// Even a loop that is sure to end is not followed below what a float can hold.
const LEAST_CHANCE: f64 = 1e-290;
/// If less than this share leaves or moves in a pass, no trial could end within the pass limit.
const STANDSTILL: f64 = 1e-12;

impl Solver<'_> {
    pub(super) fn run_loop(
        &mut self,
        passes: &ScheduledLoop<'_>,
        state: &mut State,
    ) -> Result<(), Stop> {
        let is_read =
            |factor: &mut Factor| passes.inputs.iter().any(|reg| factor.column(*reg).is_some());
        let constants = passes
            .inputs
            .iter()
            .filter_map(|reg| Some((*reg, *state.constants.get(reg)?)))
            .collect();
        let mut inside =
            State { constants, factors: state.factors.extract_if(.., is_read).collect() };
        let was_partial = inside.factors.iter().any(|factor| factor.partial);
        let firsts: Vec<_> =
            passes.step.carried.iter().map(|carried| (carried.reg, carried.first)).collect();
        let present = inside.factors.iter().flat_map(|factor| &factor.columns).map(|(reg, _)| *reg);
        // A register that this loop's own block does not know of belongs to a loop around it.
        let is_needed =
            |reg: &Reg| passes.needed_after.contains(reg) || !passes.inputs.contains(reg);
        let carried = firsts.iter().map(|(reg, _)| *reg);
        let results = carried.filter(|reg| passes.needed_after.contains(reg));
        let regs = present.filter(is_needed).chain(results).collect();
        inside.copy(&firsts, self.budget)?;

        let mut exited = Exited::new(regs);
        let remaining = self.finish_loop(passes, inside, &mut exited).map_err(|stop| {
            stop.noting(|overrun| {
                if overrun.remark.is_none() && exited.passes > 1_000 && !passes.step.bounded {
                    overrun.may_never_end = true;
                    overrun.remark = Some(format!(
                        "the loop at {:?} was still running after {} passes, and may never end",
                        passes.step.span,
                        words::thousands(exited.passes)
                    ));
                }
            })
        })?;
        match (exited.trials.is_some(), remaining) {
            // All trials left together, so what was independent still is.
            (false, Some(mut inside)) => {
                inside.constants.retain(|reg, _| exited.regs.contains(reg));
                state.constants.extend(inside.constants);
                for mut factor in inside.factors {
                    factor.retain(|reg| exited.regs.contains(&reg));
                    state.put(factor, 0);
                }
            }
            (_, remaining) => {
                if let Some(mut inside) = remaining {
                    exited.add(&mut inside, self.budget)?;
                }
                let mut trials =
                    exited.trials.expect("a loop is followed until some trial has left");
                (trials.unsolved, trials.partial) = (exited.unsolved, was_partial);
                state.put(trials, 0);
            }
        }
        Ok(())
    }

    /// Returns the last trials, if they all leave at once.
    fn finish_loop(
        &mut self,
        passes: &ScheduledLoop<'_>,
        mut inside: State,
        exited: &mut Exited,
    ) -> Result<Option<State>, Stop> {
        if !exited.split_off(&mut inside, passes.step.live, self.budget)? {
            return Ok(Some(inside));
        }
        inside.forget(&passes.only_at_start);
        if passes.is_in_lockstep || self.unchained.contains(&passes.id) {
            return self.follow(passes, inside, exited);
        }
        let reserved = self.budget.reserve(0.25);
        let solved = self.solve_chain(passes, &inside, &exited.regs);
        self.budget.refund(reserved);
        let setback = match solved {
            Ok(trials) => {
                let mut solved = State { factors: vec![trials], ..State::default() };
                return exited.add(&mut solved, self.budget).map(|()| None);
            }
            Err(Setback::Final(stop)) => return Err(stop),
            Err(Setback::Passing(stop)) if self.depth.tolerance == 0.0 && !passes.step.bounded => {
                return Err(stop);
            }
            Err(Setback::Passing(stop)) => stop,
        };
        self.unchained.push(passes.id);
        if passes.step.bounded {
            return self.follow(passes, inside, exited);
        }
        // Some trials will be left, so there will be no fractions.
        let long_work = self.budget.swap_long_work(0);
        let followed = self.follow(passes, inside, exited);
        self.budget.swap_long_work(long_work);
        followed.map_err(|stop| match (stop, setback) {
            (Stop::OverBudget(_), fault @ Stop::Fault(_)) => fault,
            (stop, _) => stop,
        })
    }

    /// Runs passes.
    fn follow(
        &mut self,
        passes: &ScheduledLoop<'_>,
        mut inside: State,
        exited: &mut Exited,
    ) -> Result<Option<State>, Stop> {
        let step = passes.step;
        let nexts: Vec<_> =
            step.carried.iter().map(|carried| (carried.reg, carried.next)).collect();
        let (entering, mut watch) = (inside.total(), CycleDetector::default());
        let negligible = if step.bounded {
            LEAST_CHANCE
        } else {
            (entering * self.depth.tolerance).max(LEAST_CHANCE)
        };
        while step.passes != Some(exited.passes) {
            self.run(&passes.head, &mut inside)?;
            if !exited.split_off(&mut inside, step.condition, self.budget)? {
                break;
            }
            let remaining = inside.total();
            if remaining <= negligible && exited.trials.is_some() {
                exited.unsolved += remaining.max(LEAST_CHANCE)
                    + inside.factors.iter().map(|factor| factor.unsolved).sum::<f64>();
                return Ok(None);
            }
            if !step.bounded
                && watch.sees_cycle(&inside, &passes.control, remaining, self.budget)?
            {
                // Trials may still be trickling out, so no share of them is known to be caught.
                return Err(Stop::Fault(never_ends(&step.span, None, true)));
            }
            exited.passes += 1;
            if exited.passes * step.weight > limits::PASSES {
                return Err(Stop::Fault(Fault::TooManyPasses.error(&step.span, &[])));
            }
            self.budget.spend(STEP_OVERHEAD)?;
            inside.forget(&passes.only_in_head);
            self.run(&passes.body, &mut inside)?;
            inside.copy(&nexts, self.budget)?;
            inside.forget(&passes.only_to_carry);
            inside.gather_totals(self.budget)?;
        }
        Ok(Some(inside))
    }
}

impl State {
    /// Merges each factor, and joins those that hold nothing but a total, so that they do not pile up.
    fn gather_totals(&mut self, budget: &mut Budget) -> Result<(), Stop> {
        self.factors.iter_mut().try_for_each(|factor| factor.merge(budget))?;
        let totals: Vec<Factor> =
            self.factors.extract_if(.., |factor| factor.columns.is_empty()).collect();
        if totals.iter().any(|total| total.partial) {
            let join = |all: Factor, total| all.join(total, budget);
            self.factors.push(totals.into_iter().try_fold(Factor::certain(), join)?);
        }
        Ok(())
    }
}

/// Brent's cycle detection, on the distribution of the registers that decide when a loop ends.
#[derive(Default)]
struct CycleDetector {
    remaining: f64,
    quiet_passes: u64,
    earlier: Option<Factor>,
}

impl CycleDetector {
    fn sees_cycle(
        &mut self,
        inside: &State,
        control: &[Reg],
        remaining: f64,
        budget: &mut Budget,
    ) -> Result<bool, Stop> {
        if (std::mem::replace(&mut self.remaining, remaining) - remaining).abs()
            > STANDSTILL * remaining
        {
            (self.quiet_passes, self.earlier) = (0, None);
            return Ok(false);
        }
        self.quiet_passes += 1;
        if self.quiet_passes < 32 {
            return Ok(false);
        }
        let now = inside.joined(control, budget)?;
        if let Some(earlier) = &self.earlier {
            let mut both = earlier.clone();
            both.append(now.clone(), budget)?;
            let states = both.classes();
            let mut changes = vec![0.0; states.firsts.len()];
            for (row, chance) in both.weights.chances().iter().enumerate() {
                changes[states.of_row[row] as usize] +=
                    if row < earlier.rows() { *chance } else { -chance };
            }
            if changes.iter().map(|change| change.abs()).sum::<f64>() <= STANDSTILL * remaining {
                return Ok(true);
            }
        }
        if self.quiet_passes.is_power_of_two() {
            self.earlier = Some(now);
        }
        Ok(false)
    }
}
